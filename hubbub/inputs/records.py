"""From the cells of any format to the one table of records."""

import json
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub.inputs import values
from hubbub.inputs.cells import Cells, Reject, printable
from hubbub.inputs.columns import Columns, find_name
from hubbub.inputs.fields import BULK
from hubbub.inputs.limits import MAX_RAW_CHARS, MAX_RECORD_CHARS
from hubbub.inputs.times import TIMESTAMP, parse_times, refuse_ambiguous

SCHEMA = pa.schema(
    {
        "file": pa.string(),
        "input_id": pa.string(),
        "text": pa.string(),
        "created_at": TIMESTAMP,
        "author": pa.string(),
        "source": pa.string(),
        "group": pa.string(),
        "side": pa.string(),
        "is_repost": pa.bool_(),
        "reposts": pa.int64(),
        "likes": pa.int64(),
        "followers": pa.int64(),
        "place": pa.string(),
        "link": pa.string(),
        "reply_to": pa.string(),
        "extra": pa.map_(pa.string(), pa.string()),
        "bad_time": pa.bool_(),
        "reason": pa.string(),
        "raw": pa.string(),
    }
)


def to_records(
    file: str, batches: Iterable[Cells], columns: Columns, zone: str
) -> Iterator[pa.RecordBatch]:
    """One row of `SCHEMA` for every record, good or not."""
    for cells in batches:
        if cells.size:
            yield _posts(file, cells, columns, zone)
        if cells.rejects:
            yield _rejects(file, cells.rejects)


def role_values(cells: Cells, columns: Columns, role: str) -> pa.Array:
    found = [cells.column(name) for name in _names(cells, columns, role)]
    return pc.coalesce(*found) if found else pa.nulls(cells.size, pa.string())


def _names(cells: Cells, columns: Columns, role: str) -> list[str]:
    names = (find_name(wanted, cells.names) for wanted in columns.roles.get(role, ()))
    return [name for name in names if name is not None]


def _posts(file: str, cells: Cells, columns: Columns, zone: str) -> pa.RecordBatch:
    def given(role: str) -> pa.Array:
        return values.without_missing(role_values(cells, columns, role))

    is_repost = values.parse_flags(given("repost"))
    text = _text(cells, columns, is_repost)
    written = given("time")
    written = pc.coalesce(_join(written, " ", given("clock")), written)
    if columns.date_order is None:
        refuse_ambiguous(file, written)
    times = parse_times(written, zone, columns.date_order)
    if "latest" in columns.roles:
        latest = parse_times(given("latest"), zone, columns.date_order)
        times = pc.if_else(pc.greater(times, latest).fill_null(False), latest, times)
    bad_time = pc.and_(written.is_valid(), times.is_null())
    is_too_large = cells.lengths() > MAX_RECORD_CHARS
    faults = pc.make_struct(
        is_too_large, text.is_null(), values.is_deleted(text), field_names=list("abc")
    )
    reason = pc.case_when(faults, "too_large", "no_text", "deleted")
    return _batch(
        file,
        input_id=values.parse_ids(given("id")),
        text=values.null_where(text, reason.is_valid()),
        created_at=times,
        author=values.parse_labels(given("author")),
        **{
            role: values.parse_labels(role_values(cells, columns, role))
            for role in ("source", "group", "side")
        },
        is_repost=is_repost,
        **{role: values.parse_counts(given(role)) for role in ("reposts", "likes", "followers")},
        place=given("place"),
        link=given("link"),
        reply_to=values.parse_ids(given("reply_to")),
        extra=_extra(cells.where(~is_too_large[cells.rows]), columns, bad_time),
        bad_time=bad_time,
        reason=reason,
        raw=_raw(cells, reason),
    )


def _text(cells: Cells, columns: Columns, is_repost: pa.Array) -> pa.Array:
    text, original, author, title = (
        role_values(cells, columns, role)
        for role in ("text", "original", "original_author", "title")
    )
    if columns.export is None:
        return text
    if columns.export.html:
        text, original = values.html_to_text(text), values.html_to_text(original)
    body = values.null_where(text, values.is_deleted(text))
    text = pc.coalesce(_join(title, "\n\n", body), title, text)
    # Where the export lacks the original's author, the repost's own "RT @name: " has it.
    own_prefix = pc.extract_regex(text, r"^RT @(?P<name>\w+): ").flatten()[0]
    original = pc.coalesce(original, pc.replace_substring_regex(text, r"^RT @\w+: ", ""))
    prefix = _join("RT @", pc.coalesce(author, own_prefix), ": ")
    return pc.if_else(is_repost, pc.coalesce(_join(prefix, original), original), text)


def _join(*parts: pa.Array | str) -> pa.Array:
    """Null where any part is."""
    return pc.binary_join_element_wise(*parts, "")


def _extra(cells: Cells, columns: Columns, bad_time: pa.Array) -> pa.MapArray:
    """All but the text, id, author and time. A time that could not be read stays."""

    def plays(*roles: str) -> np.ndarray:
        used = {name for role in roles for name in _names(cells, columns, role)}
        return np.array([name in used for name in cells.names], np.bool_)[cells.keys]

    drop = plays("text", "title", "id", "author")
    drop |= plays("time", "clock") & ~np.asarray(bad_time)[cells.rows]
    if columns.export:
        drop |= np.array([bool(BULK.match(name)) for name in cells.names], np.bool_)[cells.keys]
    return cells.where(~drop).as_maps()


def _raw(cells: Cells, reason: pa.Array) -> pa.Array:
    rejected = reason.is_valid()
    raw = pa.nulls(cells.size, pa.string())
    if not rejected.true_count:
        return raw
    records = cells.as_maps().filter(rejected).to_pylist()
    texts = [json.dumps(dict(record), ensure_ascii=False)[:MAX_RAW_CHARS] for record in records]
    return pc.replace_with_mask(raw, rejected, pa.array(texts, pa.string()))


def _rejects(file: str, rejects: Sequence[Reject]) -> pa.RecordBatch:
    no = pa.repeat(False, len(rejects))
    return _batch(
        file,
        is_repost=no,
        bad_time=no,
        reason=pa.array(reject.reason for reject in rejects),
        raw=pa.array(printable(reject.raw[:MAX_RAW_CHARS]) for reject in rejects),
    )


def _batch(file: str, **columns: pa.Array) -> pa.RecordBatch:
    size = len(columns["reason"])
    columns["file"] = pa.repeat(file, size)
    arrays = [columns.get(field.name, pa.nulls(size, field.type)) for field in SCHEMA]
    return pa.record_batch(arrays, schema=SCHEMA)
