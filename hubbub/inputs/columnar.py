"""Typed tables: Parquet files, Delta tables, and the Arrow batches of a DataFrame."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from hubbub.errors import InputError
from hubbub.inputs.cells import Cells, from_columns, from_records
from hubbub.inputs.header import unique_names
from hubbub.inputs.nested import as_text, records_in
from hubbub.inputs.source import Source
from hubbub.inputs.times import TIMESTAMP
from hubbub.inputs.values import null_where

_BATCH_ROWS = 10_000


def arrow_cells(batches: Iterable[pa.RecordBatch]) -> Iterator[Cells]:
    for batch in batches:
        if not batch.num_rows:
            continue
        names = unique_names(batch.schema.names)
        if any(pa.types.is_nested(kind) for kind in batch.schema.types):
            rows = batch.rename_columns(names).to_pylist(maps_as_pydicts="lossy")
            yield from from_records(records_in(rows))
        else:
            yield from_columns(names, [_as_strings(column) for column in batch.columns])


@contextmanager
def open_parquet(source: Source) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(source.path, coerce_int96_timestamp_unit="us") as file:
            yield file
    except (OSError, pa.ArrowException) as error:
        raise InputError(
            f"Cannot read {source.name} as Parquet: {error} Export it again."
        ) from None


def read_parquet(source: Source) -> Iterator[pa.RecordBatch]:
    with open_parquet(source) as file:
        # Spark's INT96 times are in UTC, but do not say so.
        legacy = {column.path for column in file.schema if column.physical_type == "INT96"}
        groups = range(*source.span or (file.num_row_groups,))
        for batch in file.iter_batches(_BATCH_ROWS, groups, use_threads=False):
            columns = {name: pa.repeat(value, len(batch)) for name, value in source.constants}
            for name, column in zip(unique_names(batch.schema.names), batch.columns, strict=True):
                columns[name] = column.cast(TIMESTAMP) if name in legacy else column
            yield pa.record_batch(columns)


def delta_version(source: Source) -> int:
    from deltalake import DeltaTable

    with _delta_errors(source):
        return DeltaTable(source.path).version()


def read_delta(source: Source) -> Iterator[pa.RecordBatch]:
    """Read through deltalake's query engine, which applies deletion vectors."""
    from deltalake import DeltaTable, QueryBuilder

    with _delta_errors(source):
        table = DeltaTable(source.path, version=source.version)
        result = QueryBuilder().register("posts", table).execute("SELECT * FROM posts")
        yield from pa.RecordBatchReader.from_stream(result)


@contextmanager
def _delta_errors(source: Source) -> Iterator[None]:
    from deltalake.exceptions import DeltaError

    try:
        yield
    except (DeltaError, OSError, pa.ArrowException) as error:
        raise InputError(
            f"Cannot read the Delta table {source.name}: {error}. Read it with Spark and pass "
            "the DataFrame to hubbub.run."
        ) from None


def _as_strings(column: pa.Array) -> pa.Array:
    if pa.types.is_timestamp(column.type) and column.type.tz:
        # Spark labels its times with the session's zone, which must not show.
        utc = column.cast(pa.timestamp("us"), safe=False).cast(pa.string())
        return pc.binary_join_element_wise(utc, "Z", "")
    if pa.types.is_floating(column.type):
        # Arrow would write an id or a time in milliseconds with an exponent.
        numbers = column.cast(pa.float64())
        is_whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 2.0**63))
        whole = null_where(numbers, pc.invert(is_whole)).cast(pa.int64(), safe=False)
        rest = null_where(column, pc.is_nan(column))
        return pc.coalesce(whole.cast(pa.string()), rest.cast(pa.string()))
    try:
        return column.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.array(map(as_text, column.to_pylist()), pa.string())
