"""Reading files, tables and DataFrames into one DataFrame of records."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from hubbub.config import Config
from hubbub.errors import InputError
from hubbub.inputs.cells import Cells
from hubbub.inputs.columnar import arrow_cells
from hubbub.inputs.columns import Columns, check_options, choose_columns
from hubbub.inputs.formats import no_rows
from hubbub.inputs.limits import SAMPLE_RECORDS
from hubbub.inputs.plan import Plan
from hubbub.inputs.records import SCHEMA, role_values, to_records
from hubbub.inputs.tasks import share_out
from hubbub.inputs.times import (
    DateOrder,
    ambiguous_date,
    find_date_order,
    numeric_days,
    refuse_ambiguous,
)

_RECORDS = from_arrow_schema(SCHEMA)


def read_inputs(spark: SparkSession, source: DataFrame | list[Plan], config: Config) -> DataFrame:
    """One row for each record read, with the columns of `hubbub.inputs.records.SCHEMA`.

    `reason` is null for a post. Otherwise it says why the record, kept in `raw`, is not one.
    """
    if not isinstance(source, list):
        return _read_frame(source, "DataFrame", config)
    files = [plan for plan in source if plan.source.format != "table"]
    frames = [_read_table(spark, plan, config) for plan in source if plan.source.format == "table"]
    if files:
        frames.append(_read_files(spark, files, config.timezone))
    return reduce(lambda left, right: left.unionByName(right), frames)


def _read_files(spark: SparkSession, plans: list[Plan], zone: str) -> DataFrame:
    tasks = share_out(plans)

    def read(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for task in batch.column("id").to_pylist():
                for plan in tasks[task]:
                    yield from plan.read(zone)

    return spark.range(len(tasks), numPartitions=len(tasks)).mapInArrow(read, _RECORDS)


def _read_table(spark: SparkSession, plan: Plan, config: Config) -> DataFrame:
    try:
        table = spark.table(plan.source.path)
        table.schema  # noqa: B018 - Spark Connect looks a table up only when asked about it.
    except AnalysisException as error:
        raise InputError(
            f"Cannot read {plan.source.name}: {error.getCondition()}. Check the table's name, and "
            "that this Spark session has its catalog."
        ) from None
    return _read_frame(table, plan.source.name, config)


def _read_frame(frame: DataFrame, name: str, config: Config) -> DataFrame:
    # Spark cannot select a column whose name has a dot or is repeated, so they travel by number.
    names = frame.columns
    frame = frame.toDF(*(f"c{number}" for number in range(len(names))))
    # Arrow has no form for these that can be read as text.
    opaque = [column for column, kind in frame.dtypes if kind.startswith(("variant", "interval"))]
    frame = (
        frame.withColumns({column: F.col(column).cast("string") for column in opaque})
        if opaque
        else frame
    )
    sample = _sample(frame, names, name)
    check_options(name, sample.names, config)
    columns = choose_columns(name, sample, config)
    order = config.date_order or _date_order(frame, names, name, columns, sample)
    columns, zone = replace(columns, date_order=order), config.timezone

    def read(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        cells = arrow_cells(batch.rename_columns(names) for batch in batches)
        return to_records(name, cells, columns, zone)

    return frame.mapInArrow(read, _RECORDS)


def _sample(frame: DataFrame, names: list[str], name: str) -> Cells:
    """The same rows whatever their order and partitions: those with the lowest hashes."""
    plain = [
        column for column, kind in frame.dtypes if "map<" not in kind and "variant" not in kind
    ]
    rows = frame.orderBy(F.xxhash64(F.lit(0), *plain)).limit(SAMPLE_RECORDS).toArrow()
    sample = next(arrow_cells(rows.rename_columns(names).combine_chunks().to_batches()), None)
    if sample is None:
        raise no_rows(name)
    return sample


def _date_order(
    frame: DataFrame, names: list[str], name: str, columns: Columns, sample: Cells
) -> DateOrder | None:
    """Ask the whole column only if the sample's dates allow both orders."""
    times = role_values(sample, columns, "time")
    if not ambiguous_date(times):
        return find_date_order([times])

    def orders(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for cells in arrow_cells(batch.rename_columns(names) for batch in batches):
            yield pa.record_batch({"date": numeric_days(role_values(cells, columns, "time"))})

    days = frame.mapInArrow(orders, "date string").distinct().toArrow()
    order = find_date_order([days.column("date").combine_chunks()])
    if order is None:
        refuse_ambiguous(name, times)
    return order
