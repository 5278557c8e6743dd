"""The frames, views and perspectives stages, on one small corpus."""

import numpy as np
import pytest
from pyspark.sql import functions as F

from hubbub.models.views import SENTIMENT, choose_views
from hubbub.stages import corpus, frames, perspectives, vectors, views
from hubbub.stages.corpus import Corpus

# Text id, voice, language, followers and text. The post's id is its position.
POSTS = [
    ("a", "ann", "en", 10, "Police closed the bridge on Monday."),
    ("a", "bob", "en", 10, "RT @ann: Police closed the bridge on Monday."),
    ("b", "ann", "en", 10, "police have closed the bridge"),
    ("c", "cat", "en", 10, "I hate this awful stupid bridge."),
    ("d", "dan", "en", 9000, "I love this wonderful new park."),
    ("e", "eva", "de", 10, "Die Polizei hat die Brücke gesperrt."),
]


@pytest.fixture(scope="module")
def whole(spark, encoder_spec):
    schema = (
        "post_id string, text_id string, voice string, language string, followers long, text string"
    )
    posts = spark.createDataFrame([(str(at), *row) for at, row in enumerate(POSTS)], schema)
    kinds = {"group": "string", "side": "string", "created_at": "timestamp", "reposts": "long"}
    posts = posts.withColumns({name: F.lit(None).cast(kind) for name, kind in kinds.items()})
    posts = posts.withColumn("is_repost", F.col("text").startswith("RT")).localCheckpoint()
    texts = posts.where("not is_repost").selectExpr(
        "text_id", "language", "text_id as vector_id", "text as clean"
    )
    stored = vectors.embed(texts.select("vector_id", "clean"), 5, encoder_spec)
    items = corpus.items(posts, vectors.text_vectors(texts, stored, encoder_spec))
    return Corpus(posts.drop("language"), items.localCheckpoint(), 5, encoder_spec, None)


@pytest.fixture(scope="module")
def labelled(whole):
    return views.views(whole, choose_views(["topic=zero-shot:parks,police"])).localCheckpoint()


def test_frames_and_cards_count_voices_not_posts(spark, whole):
    members = whole.posts.withColumn(
        "event_id", F.when(F.col("text_id") != "d", "e1").otherwise("e2")
    )
    events = spark.createDataFrame([("e1", 1), ("e2", 99)], "event_id string, rank long")
    tagged = frames.tag_for_cards(whole, members, events).localCheckpoint()
    found = {row.post_id: row for row in frames.frames(whole.posts, tagged).collect()}
    assert sorted(found) == ["0", "1", "2", "3"]
    assert found["1"][1:5] == ("Police", "closed", "the bridge", "on Monday")

    card = {row.slot: row[2:] for row in frames.event_cards(members, tagged).collect()}
    assert card == {
        "who": ("Police", 3, 2, 3, ["0", "2"]),
        "what": ("closed the bridge", 3, 2, 3, ["0", "2"]),
        "when": ("on Monday", 2, 2, 3, ["0"]),
    }
    assert frames.tag_all(whole).count() == 4


def test_every_post_has_each_view_and_other_languages_are_unknown(whole, labelled):
    labels = {(row.post_id, row.view): row.label for row in labelled.collect()}
    assert len(labels) == 2 * len(POSTS)
    assert [labels[at, "sentiment"] for at in "345"] == ["negative", "positive", "unknown"]
    assert [labels[at, "topic"] for at in "145"] == ["police", "parks", "unknown"]

    sides = dict(
        views.with_sides(whole.posts, labelled, "topic").select("post_id", "side").collect()
    )
    assert (sides["4"], sides["5"]) == ("parks", None)


def test_sentiment_from_a_pass_of_its_own_is_the_stored_one(whole):
    own = whole.items.select("sentiment", views.classified("text", SENTIMENT)["label"]).collect()
    assert [stored for stored, _ in own] == [label for _, label in own]


def test_each_view_has_a_summary_by_each_method(whole, labelled):
    quotes = perspectives.quotes(whole, perspectives.by_view(whole.posts, labelled), words=30)
    quotes = quotes.where("view = 'sentiment=positive'").localCheckpoint()
    drawn = quotes.select("subject", "predicate", "object", "sentiment").distinct().collect()
    assert drawn == [("I", "love", "this wonderful new park", "positive")]
    assert sorted(perspectives.summaries(quotes).collect()) == [
        (method, None, None, POSTS[4][4], ["4"], "sentiment=positive")
        for method in ("entity", "social", "triple")
    ]


def test_framed_vectors_keep_the_shape_and_leave_other_languages(whole):
    framed = frames.with_framed_vectors(whole).items
    assert framed.schema == whole.items.schema
    before, after = (dict(f.select("text_id", "vector").collect()) for f in (whole.items, framed))
    assert len(after["a"]) == len(before["a"])
    assert after["a"] != before["a"]
    german = (np.frombuffer(found["e"], np.float16) for found in (before, after))
    np.testing.assert_allclose(*german, atol=1e-3)
