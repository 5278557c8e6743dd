"""Finding the header among the first rows of a CSV file or a sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hubbub.inputs.fields import KNOWN_KEYS, TEXT_KEYS, name_key
from hubbub.inputs.limits import MAX_TITLE_ROWS
from hubbub.inputs.source import Header

Rows = Sequence[list[str]]

_NUMBER_OR_TIME = re.compile(r"\W*\d[-+\d\s.,:/'TZE]*$|.*\d:\d\d")
_SHAPE_ROWS = 200


def find_header(rows: Rows, text: str | None) -> Header:
    """`rows` are not blank. `text` is the text column's name, if the user gave one."""
    at = find_named_row(rows, text)
    if at is None:
        filled = usual(map(_filled, rows))
        at = next(at for at, row in enumerate(rows) if 2 * _filled(row) > filled)
        spaced = " ".join(rows[at - 1]).split() if at else []
        if _known(spaced) > 2 and _names_text(spaced, text):
            # The header was typed with spaces over rows that have another separator.
            return _header(spaced, max(map(len, rows)), at, rows)
        if not _is_labels(at, rows):
            return _header([], usual(map(len, rows[at:])), at, rows)
    # Qualtrics follows the header with a row of questions and a row of its own ids.
    is_qualtrics = any(row[0].startswith('{"ImportId"') for row in rows[at + 2 : at + 3])
    return _header(rows[at], len(rows[at]), at + (3 if is_qualtrics else 1), rows)


def find_named_row(rows: Rows, text: str | None) -> int | None:
    """The row that names a text column, or several other columns that are known."""
    filled = usual(map(_filled, rows))
    is_in_body = False
    for at, row in enumerate(rows[: MAX_TITLE_ROWS if filled > 1 else 3]):
        if _filled(row) < min(2, filled) or _is_caption(row, filled):
            continue
        # One known name is weak evidence: "comment" may be a value in a column of types.
        is_alone_a_name = not is_in_body and _names_text(row, text) and not _recurs(at, rows)
        if _known(row) >= 2 or is_alone_a_name:
            return at
        is_in_body |= _filled(row) >= filled > 1
    return None


def usual(widths: Iterable[int]) -> int:
    """The commonest width; of equals, the largest."""
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def has_number(row: list[str]) -> bool:
    return any(map(_NUMBER_OR_TIME.match, row))


def fits(row: Sequence[str], header: Header) -> bool:
    """Whether `row` has numbers and times where the table has them."""
    return all(
        _shape(row[at]) in shapes
        for at, shapes in header.shapes
        if at < len(row) and row[at].strip()
    )


def unique_names(cells: Iterable[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.replace("\ufeff", "").split()) or f"column{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return tuple(names)


def _header(cells: list[str], width: int, skip: int, rows: Rows) -> Header:
    body = rows[skip : skip + _SHAPE_ROWS]
    whole = [row for row in body if len(row) == width] or body
    shapes = []
    for at in range(width):
        values = [row[at] for row in whole if at < len(row) and row[at].strip()]
        regular = [value for value in values if len(value) < 40 and _NUMBER_OR_TIME.match(value)]
        if len(regular) > 0.8 * len(values):
            shapes.append((at, frozenset(map(_shape, regular))))
    names = unique_names(cells + [""] * (width - len(cells)))
    return Header(names, tuple(cells), skip, tuple(shapes))


def _shape(value: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"-?\d+(\.\d+)?", "9", value.strip()))


def _is_caption(row: list[str], filled: int) -> bool:
    """A report's "Comments:, 250" has a known name, but is no header."""
    is_label = any(cell.rstrip().endswith(":") for cell in row)
    return _filled(row) == 2 and (is_label or (filled > 2 and has_number(row)))


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _known(row: list[str]) -> int:
    return len(KNOWN_KEYS.intersection(name_key(cell[:100]) for cell in row))


def _names_text(row: list[str], text: str | None) -> bool:
    keys = {name_key(cell[:500]) for cell in row}
    return not keys.isdisjoint(TEXT_KEYS) or (text is not None and name_key(text) in keys)


def _recurs(at: int, rows: Rows) -> bool:
    """Whether a cell is found again in its column, as a value would be and a name would not."""
    others = (row for row in rows[at + 1 :] if row != rows[at])
    return any(a == b and a.strip() for row in others for a, b in zip(rows[at], row, strict=False))


def _is_labels(at: int, rows: Rows) -> bool:
    row = rows[at]
    if len(row) == 1:
        is_short = len(row[0].split()) <= 2 and len(row[0]) <= 30
        is_name = is_short or row[0].rstrip().endswith("?")
        return is_name and len(rows) > 1 and rows.count(row) == 1
    return not has_number(row) and not _recurs(at, rows)
