"""Embeds the texts that have no stored vector yet."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from hubbub.models.encoder import Encoder, EncoderSpec, load_encoder
from hubbub.models.sentiment import SENTIMENTS
from hubbub.models.views import likeliest
from hubbub.spark.udfs import pack, task_count, task_device, task_threads, unpack

# Some 3 s of work: short enough for a progress bar, long enough to fill batches of equal length.
_TEXTS_PER_TASK = 3000


def task_encoder(spec: EncoderSpec) -> Encoder:
    """The worker's one copy of the model, on this task's cores or GPU."""
    return load_encoder(replace(spec, device=task_device(spec.device)), task_threads())


def missing(texts: DataFrame, stored: DataFrame | None, spec: EncoderSpec) -> DataFrame:
    """The distinct `vector_id` and `clean` that `stored` lacks for this encoder."""
    wanted = texts.select("vector_id", "clean").distinct()
    return wanted if stored is None else wanted.join(_of(stored, spec), "vector_id", "left_anti")


def embed(wanted: DataFrame, count: int, spec: EncoderSpec) -> DataFrame:
    """Rows for the `vectors` table. A `vector` is little-endian float16.

    The default English encoder gives `sentiment` in the same pass. With any other, it is null.
    """

    def encode(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            texts = batch.column("clean").to_pylist()
            if spec.gives_sentiment:
                vectors, chances = task_encoder(spec).encode_with_sentiment(texts)
                labels, scores = likeliest(SENTIMENTS, chances)
                sentiment = [pa.array(labels, pa.string()), pa.array(scores)]
            else:
                vectors = task_encoder(spec).encode(texts)
                sentiment = [pa.nulls(len(texts), kind) for kind in (pa.string(), pa.float32())]
            names = ["vector_id", "vector", "sentiment", "sentiment_score"]
            yield pa.record_batch([batch.column("vector_id"), pack(vectors), *sentiment], names)

    return (
        wanted.repartition(task_count(wanted, count, _TEXTS_PER_TASK), "vector_id")
        .mapInArrow(
            encode, "vector_id string, vector binary, sentiment string, sentiment_score float"
        )
        .select(
            "vector_id", F.lit(spec.key).alias("encoder"), "vector", "sentiment", "sentiment_score"
        )
    )


def text_vectors(texts: DataFrame, stored: DataFrame, spec: EncoderSpec) -> DataFrame:
    """`texts` with what is stored for each, such as its `vector`."""
    return texts.join(_of(stored, spec), "vector_id", "inner").drop("vector_id")


def embed_few(spark: SparkSession, texts: list[str], spec: EncoderSpec) -> np.ndarray:
    """Vectors for the driver, which loads no model itself."""

    def encode(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for _ in batches:
            yield pa.record_batch({"vector": pack(task_encoder(spec).encode(texts))})

    found = spark.range(1, numPartitions=1).mapInArrow(encode, "vector binary")
    return unpack(pa.array([bytes(row.vector) for row in found.collect()]))


def _of(stored: DataFrame, spec: EncoderSpec) -> DataFrame:
    return stored.where(F.col("encoder") == spec.key).drop("encoder")
