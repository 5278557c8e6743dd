"""Finds each scope's key points and matches every post to them.

Three passes: read each distinct text's sentences, find the points in a sample of each scope,
and match each scope's sentences in chunks. `key_point_counts` makes tables of the matches.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hubbub.corrections import Corrections
from hubbub.models.claims import Claims
from hubbub.spark.udfs import (
    Keep,
    in_order,
    one_thread,
    pack,
    task_count,
    task_device,
    task_threads,
    unpack,
)
from hubbub.stages import corrected
from hubbub.stages.corpus import Corpus
from hubbub.stages.key_point_counts import count_key_points
from hubbub.stages.posts import short_hash
from hubbub.stages.scopes import large_events, scoped_posts, scoped_texts
from hubbub.summarize.keypoints import MOST_POINTS, find_key_points
from hubbub.summarize.matching import MATCH, Matcher, match_sentences
from hubbub.text.language import UNKNOWN
from hubbub.text.statements import in_context, statements

# Finding points takes 4 bytes for each pair of sampled sentences: 64 MB for these. As many
# clear sentences again may offer their wording.
_SAMPLE, _CHUNK_TEXTS = 4000, 4000
# A point found after `--append` is new if it is further than this from every earlier one.
_SAME_POINT = 0.6
_EVENT_POINTS = 5
_SCORES = ("clarity", "strength", "tone")
_READ = (
    "scope string, text_id string, post_id string, weight double, voices long, is_english boolean"
)
_SENTENCES = f"{_READ}, sentence string, context string, vector binary, "
_SENTENCES += ", ".join(f"{name} float" for name in _SCORES)
_MATCHED = (
    "scope string, text_id string, key_point_id string, score double, checked boolean, "
    "sentence string"
)


def key_point_tables(
    corpus: Corpus,
    keep: Keep,
    *,
    events: tuple[DataFrame, DataFrame] | None = None,
    given: Sequence[tuple[str | None, str]] | None = None,
    earlier: DataFrame | None = None,
    corrections: Corrections | None = None,
    checks: int | None = None,
    matcher: Matcher | None = None,
) -> dict[str, DataFrame]:
    """The tables `key_points`, `key_point_sides`, `matches` and `key_point_coverage`.

    Points are found for each group, or for each large event if `events` holds the `events` and
    `assignments` tables. `given` are the user's own, each a group (None: all) and a text.
    `earlier` is the `key_point_quotes` table, also returned, of a run whose points are to stay.
    `checks` is about how many pairs the judge may read.
    """
    members = events[1].join(large_events(events[0]), "event_id", "inner") if events else None
    scoped = scoped_posts(corpus.posts, members)
    texts = keep(scoped_texts(corpus, scoped))
    matcher = matcher or Matcher(device=corpus.encoder.device)
    count = texts.count()
    tasks = task_count(texts, count, _CHUNK_TEXTS)
    sentences = keep(_read(_english(texts), matcher, tasks))
    sizes = keep(_sizes(sentences))

    if checks is None:
        # At 5 ms a pair. A GPU reads many more in that time.
        checks = ((1000 if events else 6000) + count // 8) * (1 if matcher.device == "cpu" else 10)
    rate = checks / max(1, count)
    if given is None:
        most = _EVENT_POINTS if events else MOST_POINTS
        points, rate = _find(_sample(sentences, sizes), matcher, tasks, rate / 4, most), rate * 0.8
        if earlier is not None:
            points = _continued(points, earlier, scoped, corpus.posts, matcher, most + most // 2)
    else:
        points = _given(scoped, given)
    point_id = F.concat(F.lit("k"), short_hash("scope", "text").substr(1, 14))
    points = keep(points.select("scope", "post_id", "text", point_id.alias("key_point_id")))
    matched = keep(_match(sentences, sizes, points, matcher, tasks, rate))
    shown = points
    if corrections and (corrections.merge or corrections.rename):
        shown, matched = corrected.key_points(points, matched, corrections)
    return count_key_points(scoped, shown, matched, sentences, keep) | {"key_point_quotes": points}


def _in_task(matcher: Matcher) -> Matcher:
    return replace(matcher, device=task_device(matcher.device), threads=task_threads())


def _english(texts: DataFrame) -> DataFrame:
    """Where nearly all is English, the rest are mostly short texts misjudged, and are read."""
    is_english, is_known = F.col("language") == "en", F.col("language") != UNKNOWN
    share = F.try_divide(F.count_if(is_english), F.count_if(is_known))
    shares = texts.groupBy("scope").agg(F.coalesce(share, F.lit(1)).alias("english"))
    return (
        texts.join(shares, "scope", "inner")
        .withColumn("is_english", is_english | (~is_known & (F.col("english") > 0.5)))
        .where(F.col("is_english") | (F.col("english") >= 0.9))
        .select(
            *("scope", "text_id", "post_id", F.col("weight").cast("double")),
            *("voices", "is_english", "text"),
        )
    )


def _read(texts: DataFrame, matcher: Matcher, tasks: int) -> DataFrame:
    def read(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            found = [statements(text) for text in batch.column("text").to_pylist()]
            owners = np.repeat(np.arange(len(found)), [len(own) for own in found])
            with one_thread():
                claims = _in_task(matcher).read([sentence for own in found for sentence in own])
            columns = {
                "sentence": pa.array(claims.texts, pa.string()),
                "context": pa.array(
                    [text for own in found for text in in_context(own)], pa.string()
                ),
                "vector": pack(claims.vectors),
                **{name: getattr(claims, name) for name in _SCORES},
            }
            rows = batch.drop_columns("text").take(owners)
            yield pa.record_batch(dict(zip(rows.column_names, rows.columns, strict=True)) | columns)

    return texts.repartition(tasks, "text_id").mapInArrow(read, _SENTENCES)


def _claims(table: pa.Table) -> Claims:
    texts = np.array(table["sentence"].to_pylist(), dtype=object)
    return Claims(texts, unpack(table["vector"]), *(table[name].to_numpy() for name in _SCORES))


def _sizes(sentences: DataFrame) -> DataFrame:
    return sentences.groupBy("scope").agg(
        F.count("*").alias("sentences"),
        F.count_distinct("text_id").alias("texts"),
        F.count_if(F.col("clarity") > 0.3).alias("clear"),
        F.sum(F.col("weight").cast("decimal(18,6)")).cast("double").alias("total"),
    )


def _sample(sentences: DataFrame, sizes: DataFrame) -> DataFrame:
    """A Poisson sample by weight, and at weight 0 more sentences that might word a point."""
    lot = F.pmod(F.xxhash64("text_id", "sentence"), F.lit(2**20)) / 2**20
    step = F.when(F.col("sentences") > _SAMPLE, F.col("total") / _SAMPLE).otherwise(0)
    is_drawn = lot * step <= F.col("weight")
    is_offered = (F.col("clarity") > 0.3) & ((1 - lot) * F.col("clear") < _SAMPLE)
    return (
        sentences.join(sizes, "scope", "inner")
        .where(F.col("is_english") & (is_drawn | is_offered))
        .withColumn("weight", F.when(is_drawn, F.greatest("weight", step)).otherwise(0.0))
    )


def _find(sample: DataFrame, matcher: Matcher, tasks: int, rate: float, most: int) -> DataFrame:
    def find(scope: pa.Table) -> pa.Table:
        scope = in_order(scope, "-voices", "text_id", "sentence")
        checks = int(rate * scope["texts"][0].as_py())
        with one_thread():
            points = find_key_points(
                _claims(scope),
                scope["weight"].to_numpy(),
                _in_task(matcher),
                checks=checks,
                most=most,
            )
        sources = scope.select(["scope", "post_id"]).take(np.array([p.source for p in points], int))
        sources = sources.append_column("text", pa.array([p.text for p in points], pa.string()))
        return sources.append_column("order", pa.array(np.arange(len(points))))

    scopes = sample.repartition(tasks, "scope").groupBy("scope")
    return scopes.applyInArrow(find, "scope string, post_id string, text string, order long")


def _continued(
    found: DataFrame,
    earlier: DataFrame,
    scoped: DataFrame,
    posts: DataFrame,
    matcher: Matcher,
    most: int,
) -> DataFrame:
    """The earlier points whose post and scope remain, and those found that say something new."""

    def add_new(scope: pa.Table) -> pa.Table:
        scope = in_order(scope, "-is_old", "order", "text")
        is_old = scope["is_old"].to_numpy()
        with one_thread():
            vectors = _in_task(matcher).read(scope["text"].to_pylist()).vectors
            is_new = (vectors @ vectors[is_old].T).max(axis=1, initial=0) < _SAME_POINT
        kept = scope.filter(is_old | is_new)[: max(most, int(is_old.sum()))]
        return kept.select(["scope", "post_id", "text"])

    old = earlier.join(posts, "post_id", "left_semi").join(scoped, "scope", "left_semi")
    return (
        old.withColumn("is_old", F.lit(True))
        .unionByName(found.withColumn("is_old", F.lit(False)), allowMissingColumns=True)
        .select("scope", "post_id", "text", "is_old", "order")
        .groupBy("scope")
        .applyInArrow(add_new, "scope string, post_id string, text string")
    )


def _given(scoped: DataFrame, given: Sequence[tuple[str | None, str]]) -> DataFrame:
    own, texts = (pa.array([point[at] for point in given], pa.string()) for at in (0, 1))
    listed = scoped.sparkSession.createDataFrame(pa.table({"own": own, "text": texts}))
    scopes = scoped.select("scope", "group").distinct()
    everywhere = scopes.crossJoin(listed.where(F.col("own").isNull()))
    return (
        everywhere.union(scopes.join(listed, F.col("own") == F.col("group"), "inner"))
        .select("scope", F.lit(None).cast("string").alias("post_id"), "text")
        .distinct()
    )


def _match(
    sentences: DataFrame,
    sizes: DataFrame,
    points: DataFrame,
    matcher: Matcher,
    tasks: int,
    rate: float,
) -> DataFrame:
    """Each text's matches and its best point. A chunk holds its sentences and all the points."""

    def match(chunk: pa.Table) -> pa.Table:
        with one_thread():
            return _match_chunk(chunk, _in_task(matcher), rate)

    chunks = sizes.join(points, "scope", "left_semi").select(
        "scope", F.ceil(F.col("texts") / _CHUNK_TEXTS).alias("chunks")
    )
    own = sentences.join(chunks, "scope", "inner").withColumn(
        "chunk", F.pmod(F.xxhash64("text_id"), "chunks")
    )
    shared = points.join(chunks, "scope", "inner").withColumn(
        "chunk", F.explode(F.sequence(F.lit(0), F.col("chunks") - 1))
    )
    rows = own.unionByName(shared, allowMissingColumns=True)
    return (
        rows.repartition(tasks, "scope", "chunk")
        .groupBy("scope", "chunk")
        .applyInArrow(match, _MATCHED)
    )


def _match_chunk(chunk: pa.Table, matcher: Matcher, rate: float) -> pa.Table:
    points = in_order(chunk.filter(chunk["key_point_id"].is_valid()), "key_point_id")
    own = in_order(chunk.filter(chunk["text_id"].is_valid()), "text_id", "sentence")
    starts = np.unique(own["text_id"].to_pylist(), return_index=True)[1]
    scores, checked = match_sentences(
        _claims(own),
        matcher.read(points["text"].to_pylist()),
        matcher,
        contexts=np.array(own["context"].to_pylist(), dtype=object),
        weights=own["voices"].to_numpy(),
        # A small group gets its checks however many groups there are.
        checks=max(int(rate * len(starts)), min(2 * len(starts), 60)),
    )
    rows, columns = [], []
    for start, end in zip(starts, [*starts[1:], len(own)], strict=True):
        best = scores[start:end].max(axis=0)
        kept = np.union1d(np.flatnonzero(best >= MATCH), [best.argmax()])
        rows += (start + scores[start:end, kept].argmax(axis=0)).tolist()
        columns += kept.tolist()
    return pa.table(
        {
            "scope": own["scope"].take(rows),
            "text_id": own["text_id"].take(rows),
            "key_point_id": points["key_point_id"].take(columns),
            "score": np.floor(scores[rows, columns] * 1e4) / 1e4,
            "checked": checked[rows, columns],
            "sentence": own["sentence"].take(rows),
        }
    )
