"""Applies an analyst's corrections to events and key points."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from hubbub.corrections import Corrections


def merged(rows: DataFrame, id_column: str, corrections: Corrections) -> DataFrame:
    """With each merged id replaced by the one that it went into."""
    target = _look_up(corrections.merged_into, F.col(id_column))
    return rows.withColumn(id_column, F.coalesce(target, id_column))


def renamed(
    rows: DataFrame, key: Column, text: str, source: str, corrections: Corrections
) -> DataFrame:
    """With the analyst's wording in `text`. That quotes no post, so its `source` is null."""
    given = _look_up(corrections.rename, key)
    return rows.withColumns(
        {text: F.coalesce(given, text), source: F.when(given.isNull(), F.col(source))}
    )


def key_points(
    points: DataFrame, matched: DataFrame, corrections: Corrections
) -> tuple[DataFrame, DataFrame]:
    """Points and their matches by text. A point merges only into one of its own scope."""
    target = _look_up(corrections.merged_into, F.col("key_point_id"))
    wholes = points.select("scope", F.col("key_point_id").alias("target"))
    moves = points.select("scope", "key_point_id", target.alias("target")).join(
        wholes, ["scope", "target"], "left_semi"
    )
    kept = points.join(moves, "key_point_id", "left_anti")
    best = F.max(F.struct("score", "checked", "sentence")).alias("best")
    moved = (
        matched.join(moves, ["scope", "key_point_id"], "left")
        .groupBy("scope", "text_id", F.coalesce("target", "key_point_id").alias("key_point_id"))
        .agg(best)
        .select("scope", "text_id", "key_point_id", "best.*")
    )
    return renamed(kept, F.col("key_point_id"), "text", "post_id", corrections), moved


def _look_up(table: dict[str, str], key: Column) -> Column:
    if not table:
        return F.lit(None).cast("string")
    return F.try_element_at(F.create_map(*(F.lit(v) for pair in table.items() for v in pair)), key)
