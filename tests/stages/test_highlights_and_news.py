from datetime import UTC, datetime, timedelta

from pyspark.sql import functions as F

from hubbub.stages import highlights, news
from hubbub.stages.corpus import Corpus
from hubbub.summarize.news import NewsOptions

KICK_OFF = datetime(2026, 3, 9, 15, tzinfo=UTC)


def corpus(spark, spec, rows):
    """Of rows of group, second, source and text."""
    posts = spark.createDataFrame(
        [
            (
                f"p{n}",
                group,
                None if second is None else KICK_OFF + timedelta(seconds=second),
                *rest,
            )
            for n, (group, second, *rest) in enumerate(rows)
        ],
        "post_id string, group string, created_at timestamp, source string, text string",
    ).withColumns({"voice": "post_id", "text_id": "text", "side": F.lit(None).cast("string")})
    items = posts.select("group", "text_id", F.lit("en").alias("language")).distinct()
    return Corpus(posts, items, len(rows), spec, None)


def test_highlights_are_found_in_a_sample_and_counted_in_full(spark, encoder_spec, monkeypatch):
    monkeypatch.setattr(highlights, "_SAMPLE", 700)
    rows = [
        (group, 3 * n, None, f"come on you reds {n}")
        for group in (None, "calm")
        for n in range(1200)
    ]
    rows += [(None, 1200 + n // 3, None, f"What a goal by Varga {n}") for n in range(180)]
    rows += [(None, None, None, "no time"), ("tiny", 1200, None, "What a goal by Varga")]
    table = highlights.highlights(
        corpus(spark, encoder_spec, rows), lambda frame: frame.cache(), words=30
    )

    (found,) = table.collect()
    start, end = (found[edge].timestamp() - KICK_OFF.timestamp() for edge in ("start", "end"))
    assert (found.group, found.entity) == (None, "Varga")
    assert start <= 1200 < 1260 <= end <= start + 300
    assert found.posts == 180 + (end - start) / 3
    assert found.summary.splitlines() == [rows[int(id_[1:])][3] for id_ in found.post_ids]


def test_news_tells_each_story_and_no_outlet_crowds_out_another(spark, encoder_spec, monkeypatch):
    monkeypatch.setattr(news, "_ARTICLES", 4)
    vote = "The council voted on Thursday to close Harbour Bridge to cars from June. " * 9
    shops = "Shopkeepers fear that they will lose a third of their customers and go bankrupt."
    rows = [("bridge", n, "Herald", f"{vote} Edition {n}.") for n in range(9)]
    rows += [("bridge", None, "Post", shops), (None, 0, None, vote)]
    whole = corpus(spark, encoder_spec, rows)

    told = news.told(whole, None, NewsOptions()).cache()
    summaries = {row.group: row for row in news.summaries(told).collect()}
    assert set(summaries) == {"bridge", None}
    assert set(summaries["bridge"].sources) == {"Herald", "Post"}
    assert f"{shops} (Post)" in summaries["bridge"].text
    own = news.aspects(told).where("only = 'Post'").select("text", "post_id", "outlets")
    assert [tuple(row) for row in own.collect()] == [(shops, "p9", ["Post"])]

    assignments = spark.createDataFrame(
        [("p9", "e1"), ("p0", None)], "post_id string, event_id string"
    )
    (event,) = news.summaries(news.told(whole, assignments, NewsOptions(arguments=1))).collect()
    assert (event.method, event.event_id, event.post_ids) == ("news", "e1", ["p9"])
