import pyarrow as pa
import pytest

from hubbub.errors import InputError
from hubbub.inputs.values import parse_counts, parse_ids

PROSE = "the bus was late again today"


def test_the_authors_fields_are_not_the_posts(read):
    (post,) = read(
        "x.csv",
        "id,user_name,user_description,user_created,user_followers,date,text,source,is_retweet\n"
        f"7,Ann,I write about buses and trams,2009-04-08,405,2020-12-20,{PROSE},Hootsuite,True\n",
    )
    assert (post["author"], post["text"], post["created_at"].year) == ("Ann", PROSE, 2020)
    assert (post["followers"], post["is_repost"], post["source"]) == (405, True, None)
    assert post["extra"].keys() == {
        *("user_description", "user_created", "user_followers", "source", "is_retweet")
    }


def test_an_articles_source_is_its_outlet(read):
    assert read("x.csv", f"source,article\nThe Gazette,{PROSE}\n")[0]["source"] == "The Gazette"


def test_options_name_columns_in_any_spelling(read):
    content = f"Nr,Wer,Partei,Das Thema,text,Inhalt\n4,Ann,D,Bus,other,{PROSE}\n"
    options = {"id": "nr", "author": "WER", "by": "partei", "group": "das_thema", "text": "Inhalt"}
    (post,) = read("x.csv", content, **options)
    assert [post[k] for k in ("input_id", "author", "side", "group", "text")] == [
        *("4", "Ann", "D", "Bus", PROSE)
    ]


@pytest.mark.parametrize(
    ("header", "text"),
    [("Datum,Inhalt", PROSE), ("comments,Inhalt", PROSE), ("番号,本文", "今日もバスが遅れました")],
)
def test_the_only_column_of_prose_is_the_text(read, header, text):
    assert read("x.csv", f"{header}\n12,{text}\n")[0]["text"] == text


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (f"n,Frage,Antwort\n1,{PROSE},{PROSE}\n", {}, "candidates are: Frage, Antwort. Name one"),
        ("Datum,Zahl\n1,2\n", {}, "no text column. Its columns are: Datum, Zahl. Name one"),
        ("Datum,Zahl\n1,2\n", {"text": "txt"}, "no column txt. Its columns are: Datum, Zahl"),
        ("id,text\n1,hi\n", {"by": "party"}, "no column party.*--by"),
    ],
)
def test_a_missing_column_lists_those_there_are(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read("x.csv", content, **options)


def test_an_accent_in_either_form_is_one_author(read):
    records = read("x.csv", "author,text\nZo\u00eb,one\nZoe\u0308,two\n")
    assert {record["author"] for record in records} == {"Zo\u00eb"}


def test_ids_stay_as_written_but_for_their_guards():
    written = ["'262596552399396864'", '="12"', "12.0", "007", "1.34054E+18", "a.0"]
    expected = ["262596552399396864", "12", "12", "007", "1.34054E+18", "a.0"]
    assert parse_ids(pa.array(written)).to_pylist() == expected


def test_counts_are_read_in_any_locale():
    counts = {"4.0": 4, "1,234": 1234, "1.234": 1234, "1\xa0234": 1234, "1.2K": 1200, "-3": -3}
    counts |= {"1,234.00": 1234, "１２": 12, "many": None, "9" * 30: None, "inf": None}
    assert parse_counts(pa.array(counts)).to_pylist() == list(counts.values())
