"""Finds each scope's key points and matches every post to them.

Three passes: read the distinct texts' sentences, find the points in a sample of each scope, and
match each scope's sentences in chunks. `key_point_counts` makes tables of the matches.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hubbub.corrections import Corrections
from hubbub.spark.udfs import Keep, task_count
from hubbub.stages import corrected
from hubbub.stages import key_point_screening as screening
from hubbub.stages.corpus import Corpus
from hubbub.stages.key_point_counts import count_key_points
from hubbub.stages.key_point_finding import continued_points, found_points, given_points
from hubbub.stages.key_point_matching import CHUNK_TEXTS, likenesses, matches
from hubbub.stages.key_point_sentences import read_sentences
from hubbub.stages.posts import statement_id
from hubbub.stages.scopes import large_events, readable, scoped_posts, scoped_texts
from hubbub.summarize.keypoints import MOST_POINTS
from hubbub.summarize.matching import Matcher

_EVENT_POINTS = 5
_TEXT = ["scope", "text_id"]
# The points, the matches by text, and the texts that were read.
_Matched = tuple[DataFrame, DataFrame, DataFrame]


def key_point_tables(
    corpus: Corpus,
    keep: Keep,
    *,
    events: tuple[DataFrame, DataFrame] | None = None,
    given: Sequence[tuple[str | None, str]] | None = None,
    earlier: DataFrame | None = None,
    earlier_matches: DataFrame | None = None,
    corrections: Corrections | None = None,
) -> dict[str, DataFrame]:
    """The tables `key_points`, `key_point_sides`, `matches` and `key_point_coverage`.

    Points are found for each group, or for each large event if `events` holds their sizes and the
    `assignments` table. `given` are the user's own, each a group (None: all) and a text.
    `earlier` is the `key_point_quotes` table, also returned, of a run whose points are to stay.
    A large run does not match again what `earlier_matches` holds.
    """
    members = events[1].join(large_events(events[0]), "event_id", "inner") if events else None
    scoped = scoped_posts(corpus.posts, members)
    listed = None if given is None else given_points(scoped, given)
    old = None if earlier is None else _remaining(earlier, corpus.posts, scoped, listed)
    texts = keep(scoped_texts(corpus, scoped))
    passes = _Passes(corpus, keep, listed, old, bool(events), texts.count())
    if passes.texts <= screening.MOST_READ_WHOLE:
        points, matched, read = _match_all(passes, readable(texts))
    else:
        known = None
        if old is not None and earlier_matches is not None:
            known = keep(screening.known_matches(scoped, earlier_matches, old))
        points, matched, read = _match_screened(passes, readable(texts), known)
    shown, matched = points, keep(matched)
    if corrections and (corrections.merge or corrections.rename):
        shown, matched = corrected.key_points(points, matched, corrections)
    return count_key_points(scoped, shown, matched, read, keep) | {"key_point_quotes": points}


@dataclass(frozen=True)
class _Passes:
    """Of its `texts`, an earlier run has matched `known`. A `count` is of the texts in a pass."""

    corpus: Corpus
    keep: Keep
    listed: DataFrame | None
    old: DataFrame | None
    is_per_event: bool
    texts: int
    known: int = 0

    def read(self, texts: DataFrame, count: int) -> DataFrame:
        return self.keep(read_sentences(texts, self._matcher, self._tasks(count)))

    def find(self, sentences: DataFrame, count: int) -> DataFrame:
        points = self.listed
        if points is None:
            most = _EVENT_POINTS if self.is_per_event else MOST_POINTS
            rate = self._checks(self.texts - self.known) / max(1, self.texts) / 4
            points = found_points(sentences, self._matcher, self._tasks(count), rate, most)
            if self.old is not None:
                points = continued_points(points, self.old, self._matcher, most + most // 2)
        point_id = statement_id("k", "scope", "text").alias("key_point_id")
        return self.keep(points.select("scope", "post_id", "text", point_id))

    def match(self, sentences: DataFrame, aims: DataFrame, count: int) -> DataFrame:
        rate = self._checks(count) / max(1, count) * (0.8 if self.listed is None else 1)
        return matches(sentences, aims, self._matcher, self._tasks(count), rate)

    @property
    def _matcher(self) -> Matcher:
        return Matcher(device=self.corpus.encoder.device)

    def _tasks(self, count: int) -> int:
        return task_count(self.corpus.posts, count, CHUNK_TEXTS)

    def _checks(self, count: int) -> int:
        """The pairs that the judge may read, at 5 ms each. A GPU reads many more in that time."""
        base = (1000 if self.is_per_event else 6000) * (self.texts - self.known)
        pairs = base // max(1, self.texts) + count // 8
        return pairs * (1 if self._matcher.device == "cpu" else 10)


def _match_all(passes: _Passes, texts: DataFrame) -> _Matched:
    sentences = passes.read(texts, passes.texts)
    points = passes.find(sentences, passes.texts)
    aims = points.join(likenesses(sentences), "scope", "left")
    return points, passes.match(sentences, aims, passes.texts), sentences.select(*_TEXT)


def _match_screened(passes: _Passes, texts: DataFrame, known: DataFrame | None) -> _Matched:
    keep = passes.keep
    texts = keep(screening.with_first(texts, known))
    new, first = texts.agg(F.count_if(~F.col("is_known")), F.count_if("is_first")).collect()[0]
    passes = replace(passes, known=passes.texts - new)
    sentences = passes.read(texts.where("is_first"), first)
    points = passes.find(sentences, first)
    aims = points.join(likenesses(sentences), "scope", "left")
    aims = keep(screening.with_age(aims, None if known is None else passes.old))
    later = texts.where(~F.col("is_first"))
    read = sentences.select(*_TEXT).union(later.select(*_TEXT))
    nearest = keep(screening.screened(passes.corpus, later, aims, passes.texts))
    near = later.join(nearest.where("is_near"), _TEXT, "left_semi")
    if more := near.count():
        sentences = sentences.unionByName(passes.read(near, first + more))
    fresh = passes.match(sentences, aims, first + more)
    return points, screening.all_matches(fresh, nearest, known, aims), read


def _remaining(
    earlier: DataFrame, posts: DataFrame, scoped: DataFrame, listed: DataFrame | None
) -> DataFrame:
    """The earlier points that the user still lists, or else whose scope and post remain."""
    if listed is not None:
        return earlier.join(listed, ["scope", "text"], "left_semi")
    return earlier.join(posts, "post_id", "left_semi").join(scoped, "scope", "left_semi")
