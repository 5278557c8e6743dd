"""Assigns posts to sub-events and events.

Each cell's task finds sub-events and reports their sums. Each group's task then merges those sums
into stories, and time parts a story into events.
"""

from typing import Literal

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hubbub.cluster.cells import CELL_TEXTS
from hubbub.cluster.classic import cluster
from hubbub.cluster.episodes import APART_DAYS, find_episodes
from hubbub.cluster.events import (
    Clusters,
    find_events,
    find_subevents,
    same_stories,
    same_subevents,
)
from hubbub.cluster.space import WORD_CHARACTERS, Space, smallest_event
from hubbub.config import Clusterer
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.period import DAY, HOUR
from hubbub.spark.udfs import Keep, in_order, one_thread, pack, task_count, task_device, unpack
from hubbub.stages import placement
from hubbub.stages.cells import Layouts, as_texts, fit_layouts, place
from hubbub.stages.corpus import Corpus, group_key
from hubbub.stages.posts import statement_id
from hubbub.text.language import UNKNOWN
from hubbub.vectors import renumber

_PARTS = (
    "group_key string, part string, text_ids array<string>, "
    "smallest long, texts double, voices double, plain binary, centred binary, times binary"
)
_SUMS = ("plain", "centred", "times")
_NO_DAY = -(2**31)
# Among this many articles, one alone is no longer a story.
_MANY_ARTICLES = 100
_Method = Clusterer | Literal["stories"]


def find_stories(
    corpus: Corpus,
    chatter: np.ndarray,
    clusterer: Clusterer,
    keep: Keep,
    earlier: DataFrame | None = None,
) -> DataFrame:
    """`group_key`, `text_id`, `part` (a sub-event), `story` and `smallest` for each placed text.

    `earlier` has the `post_id` of the posts that an earlier run has clustered.
    """
    items, count, device = _items(corpus), corpus.item_count, corpus.encoder.device
    method: _Method = "stories" if corpus.are_articles and clusterer == "graph" else clusterer
    most = placement.SAMPLE_TEXTS if earlier is None else placement.CONTEXT_TEXTS
    if method != "graph" or count <= most:
        return _cluster(items, count, chatter, method, device, keep)

    if earlier is None:
        items = items.withColumn("is_new", F.lit(True))
    else:
        old = corpus.posts.join(earlier, "post_id", "left_semi").select(group_key(), "text_id")
        old = old.distinct().withColumn("is_new", F.lit(False))
        items = items.join(old, ["group_key", "text_id"], "left").fillna(True, ["is_new"])
    items = keep(placement.drawn(items))
    sample = items.where("is_drawn")
    stories = keep(_cluster(sample, drawn := sample.count(), chatter, method, device, keep))
    if drawn == count:
        return stories
    tasks = task_count(items, count - drawn, placement.CHUNK_TEXTS)
    return stories.unionByName(placement.placed(items, stories, chatter, tasks))


def _items(corpus: Corpus) -> DataFrame:
    moment = F.lit(None).cast("double")
    if period := corpus.period:
        span = max(HOUR, period.usual_last - period.usual_first)
        moment = (F.unix_seconds("first_at") - period.usual_first) / span
    opening = F.substring("clean", 1, WORD_CHARACTERS).alias("clean")
    is_foreign = ~F.col("language").isin("en", UNKNOWN) & F.lit(
        corpus.encoder.name == ENGLISH_ENCODER
    )
    foreign = F.when(is_foreign, F.col("language")).otherwise("").alias("foreign")
    return corpus.items.select(
        group_key(), "text_id", "voices", "vector", moment.alias("moment"), opening, foreign
    )


def _cluster(
    items: DataFrame, count: int, chatter: np.ndarray, method: _Method, device: str, keep: Keep
) -> DataFrame:
    layouts = fit_layouts(items, count, chatter, "graph" if method == "stories" else method, device)

    def find_parts(cell: pa.Table) -> pa.Table:
        return _find_parts(in_order(cell, "text_id"), layouts, chatter, method, device)

    def merge(parts: pa.Table) -> pa.Table:
        return _merge_parts(in_order(parts, "part", "first_text"), method)

    cell = ("group_key", "cell", "shard")
    tasks = task_count(items, count, CELL_TEXTS // 2)
    cells = place(items, layouts).repartition(tasks, *cell).groupBy(*cell)
    parts = keep(cells.applyInArrow(find_parts, _PARTS))
    stories = (
        parts.withColumn("first_text", F.col("text_ids")[0])
        .drop("text_ids")
        .repartition(tasks, "group_key")
        .groupBy("group_key")
        .applyInArrow(merge, "group_key string, found string, part string, story string")
    )
    return (
        parts.withColumnRenamed("part", "found")
        .join(stories, ["group_key", "found"], "inner")
        .select("group_key", F.explode("text_ids").alias("text_id"), "part", "story", "smallest")
    )


def _find_parts(
    cell: pa.Table, layouts: Layouts, chatter: np.ndarray, method: _Method, device: str
) -> pa.Table:
    key, read = cell["group_key"][0].as_py(), as_texts(cell)
    layout, count = layouts.get(key, (None, len(cell)))
    smallest = smallest_event(count) if method != "stories" else 1 + (count >= _MANY_ARTICLES)
    is_one_cluster = layout and method not in ("graph", "stories")
    with one_thread():
        space = layout.space if layout else Space.fit(read, chatter, count)
        voices, moments = (cell[name].to_numpy().astype(float) for name in ("voices", "moment"))
        texts = Clusters.of_texts(read, voices, moments, space)
        if method == "graph":
            labels = find_subevents(texts, smallest, task_device(device))
        elif method == "stories":
            labels = same_stories(texts)
        else:
            labels = (
                np.zeros(len(cell), int)
                if layout
                else cluster(texts.centred, method, smallest, task_device(device))
            )
    parts = texts.merged(labels)
    members = cell["text_id"].take(np.argsort(labels, kind="stable")[(labels < 0).sum() :])
    offsets = np.append(0, parts.texts.cumsum()).astype(np.int32)
    names = [f"cell {cell['cell'][0]}"] if is_one_cluster else members.take(offsets[:-1])
    return pa.table(
        {
            "group_key": pa.repeat(key, len(parts)),
            "part": names,
            "text_ids": pa.ListArray.from_arrays(offsets, members.combine_chunks()),
            "smallest": pa.repeat(smallest, len(parts)),
            "texts": parts.texts,
            "voices": parts.voices,
            **{name: pack(getattr(parts, name), np.float32) for name in _SUMS},
        }
    )


def _merge_parts(found: pa.Table, method: _Method) -> pa.Table:
    # The shards of one cluster arrive under one name.
    names, shard_of = np.unique(found["part"].to_pylist(), return_inverse=True)
    parts = Clusters(
        *(found[column].to_numpy() for column in ("texts", "voices")),
        *(unpack(found[column], np.float32) for column in _SUMS),
    ).merged(shard_of)
    subevents = events = np.arange(len(names))
    smallest = found["smallest"][0].as_py()
    with one_thread():
        # A border between cells may have cut through a story or a sub-event.
        if method == "stories":
            subevents = same_stories(parts)
            events = np.where(parts.merged(subevents).voices[subevents] >= smallest, subevents, -1)
        if method == "graph":
            subevents = same_subevents(parts)
        if method in ("graph", "affinity"):
            events = find_events(parts.merged(subevents), smallest)[subevents]

    def first_name(labels: np.ndarray) -> np.ndarray:
        first = np.unique(labels, return_index=True)[1]
        named: np.ndarray = names[first[renumber(labels + 1)]]
        return named

    merged = {"found": names, "part": first_name(subevents), "story": first_name(events)}
    keys = pa.repeat(found["group_key"][0], len(names))
    return pa.table({"group_key": keys, **merged}).filter(events >= 0)


def assign(corpus: Corpus, stories: DataFrame, keep: Keep) -> DataFrame:
    """The `assignments` table."""
    day = F.floor(F.unix_seconds("created_at") / DAY).alias("day")
    members = corpus.posts.select("post_id", group_key(), "text_id", day).join(
        stories, ["group_key", "text_id"], "left"
    )
    if corpus.period and corpus.period.last - corpus.period.first >= APART_DAYS * DAY:
        # A post with no time goes with its story's largest episode.
        members = keep(members.fillna({"day": _NO_DAY}))
        members = members.join(_episodes(members), ["group_key", "story", "day"], "left")
    else:
        members = members.withColumn("episode", F.lit(0))
    event_id, subevent_id = (
        F.when(F.col("story").isNotNull(), statement_id(prefix, "group_key", name, "episode"))
        for prefix, name in (("e", "story"), ("s", "part"))
    )
    return members.select("post_id", event_id.alias("event_id"), subevent_id.alias("subevent_id"))


def _episodes(members: DataFrame) -> DataFrame:
    def find(story: pa.Table) -> pa.Table:
        story = in_order(story, "day")
        days, posts = story["day"].to_numpy(), story["count"].to_numpy()
        episodes, dated = np.zeros(len(story), np.int64), days != _NO_DAY
        if dated.any():
            starts = find_episodes(days[dated], posts[dated], max(3, story["smallest"][0].as_py()))
            episodes[dated] = np.unique(starts, return_inverse=True)[1]
            episodes[~dated] = np.bincount(episodes[dated], posts[dated]).argmax()
        return story.select(["group_key", "story", "day"]).append_column("episode", [episodes])

    return (
        members.where(F.col("story").isNotNull())
        .groupBy("group_key", "story", "smallest", "day")
        .count()
        .groupBy("group_key", "story")
        .applyInArrow(find, "group_key string, story string, day long, episode long")
    )
