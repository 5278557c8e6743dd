"""`make test-cluster` runs these again on pandas 3."""

from pathlib import Path

import numpy as np
import pytest

from hubbub.functions import register

EXAMPLES = Path(__file__).parents[1] / "udfs"
ANGRY, FERRY = "I hate this awful, useless council", "The ferry runs every hour"
CLOSED = "Police closed the bridge"


@pytest.fixture(scope="module")
def example(spark):
    register(spark, device="cpu")
    texts = [f"RT @quay: {CLOSED} https://example.org/1", CLOSED, ANGRY, FERRY, "", None]
    posts = spark.createDataFrame([(text,) for text in texts], "text string").coalesce(1)
    posts.createOrReplaceTempView("posts")
    yield lambda name: spark.sql((EXAMPLES / f"{name}.sql").read_text()).collect()
    spark.catalog.dropTempView("posts")


def test_clean(example):
    assert tuple(example("clean")[0]) == (CLOSED, 2)


def test_embed_gives_the_encoders_vectors(example, encoder):
    nearest = example("embed")[0]
    question, ferry = encoder.encode(["Can I still cross the river by boat?", FERRY])
    assert (nearest.text, nearest.cosine) == (FERRY, pytest.approx(np.dot(question, ferry), 1e-4))


def test_sentiment(example):
    assert example("sentiment")[0].text == ANGRY


def test_triples(example):
    assert tuple(example("triples")[0]) == ("Police", "closed", "the bridge", 2)


def test_a_batch_of_nulls_gives_nulls(spark, example):
    (row,) = spark.sql(
        "SELECT hubbub_clean(text), hubbub_embed(text), hubbub_sentiment(text).label, "
        "hubbub_triples(text) FROM posts WHERE text IS NULL"
    ).collect()
    assert tuple(row) == (None,) * 4
