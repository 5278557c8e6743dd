"""On request, has a model word the key points, events or summaries, each beside its quote."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

from hubbub.models.writer import Task, WriterSpec, load_writer
from hubbub.spark.session import task_slots
from hubbub.spark.udfs import task_device, task_threads
from hubbub.summarize.matching import Matcher
from hubbub.summarize.written import write_checked

# A task picks the most central of these, which are more than a model's window holds.
_TEXTS, _CHARACTERS = 60, 4000
_WRITTEN = (
    "statement_id string, quote string, text string, is_generated boolean, draft string, "
    "faults array<string>"
)


def write(
    statements: DataFrame, links: DataFrame, posts: DataFrame, task: Task, spec: WriterSpec
) -> DataFrame:
    """A row of the `written` table for each of `statements`, a `statement_id` and its `quote`.

    `links` has a `statement_id` and `post_id` for each post behind one, as `evidence` does.
    """
    arrow_schema = to_arrow_schema(StructType.fromDDL(_WRITTEN))  # type: ignore[arg-type]

    def write_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        device, threads = task_device(spec.device), task_threads()
        for batch in batches:
            names, quotes, texts = (column.to_pylist() for column in batch.columns)
            writer = load_writer(replace(spec, device=device), threads)
            found = write_checked(
                task, quotes, texts, writer, Matcher(device=device, threads=threads)
            )
            rows = [
                {"statement_id": name, "quote": quote, **asdict(written)}
                for name, quote, written in zip(names, quotes, found, strict=True)
            ]
            yield pa.RecordBatch.from_pylist(rows, arrow_schema)

    by_voices = Window.partitionBy("statement_id").orderBy(F.desc("voices"), "text_id")
    return (
        statements.select("statement_id", "quote")
        .join(links.select("statement_id", "post_id"), "statement_id", "inner")
        .join(posts.select("post_id", "text_id", "voice", "text"), "post_id", "inner")
        .groupBy("statement_id", "quote", "text_id")
        .agg(
            F.count_distinct("voice").alias("voices"),
            F.min("text").substr(1, _CHARACTERS).alias("text"),
        )
        .withColumn("rank", F.row_number().over(by_voices))
        .where(F.col("rank") <= _TEXTS)
        .groupBy("statement_id", "quote")
        .agg(F.sort_array(F.collect_list(F.struct("rank", "text")))["text"].alias("texts"))
        .repartition(task_slots(posts.sparkSession), "statement_id")
        .mapInArrow(write_batches, _WRITTEN)
    )
