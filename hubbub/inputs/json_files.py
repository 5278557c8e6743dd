"""JSON Lines, JSON documents, and the JavaScript files of an X archive."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from hubbub.errors import InputError
from hubbub.inputs.cells import Record, Reject
from hubbub.inputs.files import open_text, read_lines
from hubbub.inputs.limits import MAX_DEPTH, MAX_DOCUMENT_CHARS, MAX_LINE_CHARS
from hubbub.inputs.nested import has_text, has_words, records_in
from hubbub.inputs.source import Format, NoPostsError, Source

_ASSIGNMENT = re.compile(r"\s*(?:(?:window\.YTD|Grailbird)[\w.]+\s*=\s*)?")
_OPENING = re.compile(r'\{\s*["}]|\[\s*[\[{]')
_BETWEEN = re.compile(r"[\s;,\ufeff]*")
# Not strict: a raw tab inside a string is read as a tab.
_DECODER = json.JSONDecoder(strict=False)


def json_format(lines: Sequence[str], extension: str) -> Format | None:
    """Which kind of JSON a file's first lines are, whatever its name says."""
    head = _without_assignment("".join(lines)).lstrip()
    is_named = extension in (".json", ".jsonl", ".ndjson")
    if not is_named and not _OPENING.match(head):
        return None
    filled = [line.rstrip() for line in lines if line.strip()]
    whole = sum(line.lstrip().startswith("{") and line.endswith("}") for line in filled)
    is_one_line = len(filled) == 1 and (whole or extension == ".json")
    if is_one_line or re.match(r"[\[{][ \t]*\n|\[\s*\{", head):
        return "json"
    return "jsonl" if whole or extension in (".jsonl", ".ndjson") else "json"


def refuse_archive_parts(source: Source, head: str) -> None:
    """An X archive also has files of likes and private messages, whose texts are not posts."""
    if re.match(r"window\.YTD\.(?!tweets?\.)", head):
        raise NoPostsError(f"{source.name} holds none of an X archive's posts. Name tweets.js.")


def read_json_lines(source: Source) -> Iterator[Record]:
    for line in read_lines(source):
        if len(line) == MAX_LINE_CHARS:
            yield Reject("too_large", line)
        elif line := line.strip(" \t\n\ufeff"):
            try:
                values = list(_values(line))
            except RecursionError:
                yield Reject("too_deep", line)
            except ValueError:
                yield Reject("broken", line)
            else:
                yield from records_in(values)


def read_json_document(source: Source) -> Iterator[Record]:
    with open_text(source) as file:
        text = file.read(MAX_DOCUMENT_CHARS + 1)
    if len(text) > MAX_DOCUMENT_CHARS:
        raise InputError(
            f"{source.name} is one JSON document of over {MAX_DOCUMENT_CHARS:,} characters. "
            "Save it as JSON Lines, with one post a line."
        )
    try:
        values = list(_values(_without_assignment(text)))
    except RecursionError:
        raise InputError(
            f"{source.name} is nested more than {MAX_DEPTH} levels deep. Save it flatter."
        ) from None
    except ValueError as error:
        raise InputError(
            f"{source.name} is not valid JSON: {error}. Mend it there, or export it again."
        ) from None
    yield from records_in(_as_rows(values[0]) if len(values) == 1 else values)


def _without_assignment(text: str) -> str:
    return _ASSIGNMENT.sub(lambda match: "\n" * match[0].count("\n"), text, count=1).lstrip(" ")


def _values(text: str) -> Iterator[Any]:
    """The JSON values that follow one another in `text`."""
    end = 0
    while end < len(text):
        gap = _BETWEEN.match(text, end)
        end = gap.end() if gap else end
        if end < len(text):
            value, end = _DECODER.raw_decode(text, end)
            yield value


def _as_rows(document: Any) -> Any:
    """Undo the layouts that only a whole document has: pandas' own, and a list under any name."""
    if not isinstance(document, dict) or not document or has_text(document):
        return document
    parts = list(document.values())
    match document:
        case {"columns": list(names), "data": list(rows)} if all(type(r) is list for r in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for part in parts for key in part):
            rows = list(dict.fromkeys(key for part in parts for key in part))
            return [{name: part.get(row) for name, part in document.items()} for row in rows]
        if len(parts) > 1 and all(map(has_text, parts)):
            return [{"id": key} | part for key, part in document.items()]
    lists = [part for part in parts if isinstance(part, list) and part]
    if len(lists) == 1 and isinstance(lists[0][0], dict) and "includes" not in document:
        return lists[0] if has_words(lists[0][0]) or not has_words(document) else document
    is_columns = len(lists) == len(parts) and len(set(map(len, lists))) == 1
    if is_columns and not any(isinstance(part[0], dict) for part in lists):
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    return document
