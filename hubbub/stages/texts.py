"""Cleans posts and folds their copies into distinct texts."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache

import pyarrow as pa
import regex
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.functions import arrow_udf  # type: ignore[attr-defined]  # not in the stubs

from hubbub.stages.posts import short_hash
from hubbub.text.clean import as_displayed, is_marked_repost, without_links, words_only
from hubbub.text.copies import BLOCK, Fingerprint, Folding, fingerprint
from hubbub.text.language import detect_languages

_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_CLEANED = "clean string, key string, key_id string, body int, cut boolean, marked_repost boolean"


def _key_id(key: str) -> str:
    return hashlib.sha1(key.encode()).hexdigest()[:20]


@lru_cache(maxsize=4096)
def _describe(text: str) -> tuple[str, str, str, int, bool, bool]:
    displayed = as_displayed(text)
    linkless = without_links(displayed)
    clean, found = words_only(linkless), fingerprint(linkless)
    if not _LETTER_OR_DIGIT.search(clean):
        clean = ""
    key = found.key or displayed  # Two bare links are no copies of each other.
    return clean, key, _key_id(key), found.body, found.cut, is_marked_repost(text)


def _clean(texts: pa.Array) -> pa.Array:
    columns = zip(*(_describe(text or "") for text in texts.to_pylist()), strict=True)
    names = [field.split()[0] for field in _CLEANED.split(",")]
    return pa.StructArray.from_arrays([pa.array(column) for column in columns], names)


def clean(identified: DataFrame) -> DataFrame:
    """Add each post's cleaned text, empty if it has no words, and its key for folding."""
    cleaned = arrow_udf(_clean, _CLEANED)("text")
    return identified.withColumn("cleaned", cleaned).select(*identified.columns, "cleaned.*")


def distinct_keys(cleaned: DataFrame, tasks: int) -> DataFrame:
    """One row a key, with the `text_id` that it folds into and its language."""
    # Where any post has the text whole, it was not cut: the ellipsis was its author's.
    fullest = F.struct("cut", "marked_repost", -F.length("clean"), "clean")
    keys = (
        cleaned.where(F.col("reason").isNull())
        .withColumn("block", F.substring("key", 1, BLOCK))
        .repartition(tasks, "block")
        .groupBy("block", "key")
        .agg(F.max("body").alias("body"), F.min(fullest).alias("fullest"))
        .select("key", "body", "fullest.cut", "fullest.clean")
    )
    return keys.sortWithinPartitions(F.desc("key")).mapInArrow(
        _fold, "key_id string, text_id string, clean string, language string"
    )


def _fold(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    folding = Folding()
    for batch in batches:
        keys, bodies, cuts, cleans = (column.to_pylist() for column in batch.columns)
        fullest = [
            folding.fullest(Fingerprint(*row)) for row in zip(keys, bodies, cuts, strict=True)
        ]
        yield pa.record_batch(
            {
                "key_id": list(map(_key_id, keys)),
                "text_id": list(map(_key_id, fullest)),
                "clean": batch.column("clean"),
                "language": detect_languages(cleans),
            }
        )


def copies(keys: DataFrame) -> DataFrame:
    return keys.where(F.col("key_id") != F.col("text_id")).select("key_id", "text_id")


def texts(keys: DataFrame) -> DataFrame:
    """The `texts` table. Texts that differ only in their handles share a `vector_id`."""
    vector_id = F.when(F.col("clean") != "", short_hash("clean"))
    return keys.where(F.col("key_id") == F.col("text_id")).select(
        "text_id", "clean", "language", vector_id.alias("vector_id")
    )
