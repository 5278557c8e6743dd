"""Labels each post under each view, and turns a view into sides."""

from collections.abc import Sequence
from functools import reduce

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import arrow_udf

from hubbub.models.views import SENTIMENT, UNREAD, ViewSpec, load_view
from hubbub.spark.udfs import task_count, task_device, task_threads
from hubbub.stages.corpus import Corpus, distinct_texts

_TEXTS_PER_TASK = 1000


def classified(text: Column | str, spec: ViewSpec, device: str = "cpu") -> Column:
    """An Arrow UDF: a struct of each text's `label` and `score`."""

    def classify(texts: pa.Array) -> pa.Array:
        view = load_view(spec, task_device(device), task_threads())
        labels, scores = view.classify(texts.fill_null("").to_pylist())
        columns = [pa.array(labels, pa.string()), pa.array(scores)]
        return pa.StructArray.from_arrays(columns, ["label", "score"])

    udf = arrow_udf(classify, "label string, score float")  # type: ignore[call-overload]
    # Not deterministic only so that Spark does not copy the call into the filters that follow.
    found: Column = udf.asNondeterministic()(text)
    return found


def views(corpus: Corpus, specs: Sequence[ViewSpec] = (SENTIMENT,)) -> DataFrame:
    """The `views` table: a row for each post and view. What a view cannot read is "unknown"."""
    labelled = reduce(lambda one, other: one.union(other), (_label_texts(corpus, s) for s in specs))
    names = F.explode(F.array(*(F.lit(spec.name) for spec in specs))).alias("view")
    return (
        corpus.posts.select("post_id", "text_id", names)
        .join(labelled, ["text_id", "view"], "left")
        .select("post_id", "view", F.coalesce("label", F.lit(UNREAD)).alias("label"), "score")
    )


def _label_texts(corpus: Corpus, spec: ViewSpec) -> DataFrame:
    items, encoder = corpus.items, corpus.encoder
    if spec.english_only:
        items = items.where(F.col("language").isin(encoder.english_codes))
    if spec == SENTIMENT and encoder.gives_sentiment:
        # The encoder's pass has done the work.
        found = items.select(
            "text_id", F.col("sentiment").alias("label"), F.col("sentiment_score").alias("score")
        ).distinct()
    else:
        found = (
            distinct_texts(items, task_count(items, corpus.item_count, _TEXTS_PER_TASK))
            .select("text_id", classified("text", spec, encoder.device).alias("found"))
            .select("text_id", "found.*")
        )
    return found.select("text_id", F.lit(spec.name).alias("view"), "label", "score")


def known_labels(views: DataFrame, name: str) -> DataFrame:
    """The `post_id` and `label` of the posts that a view could read."""
    is_known = (F.col("view") == name) & F.col("score").isNotNull()
    return views.where(is_known).select("post_id", "label")


def with_sides(posts: DataFrame, views: DataFrame, name: str) -> DataFrame:
    """`posts` with a view's labels as their sides, for `--by VIEW`. An unknown has no side."""
    labelled = posts.join(known_labels(views, name), "post_id", "left")
    return labelled.withColumn("side", F.col("label")).select(*posts.columns)
