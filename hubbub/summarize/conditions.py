"""The conditions of `--where`, and which values meet them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from hubbub.errors import InputError

_CONDITION = re.compile(r"(.+?)(!=|<=|>=|=|<|>|~)(.*)", re.DOTALL)
_ISO_PERIOD = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d)?)?)?)?")
_ORDERS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


@dataclass(frozen=True)
class Condition:
    name: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if not (found := _CONDITION.fullmatch(text.strip())):
            raise InputError(
                f"--where cannot be {text!r}. Write it like sentiment=negative, place~London, "
                "time=2024-03 or followers>=1000."
            )
        return cls(*(part.strip() for part in found.groups()))

    def __str__(self) -> str:
        return f"{self.name}{self.operator}{self.value}"

    def holds(self, values: pd.Series, zone: str) -> pd.Series:
        """Case is ignored. A missing value equals only the empty text."""
        if pd.api.types.is_datetime64_any_dtype(values):
            return self._holds_for_times(values.dt.tz_convert(zone).dt.tz_localize(None))
        if self.operator in _ORDERS:
            try:
                bound = float(self.value)
            except ValueError:
                raise InputError(f"--where {self} needs a number after {self.operator}.") from None
            numbers = pd.to_numeric(values.astype(object), errors="coerce")
            return getattr(numbers, _ORDERS[self.operator])(bound)
        texts = values.astype("string").fillna("").str.strip().str.casefold()
        if self.operator == "~":
            return texts.str.contains(self.value.casefold(), regex=False).astype(bool)
        return ((texts == self.value.casefold()) ^ (self.operator == "!=")).astype(bool)

    def _holds_for_times(self, times: pd.Series) -> pd.Series:
        """A value is a period, so `<=2024-03` takes in all of March."""
        try:
            if self.operator == "~" or not _ISO_PERIOD.fullmatch(self.value):
                raise ValueError
            period = pd.Period(self.value)
            before, after = times < period.start_time, times > period.end_time
        except ValueError:
            raise InputError(
                f"--where {self} is no time range. Write it like time=2024-03, time>=2024-03-01 "
                "or time<2024-03-01T18:00."
            ) from None
        outcomes = {"<": before, "<=": ~after, ">": after, ">=": ~before, "!=": before | after}
        return times.notna() & outcomes.get(self.operator, ~(before | after))


def all_hold(conditions: Sequence[Condition], values: pd.Series, zone: str) -> pd.Series:
    """For the conditions on one name: any of those with = or ~, and all of the others."""
    choices = [one.holds(values, zone) for one in conditions if one.operator in ("=", "~")]
    limits = [one.holds(values, zone) for one in conditions if one.operator not in ("=", "~")]
    if choices:
        limits.append(pd.concat(choices, axis=1).any(axis=1))
    return pd.concat(limits, axis=1).all(axis=1)
