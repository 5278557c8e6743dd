"""Reading a column of times, however they are spelled, without a loop over its rows."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hubbub.errors import InputError
from hubbub.inputs.wording import harmless

DateOrder = Literal["day-first", "month-first"]
Micros = NDArray[np.int64]

TIMESTAMP = pa.timestamp("us", "UTC")
_NEVER = np.iinfo(np.int64).min  # NumPy's NaT
_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")
_SECOND = 1_000_000
_DAY = 86_400 * _SECOND

_CLOCK = (
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[ap]\.?m\.?)?"
)
_ZONE = r" ?(?P<zone>[a-z]{0,4}) ?(?P<offset>[-+]\d\d?(?::?\d\d)?)?"
_TIME = rf"(?:(?:t|_|,? (?:at |- )?){_CLOCK}{_ZONE}(?: ?[(\[].*[)\]]| utc)?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_MONTH = r"(?P<name>[a-z]{3,9})\.?"
_DATE = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
CLOCK_ONLY = rf"(?i){_CLOCK}$"
_LAYOUTS = (
    rf"(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){_TIME}",
    rf"{_WEEKDAY}{_MONTH} {_DATE} {_CLOCK}{_ZONE} (?P<year>\d{{4}})",
    rf"(?P<first>\d\d?)[-/.] ?(?P<next>\d\d?)[-/.] ?{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_DATE}[- /]{_MONTH},?[- /]{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_MONTH} {_DATE},? {_YEAR}{_TIME}",
    rf"{_CLOCK} [-·] {_MONTH} {_DATE}, {_YEAR}",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"
    rf"(?:t?(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d){_ZONE})?",
)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for length in (3, 4, len(name))
}
# Hours east of UTC: the zones that RFC 2822 names, and Central Europe's and Japan's.
_ZONES = {"": 0, "z": 0, "ut": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "jst": 9}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_EXCEL_1970 = 25_569


def parse_times(values: pa.Array, zone: str, order: DateOrder | None) -> pa.Array:
    """UTC timestamps, null where unreadable. A time that names no zone is in `zone`.

    With no `order`, a date such as 01/02/2024 is unreadable.
    """
    micros = np.full(len(values), _NEVER)
    is_local = np.zeros(len(values), np.bool_)
    (todo,) = np.nonzero(_mask(values.is_valid()))
    values = pc.ascii_lower(pc.replace_substring_regex(values.drop_null(), r"[\s\pZ]+", " "))
    for layout in _LAYOUTS:
        if not len(todo):
            break
        parts = pc.extract_regex(values, f"^{layout}$")
        matched = _mask(parts.is_valid())
        if matched.any():
            done = todo[matched]
            micros[done], is_local[done] = _from_parts(parts.drop_null(), order)
            todo, values = todo[~matched], values.filter(~matched)
    micros[todo], is_local[todo] = _from_numbers(values)
    if zone != "UTC":
        micros[is_local] = _to_utc(micros[is_local], zone)
    return pa.array(micros, TIMESTAMP, mask=micros == _NEVER)


def looks_like_times(values: pa.Array) -> bool:
    either = pc.coalesce(*(parse_times(values, "UTC", order) for order in _ORDERS))
    return 2 * int(either.null_count) <= len(values)


def find_date_order(batches: Iterable[pa.Array]) -> DateOrder | None:
    """The order of day and month, from the first batch with a date that allows only one."""
    dotted = False
    for values in batches:
        dates = numeric_days(values)
        day, month = (parse_times(dates, "UTC", order).null_count for order in _ORDERS)
        if day != month:
            return "day-first" if day < month else "month-first"
        dotted |= bool(pc.any(pc.match_substring_regex(dates, r"^\d+\.")).as_py())
    # No country writes 01.02.2024 with the month first.
    return "day-first" if dotted else None


def ambiguous_date(values: pa.Array) -> str | None:
    """The first of `values` that means two different days."""
    dates = numeric_days(values)
    found = dates.filter(pc.not_equal(*(parse_times(dates, "UTC", order) for order in _ORDERS)))
    return str(found[0]) if len(found) else None


def refuse_ambiguous(where: str, values: pa.Array) -> None:
    if example := ambiguous_date(values):
        raise InputError(
            f"The dates in {where}, such as {harmless(example)}, do not show whether the day or "
            "the month comes first. Say which with --date-order day-first or month-first."
        )


def numeric_days(values: pa.Array) -> pa.Array:
    """The distinct days among `values` that are written like 01/02/2024."""
    found = pc.extract_regex(values, r"^(?P<day>\d\d?[-/.] ?\d\d?[-/.] ?\d{2,4})")
    return found.drop_null().field("day").unique()


def _mask(condition: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(condition.fill_null(False), np.bool_)


def _numbers(values: pa.Array) -> NDArray[np.float64]:
    decimal = pc.replace_substring(pc.utf8_lpad(values, 1, "0"), ",", ".")
    return np.asarray(decimal.cast(pa.float64()), np.float64)


def _look_up(values: pa.Array, table: dict[str, int]) -> NDArray[np.float64]:
    """NaN for what the table lacks."""
    found = pa.array(table.values(), pa.float64()).take(pc.index_in(values, pa.array(table)))
    return np.asarray(found, np.float64)


def _from_parts(parts: pa.StructArray, order: DateOrder | None) -> tuple[Micros, NDArray[np.bool_]]:
    def text(name: str) -> pa.Array:
        return parts.field(name) if name in parts.type.names else pa.repeat("", len(parts))

    def number(name: str) -> NDArray[np.float64]:
        return _numbers(text(name))

    if "first" in parts.type.names:
        day, month = number("first"), number("next")
        if order == "month-first":
            day, month = month, day
        elif order is None:
            day, month = np.maximum(day, month), np.minimum(day, month)
            day[(day <= 12) & (day != month)] = 0
    else:
        is_named = "name" in parts.type.names
        month = np.nan_to_num(
            _look_up(text("name"), _MONTH_NUMBERS) if is_named else number("month")
        )
        day = number("day")
    year = number("year")
    is_short = _mask(pc.equal(pc.binary_length(text("year")), 2))
    year = year + is_short * np.where(year < 69, 2000, 1900)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")

    hour, minute, second = number("hour"), number("minute"), number("second")
    is_am, is_pm = (_mask(pc.starts_with(text("half"), letter)) for letter in "ap")
    hour = hour + 12 * (is_pm & (hour < 12)) - 12 * (is_am & (hour == 12))
    offset = _numbers(pc.replace_substring(text("offset"), ":", ""))
    offset = np.where(_mask(pc.greater(pc.binary_length(text("offset")), 3)), offset, offset * 100)
    east = np.trunc(offset / 100) * 60 + np.fmod(offset, 100)
    east = np.where(offset == 0, 60 * _look_up(text("zone"), _ZONES), east)
    clock = np.round(((hour * 60 + minute - east) * 60 + second) * _SECOND)

    valid = (days.astype("datetime64[M]") == months) & (month >= 1) & (month <= 12)
    valid &= (year >= 1700) & (year <= 2200) & (hour < 24) & (minute < 60) & (second < 61)
    valid &= np.abs(east) <= 14 * 60
    micros = days.astype(np.int64) * _DAY + np.nan_to_num(clock).astype(np.int64)
    is_local = _mask(pc.and_(pc.equal(text("zone"), ""), pc.equal(text("offset"), "")))
    return np.where(valid, micros, _NEVER), is_local


def _from_numbers(values: pa.Array) -> tuple[Micros, NDArray[np.bool_]]:
    """Excel's days, or seconds to nanoseconds since 1970: from 1973 to 2103 none overlap."""
    # 1.44266E+12 is a time that Excel rounded by hours, so an exponent needs ten digits.
    is_number = pc.match_substring_regex(values, r"^(\d{1,19}([.,]\d+)?|\d[.,]\d{9,}e\+?\d\d?)$")
    numbers = _numbers(pc.if_else(is_number, values, "0"))
    micros = np.full(len(values), _NEVER)
    for per_second in (1, 1e3, 1e6, 1e9):
        fits = (numbers >= 1e8 * per_second) & (numbers < 4.2e9 * per_second)
        micros[fits] = np.round(numbers[fits] * (_SECOND / per_second))
    is_excel = (numbers > _EXCEL_1970) & (numbers < 74_000)
    micros[is_excel] = np.round((numbers[is_excel] - _EXCEL_1970) * 86_400) * _SECOND
    return micros, is_excel


def _to_utc(micros: Micros, zone: str) -> Micros:
    """An hour that occurs twice is the first; one that the clocks skip moves to its end."""
    import pandas as pd  # Arrow's own conversion lacks a zone database on Windows.

    local = pd.DatetimeIndex(micros.astype("datetime64[us]"))
    summer = np.ones(len(local), np.bool_)
    zoned = local.tz_localize(zone, ambiguous=summer, nonexistent="shift_forward")
    return np.asarray(zoned.as_unit("us").asi8, np.int64)
