"""Deciding which column plays which role, from their names and a sample of their values."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import pyarrow as pa

from hubbub.config import Config
from hubbub.inputs.cells import Cells
from hubbub.inputs.fields import COMMON, EXPORTS, TEXT_KEYS, WEAK_TEXT, Export, name_key
from hubbub.inputs.source import NoPostsError
from hubbub.inputs.times import CLOCK_ONLY, DateOrder, looks_like_times
from hubbub.inputs.values import parse_counts
from hubbub.inputs.wording import listed

# The role that each option names.
OPTIONS = {
    "text": "text",
    "id": "id",
    "time": "time",
    "author": "author",
    "source": "source",
    "group": "group",
    "by": "side",
}
_PROSE_WORDS = 4
# Chinese, Japanese and Thai set no spaces, so two of their letters count as a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}|(?<!\S)[^\W\d_]")
_CLIENT_APP = re.compile(r"<a href|twitter (for|web)|tweetdeck|iphone|android|^web$", re.I)
_PROFILE = re.compile(r"(user|author|account|profile).*(description|bio|location|name)|timezone")


@dataclass(frozen=True)
class Columns:
    """For each role, the columns to try in turn on every record."""

    roles: dict[str, tuple[str, ...]]
    names: tuple[str, ...]  # all that the sample has
    export: Export | None = None
    date_order: DateOrder | None = None
    is_guessed: bool = False  # the text column was chosen by its values, not by its name


def find_name(wanted: str, names: Collection[str]) -> str | None:
    """`wanted` as one of `names` spells it."""
    if wanted in names:
        return wanted
    key = name_key(wanted)
    return next((name for name in names if key and name_key(name) == key), None)


def no_text_column(where: str, names: Collection[str]) -> NoPostsError:
    return NoPostsError(
        f"{where} has no text column. Its columns are: {listed(names)}. Name one with --text."
    )


def check_options(where: str, names: Collection[str], config: Config) -> None:
    for option in OPTIONS:
        wanted = getattr(config, option)
        if wanted is not None and find_name(wanted, names) is None:
            raise NoPostsError(
                f"{where} has no column {wanted}. Its columns are: {listed(names)}. "
                f"Name one of them with --{option}."
            )


def choose_columns(where: str, cells: Cells, config: Config, *, named: bool = True) -> Columns:
    """Assign the roles. `named` is false for a table without a header."""
    sample = _Sample(cells)
    export = next((export for export in EXPORTS if sample.is_export(export)), None)
    given = {
        role: name
        for option, role in OPTIONS.items()
        if (name := find_name(getattr(config, option) or "", cells.names))
    }
    roles = {
        role: tuple(find_name(key, cells.names) or key for key in keys)
        for role, keys in (export.roles if export else {}).items()
    }
    if "text" in given:
        roles.pop("title", None)
        if given["text"] not in roles.get("text", ()):
            roles.pop("original", None)
    roles |= {role: (name,) for role, name in given.items()}
    if "text" not in roles:
        try:
            roles["text"] = sample.with_stand_ins(sample.find_text(where))
        except NoPostsError:
            check_options(where, cells.names, config)  # A mistyped --text is the better message.
            raise
    for role in COMMON:
        if role not in given and not set(roles.get(role, ())) & set(cells.names):
            found = sample.find(role, roles) if roles.get(role) != () else ()
            roles[role] = found + roles.get(role, ())
    if not named:
        roles |= {role: found for role, found in sample.guess().items() if role not in given}
    is_named = export or "text" in given or name_key(roles["text"][0].split(".")[-1]) in TEXT_KEYS
    return Columns(roles, tuple(cells.names), export, is_guessed=not is_named)


class _Sample:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._names = cells.names

    def is_export(self, export: Export) -> bool:
        signs = (map(name_key, line.split()) for line in export.signs.splitlines())
        return any(self._keys.issuperset(sign) for sign in signs)

    def find_text(self, where: str) -> str:
        named = [name for key in COMMON["text"] if (name := find_name(key, self._names))]
        nested = [name for name in self._names if name_key(name.split(".")[-1]) in COMMON["text"]]
        worded = [name for name in named if self._words(name) and not self._is_structure(name)]
        # A column called "post" or "answer" may hold a label, and "comments" a count.
        if worded and (name_key(worded[0]) == "text" or self._words(worded[0]) >= 2):
            return worded[0]
        prose = [name for name in self._names if self._is_prose(name)]
        for candidates in (
            [name for name in worded if name in prose][:1],
            [name for name in nested if name in prose],
            worded[:1],
            [name for name in named if name_key(name) == "text"],
            prose,
            [name for name in self._names if name_key(name) in WEAK_TEXT and not prose],
            [name for name in self._names if len(self._names) == 1 and self._words(name)],
            [name for name in named if not self._mostly(name, r"[\d.,]+$|\[") and not prose][:1],
        ):
            if len(candidates) == 1:
                return candidates[0]
        if prose:
            raise NoPostsError(
                f"{where} has no clear text column. The candidates are: {listed(prose)}. "
                "Name one with --text."
            )
        raise no_text_column(where, self._names)

    def with_stand_ins(self, text: str) -> tuple[str, ...]:
        """`text`, then the text columns that are filled only where it is not: merged exports."""
        has_text = self._cells.column(text).is_valid()
        named = (find_name(key, self._names) for key in COMMON["text"])
        others = (name for name in named if name and self._words(name) >= 2 and name != text)
        apart = (
            name for name in others if not self._cells.column(name).filter(has_text).drop_null()
        )
        return (text, *apart)

    def find(self, role: str, roles: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
        """The column for `role`, then the names that records beyond the sample might use."""
        taken = {
            name for other in ("text", "time", "id", "author") for name in roles.get(other, ())
        }
        # Beside article.text, article.date is the time.
        parent = roles["text"][0].rpartition(".")[0]
        named = [
            name
            for key in COMMON[role]
            for prefix in dict.fromkeys((parent, ""))
            if (name := find_name(prefix + key, self._names)) and name not in taken
        ]
        suited = [name for name in named if self._suits(role, name, roles)]
        if role == "time":
            # An exact time is better than a day, and one that cannot be read is still reported.
            suited = sorted(suited, key=self._is_day) or named
        filled = [name for name in suited if self._values(name)]
        unseen = () if role == "clock" else (key for key in COMMON[role] if key not in self._keys)
        return (*(filled or suited)[:1], *unseen)

    def guess(self) -> dict[str, tuple[str, ...]]:
        """The id and the time of a table whose columns have no names."""
        times = [name for name in self._names if self._mostly(name, r"(?=.*\d[-/:]\d)")]
        return {
            "id": tuple(name for name in self._names[:1] if self._mostly(name, r"[\da-f]{9,}$")),
            "time": tuple(name for name in times if self._suits("time", name, {}))[:1],
        }

    def _suits(self, role: str, name: str, roles: dict[str, tuple[str, ...]]) -> bool:
        values = self._values(name)
        match role:
            case "time":
                return looks_like_times(pa.array(values, pa.string()))
            case "clock":
                return self._mostly(name, CLOCK_ONLY) and all(map(self._is_day, roles["time"]))
            case "reposts" | "likes" | "followers":
                return 2 * int(parse_counts(pa.array(values, pa.string())).null_count) <= len(
                    values
                )
            case "source" if name_key(name) == "source":
                is_social = self._keys.intersection(COMMON["reposts"] + COMMON["repost"])
                return not is_social and not any(map(_CLIENT_APP.search, values))
        return True

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(map(name_key, self._names))

    def _values(self, name: str) -> Sequence[str]:
        values: list[str] = self._cells.column(name).drop_null().to_pylist()
        return values

    def _mostly(self, name: str, pattern: str) -> bool:
        values = self._values(name)
        return 2 * sum(bool(re.match(pattern, value)) for value in values) > len(values)

    def _is_day(self, name: str) -> bool:
        return not self._mostly(name, r".*\d:\d|\d{9}|\d+[.,]\d+$")

    def _words(self, name: str) -> float:
        return fmean([len(_WORD.findall(value[:500])) for value in self._values(name)] or [0])

    def _is_prose(self, name: str) -> bool:
        least = 2 if name.endswith("?") else _PROSE_WORDS  # Answers to a survey are short.
        is_profile = _PROFILE.search(name_key(name))
        return self._words(name) >= least and not self._is_structure(name) and not is_profile

    def _is_structure(self, name: str) -> bool:
        return self._mostly(name, r'(?s)(\[[\[{"\d]|\{"|\[(true|false)).*[\]}]$')
