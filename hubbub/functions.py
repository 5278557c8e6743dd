"""Hubbub's models as pandas UDFs and SQL functions, for your own queries. Null gives null."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd
from pyspark.sql import Column, SparkSession
from pyspark.sql.pandas.functions import pandas_udf

from hubbub.config import Device
from hubbub.models.devices import choose_device
from hubbub.models.encoder import choose_encoder
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.models.views import SENTIMENT, load_view
from hubbub.spark.udfs import task_device, task_threads
from hubbub.stages.frames import task_tagger
from hubbub.stages.vectors import task_encoder
from hubbub.text.clean import clean
from hubbub.text.frames import read_triples

Udf = Callable[[Column | str], Column]
_TRIPLE = "struct<subject string, predicate string, object string, negated boolean>"


def clean_udf() -> Udf:
    """A post's words, without its links, handles, repost prefix and HTML entities."""
    return _udf(lambda texts: list(map(clean, texts)), "string")


def embed_udf(encoder: str = ENGLISH_ENCODER, *, device: Device = "auto") -> Udf:
    """The unit vector of the cleaned text, as an array of floats."""
    spec = choose_encoder(encoder, device, "auto")
    return _udf(
        lambda texts: list(task_encoder(spec).encode(list(map(clean, texts)))), "array<float>"
    )


def sentiment_udf(*, device: Device = "auto") -> Udf:
    """A struct of an English text's `label` (negative, neutral or positive) and its `score`."""
    chosen = choose_device(device)

    def sentiment(texts: pd.Series) -> pd.DataFrame:
        view = load_view(SENTIMENT, task_device(chosen), task_threads())
        found = _where_given(lambda given: list(zip(*view.classify(given), strict=True)), texts)
        rows = [row or (None, None) for row in found]
        return pd.DataFrame(rows, columns=["label", "score"], dtype=object)

    udf: Udf = pandas_udf(sentiment, "label string, score float")  # type: ignore[call-overload]
    return udf


def triples_udf(*, device: Device = "auto") -> Udf:
    """The array of what an English text asserts: `subject`, `predicate`, `object`, `negated`."""
    return _udf(partial(_triples, choose_device(device)), f"array<{_TRIPLE}>")


def register(
    spark: SparkSession, *, encoder: str = ENGLISH_ENCODER, device: Device = "auto"
) -> None:
    """Add hubbub_clean, hubbub_embed, hubbub_sentiment and hubbub_triples to the session's SQL."""
    spark.udf.register("hubbub_clean", clean_udf())
    spark.udf.register("hubbub_embed", embed_udf(encoder, device=device))
    spark.udf.register("hubbub_sentiment", sentiment_udf(device=device))
    spark.udf.register("hubbub_triples", triples_udf(device=device))


def _triples(device: str, texts: Sequence[str]) -> list[list[dict[str, Any]]]:
    return [
        [
            triple._asdict() | {"negated": frame.negated}
            for _, sentence in groupby(frames, lambda frame: frame.sentence)
            for frame, triple in read_triples(list(sentence))
            if frame.asserted
        ]
        for frames in task_tagger(device).tag_texts(texts)
    ]


def _where_given(work: Callable[[list[str]], Sequence[Any]], texts: pd.Series) -> list[Any]:
    """Each distinct text of a batch is worked on once."""
    # A null is None in pandas 2 and nan in pandas 3.
    strings, is_given = texts.astype(str), texts.notna()
    distinct = list(dict.fromkeys(strings[is_given]))
    found = dict(zip(distinct, work(distinct), strict=True))
    return [found[text] if given else None for text, given in zip(strings, is_given, strict=True)]


def _udf(work: Callable[[list[str]], Sequence[Any]], kind: str) -> Udf:
    def hubbub(texts: pd.Series) -> pd.Series:
        # Spark 4.1 cannot take pandas 3's own type for strings.
        return pd.Series(_where_given(work, texts), dtype=object)

    udf: Udf = pandas_udf(hubbub, kind)  # type: ignore[call-overload]
    return udf
