"""What is known about one file before it is read."""

from dataclasses import dataclass
from typing import Literal

from hubbub.errors import InputError

Format = Literal["csv", "excel", "json", "jsonl", "parquet", "delta", "table", "lines", "article"]


class NoPostsError(InputError):
    """A file holds something other than posts. In a folder, it may be passed over."""


class EmptyError(NoPostsError):
    """A file holds no records."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    backslash: bool = False  # quotes are escaped as \", as Spark and MySQL write them
    bare_na: bool = False  # an unquoted NA is a missing value, as R writes it
    line_feeds: bool = False  # rows end in LF or CRLF, so a lone CR may be part of a text


@dataclass(frozen=True)
class Header:
    """The columns of a CSV file or a sheet."""

    names: tuple[str, ...]
    cells: tuple[str, ...]  # the header as written; empty if there is none
    skip: int  # the non-blank rows above the first record
    shapes: tuple[tuple[int, frozenset[str]], ...]  # the columns of numbers and times


@dataclass(frozen=True)
class Source:
    name: str  # as the user knows it
    path: str  # absolute, or the name of a table
    format: Format = "lines"
    encoding: str | None = None
    dialect: Dialect | None = None
    header: Header | None = None
    sheet: str | None = None
    version: int | None = None  # of a Delta table
    span: tuple[int, int] | None = None  # one task's bytes, or its Parquet row groups
    constants: tuple[tuple[str, str], ...] = ()  # columns that the file's path gives
