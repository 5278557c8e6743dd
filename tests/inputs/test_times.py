from datetime import UTC, datetime, timedelta, timezone

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.errors import InputError
from hubbub.inputs.limits import SAMPLE_RECORDS
from hubbub.inputs.times import parse_times

MOMENT = datetime(2024, 3, 14, 15, 30, tzinfo=UTC)


def parse(*values, zone="UTC", order=None):
    return parse_times(pa.array(values, pa.string()), zone, order).to_pylist()


ZONED = [
    "2024-03-14T15:30:00.000Z",
    "2024-03-14 07:30:00 -0800",
    "2024-03-14T21:00+05:30",
    "2024-03-14 15:00:00-00:30",
    "2024-03-14 16:30:00+01",
    "2024-03-14 15:30:00 UTC",
    "Thu Mar 14 15:30:00 +0000 2024",
    "Thu, 14 Mar 2024 11:30:00 EDT",
    "Thu Mar 14 2024 16:30:00 GMT+0100 (Central European Standard Time)",
    "20240314T153000Z",
    "1710430200",
    "1710430200.0",
    "1710430200000",
    "1710430200000000000",
]
LOCAL = [
    "2024-03-14 16:30:00.0",
    "2024/3/14 16:30",
    "14-Mar-2024 04:30PM",
    "March 14th, 2024 at 4:30\u202fp.m.",
    "4:30 PM · Mar 14, 2024",
    "3/14/24 16:30",
    "14.03.2024 16:30",
    "45365.6875",
]


def test_every_spelling_gives_the_same_moment():
    spellings = ZONED + LOCAL
    assert dict(zip(spellings, parse(*spellings, zone="Europe/Berlin"), strict=True)) == (
        dict.fromkeys(spellings, MOMENT)
    )


def test_what_is_no_time_is_null():
    bad = ["soon", "2023-02-29", "2024-13-01", "2024-03-14 25:00", "0001-01-01", "2024", "0"]
    bad += ["1.71043E+12", "2024-03-14 10:00 XYZ", "14 Foo 2024", "01/02/2024", "", None]
    assert parse(*bad) == [None] * len(bad)


def test_noon_midnight_and_the_changes_of_the_clock():
    assert [t.hour for t in parse("2024-03-14 12:05 AM", "2024-03-14 12:05 PM")] == [0, 12]
    skipped, twice = parse("2024-03-31 02:30", "2024-10-27 02:30", zone="Europe/Berlin")
    assert (f"{skipped:%H:%M}", f"{twice:%H:%M}") == ("01:00", "00:30")


@given(st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)), st.integers(-720, 840))
def test_iso_agrees_with_the_standard_library(moment, minutes):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=minutes)))
    assert parse(moment.isoformat()) == [moment]


@given(st.lists(st.text("0123456789-/.:, +eTZapm٣", max_size=24)))
def test_no_value_stops_the_column(values):
    assert len(parse(*values, zone="Asia/Tokyo", order="day-first")) == len(values)


def dated(*dates):
    return "date,text\n" + "".join(f"{date},a post\n" for date in dates)


@pytest.mark.parametrize(("last", "month"), [("13/02/2024", 2), ("02/13/2024", 1)])
def test_one_late_date_decides_the_whole_column(read, last, month):
    records = read("x.csv", dated(*["01/02/2024"] * (SAMPLE_RECORDS + 5), last))
    assert records[0]["created_at"].month == month


def test_a_column_that_cannot_tell_names_the_option(read):
    with pytest.raises(InputError, match=r"01/02/2024.*--date-order"):
        read("x.csv", dated("01/02/2024", "03/03/2024"))
    assert read("x.csv", dated("01/02/2024"), date_order="day-first")[0]["created_at"].month == 2
    assert read("x.csv", dated("01.02.2024"))[0]["created_at"].month == 2


def test_an_ambiguous_date_beyond_the_sample_is_not_guessed(read):
    with pytest.raises(InputError, match="--date-order"):
        read("x.csv", dated(*["2024-01-01"] * SAMPLE_RECORDS, "01/02/2024"))


def test_daily_files_share_their_order(tmp_path, read_paths):
    (tmp_path / "a.csv").write_text(dated("12/02/2024"))
    (tmp_path / "b.csv").write_text(dated("13/02/2024"))
    assert [r["created_at"].day for r in read_paths(tmp_path)] == [12, 13]


def test_a_bad_time_costs_only_the_time(read):
    records = read("x.csv", dated("2024-03-14", "yesterday", ""))
    assert [(r["bad_time"], r["reason"], r["extra"]) for r in records] == [
        (False, None, {}),
        (True, None, {"date": "yesterday"}),
        (False, None, {}),
    ]


def test_a_date_column_and_a_time_column_are_joined(read):
    assert read("x.csv", "Date,Time,text\n2024-03-14,15:30,hi\n")[0]["created_at"] == MOMENT
