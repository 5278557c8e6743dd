"""Links each statement to its posts, and counts and samples them by side and time."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from hubbub.period import DAY, Period
from hubbub.stages.corpus import group_key, sizes
from hubbub.statements import EVERYTHING, GROUP, HIGHLIGHT, UNASSIGNED, VIEW

SAMPLE_TEXTS = 40
_MONDAY = 4 * DAY  # The epoch began on a Thursday.


def evidence(posts: DataFrame, links: Iterable[DataFrame], *, has_groups: bool) -> DataFrame:
    """The `evidence` table. Each of `links` has a `post_id` and an array of `statements`."""
    wholes = [F.concat(F.lit(GROUP), group_key())] + [F.lit(EVERYTHING)] * has_groups
    everything = posts.select("post_id", F.array(*wholes).alias("statements"))
    return (
        reduce(lambda one, other: one.unionByName(other), links, everything)
        .select(F.explode(F.array_compact("statements")).alias("statement_id"), "post_id")
        .join(posts, "post_id", "inner")
        .select("statement_id", "post_id", "side", "voice", "text_id", "created_at")
    )


def links(posts: DataFrame, table: Callable[[str], DataFrame | None]) -> Iterator[DataFrame]:
    """For each part that the run has, the statements that its posts stand behind."""
    placed = posts.select("post_id", group_key(), "created_at")

    def linked(rows: DataFrame, *statements: Column | str) -> DataFrame:
        return rows.select("post_id", F.array(*statements).alias("statements"))

    if (events := table("events")) is not None and (assigned := table("assignments")) is not None:
        themes = events.select("event_id", "theme_id")
        rows = assigned.join(placed, "post_id", "inner").join(themes, "event_id", "left")
        event = F.coalesce("event_id", F.concat(F.lit(UNASSIGNED), "group_key"))
        yield linked(rows, event, "subevent_id", "theme_id")
    if (matches := table("matches")) is not None:
        yield linked(matches.where("matched"), "key_point_id")
    if (views := table("views")) is not None:
        label = F.concat(F.lit(VIEW), "view", F.lit("="), "label", F.lit(":"), "group_key")
        yield linked(views.join(placed, "post_id", "inner"), label)
    if (peaks := table("highlights")) is not None:
        peaks = F.broadcast(peaks.select(group_key(), "start", "end"))
        is_during = (F.col("created_at") >= F.col("start")) & (F.col("created_at") < F.col("end"))
        peak = F.concat(F.lit(HIGHLIGHT), F.unix_seconds("start"), F.lit(":"), "group_key")
        yield linked(placed.join(peaks, "group_key", "inner").where(is_during), peak)


def tallies(evidence: DataFrame, period: Period | None, zone: str, *, has_sides: bool) -> DataFrame:
    """The `tallies` table: exact counts for each statement.

    `level` is `total`, `side`, or `time` for a side in the step of time that starts `at`.
    """
    by_side = [["statement_id", "side"]] * has_sides
    level = F.when(F.grouping("side") == 1, "total").otherwise("side")
    counted = (
        evidence.groupingSets([["statement_id"], *by_side], "statement_id", "side")
        .agg(level.alias("level"), *sizes())
        .withColumn("at", F.lit(None).cast("timestamp"))
    )
    if period:
        timed = (
            evidence.where(F.unix_seconds("created_at").between(period.start, period.end))
            .groupBy("statement_id", "side", _step_start(period.step, zone).alias("at"))
            .agg(F.lit("time").alias("level"), F.count("*").alias("posts"))
        )
        counted = counted.unionByName(timed, allowMissingColumns=True)
    return counted.select("statement_id", "level", "side", "at", "posts", "voices")


def _step_start(step: int, zone: str) -> Column:
    """Days and weeks start at midnight in `zone`."""
    second = F.unix_seconds("created_at")
    local = F.unix_seconds(F.from_utc_timestamp("created_at", zone))
    into_step = F.pmod(local - _MONDAY, F.lit(step))
    if step < DAY:
        return F.timestamp_seconds(second - into_step)
    return F.to_utc_timestamp(F.timestamp_seconds(local - into_step), zone)


def samples(evidence: DataFrame) -> DataFrame:
    """The `samples` table: for each statement and side, texts drawn at random by their posts."""
    drawn = F.struct(F.xxhash64("post_id").alias("lot"), "post_id")
    by_lot = Window.partitionBy("statement_id", "side").orderBy("drawn")
    return (
        evidence.groupBy("statement_id", "side", "text_id")
        .agg(F.min(drawn).alias("drawn"), F.count("*").alias("copies"))
        .withColumn("rank", F.row_number().over(by_lot))
        .where(F.col("rank") <= SAMPLE_TEXTS)
        .select("statement_id", "side", "rank", "drawn.post_id", "copies")
    )
