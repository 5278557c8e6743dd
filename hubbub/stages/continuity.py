"""Keeps events and their ids when posts are appended.

The whole corpus is clustered afresh. A post that had an event keeps it. Any other goes where the
earlier posts of its fresh cluster are, or founds a new event.
"""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from hubbub.spark.udfs import Keep

# A fresh cluster continues an earlier one if they share this much of either.
_OVERLAP = 0.3


def continued(fresh: DataFrame, earlier: DataFrame, run: int, keep: Keep) -> DataFrame:
    """The `assignments` table of run number `run`."""
    old = earlier.select(
        "post_id", F.col("event_id").alias("old_event"), F.col("subevent_id").alias("old_subevent")
    )
    both = keep(fresh.join(old, "post_id", "left"))
    subevents = _successors(both, "subevent_id", ["old_event", "old_subevent"], "by_subevent")
    events = _successors(both, "event_id", ["old_event"], "by_event")

    def new(column: str) -> Column:
        return F.concat(column, F.lit(f"-{run}"))

    event = F.coalesce("old_event", "by_subevent.old_event", "by_event.old_event", new("event_id"))
    subevent = F.coalesce("old_subevent", "by_subevent.old_subevent", new("subevent_id"))
    return (
        both.join(subevents, "subevent_id", "left")
        .join(events, "event_id", "left")
        .select("post_id", event.alias("event_id"), subevent.alias("subevent_id"))
    )


def _successors(both: DataFrame, fresh: str, old: list[str], name: str) -> DataFrame:
    """For each fresh cluster that continues one, the `old` columns of that one."""
    shared = F.col("count")
    sizes = (F.sum(shared).over(Window.partitionBy(column)) for column in (fresh, old[-1]))
    return (
        both.groupBy(fresh, *old)
        .count()
        .withColumn("smaller", F.least(*sizes))
        .where(F.col(old[-1]).isNotNull() & (shared >= _OVERLAP * F.col("smaller")))
        .groupBy(fresh)
        .agg(F.max(F.struct(shared, *old)).alias(name))
    )
