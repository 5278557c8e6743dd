"""The parts of a brief. Each is made when it is asked for, or when another needs it."""

from dataclasses import asdict, replace
from functools import cached_property, reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from hubbub.cluster.space import small_talk
from hubbub.config import NEWS_WORDS, WORDS, Part
from hubbub.errors import InputError
from hubbub.models.encoder import choose_encoder
from hubbub.models.hub import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from hubbub.models.writer import KEY_POINT, TITLE, WriterSpec
from hubbub.pipeline.intake import Intake
from hubbub.pipeline.job import Job
from hubbub.stages import (
    census,
    continuity,
    corpus,
    corrected,
    describe,
    events,
    evidence,
    frames,
    highlights,
    keypoints,
    news,
    perspectives,
    scopes,
    vectors,
    views,
    writer,
)
from hubbub.stages.corpus import Corpus
from hubbub.summarize.news import NewsOptions

# Vectors are committed this many at a time, so a killed run loses some minutes at most.
_VECTORS_PER_COMMIT = 250_000
_WRITTEN_EVENTS = 20


class Parts:
    def __init__(self, job: Job, intake: Intake) -> None:
        self.job, self.store, self.config, self.step = job, job.store, job.config, job.step
        self.posts, self.texts = intake.posts, intake.texts
        self.counted = census.count_texts(self.texts)
        self.languages = self.counted.kept_languages(self.config.language)
        self.totals = census.count_posts(
            self.posts, self.texts, self.languages, job.details["records"]["posts"]
        )
        self.words = self.config.words or WORDS
        self.has_sides = bool(self.totals.sides or job.request.side_view)
        job.details |= {
            "posts": asdict(self.totals),
            "texts": self.counted.total,
            "languages": dict(self.counted.languages.most_common()),
        }

    def make(self) -> None:
        if self.job.request.side_view:
            sided = views.with_sides(self.posts, self.views, self.job.request.side_view)
            self.posts = self.store.put("posts", sided)
            self.corpus = replace(self.corpus, posts=self.posts)
        makers = {
            "posts": lambda: None,
            "vectors": lambda: self.corpus,
            "events": lambda: self.events,
            "views": lambda: self.views,
            "frames": self._frames,
            "keypoints": self._key_points,
            "perspectives": self._perspectives,
            "highlights": self._highlights,
            "news": self._news,
        }
        wanted = self.config.only or self._supported()
        for name, maker in makers.items():
            if name in wanted:
                maker()
        linked = self._count()
        if self.job.request.writer:
            self._write(linked, self.job.request.writer)

    def _supported(self) -> list[Part]:
        if self.totals.are_articles:
            listed: list[Part] = ["keypoints"] if self.config.key_points else []
            return ["events", "frames", "news", *listed]
        timed: list[Part] = ["highlights"] if self.totals.period else []
        return ["events", "views", "frames", "keypoints", "perspectives", *timed]

    def _reusable(self, part: Part, table: str) -> DataFrame | None:
        """The earlier run's table, where the posts are the same and the part was not asked for."""
        is_asked = self.config.only is None or part in self.config.only
        return self.job.stored(table) if self.job.has_same_posts and not is_asked else None

    @cached_property
    def corpus(self) -> Corpus:
        store, config = self.store, self.config
        is_english = config.language == "en" if config.language else self.counted.is_largely_english
        default = ENGLISH_ENCODER if is_english else MULTILINGUAL_ENCODER
        name = config.encoder or self.job.details.get("encoder", {}).get("name") or default
        encoder = choose_encoder(name, config.device, config.precision)
        self.job.details["encoder"] = asdict(encoder)
        analysed = self.texts.where(census.has_words() & F.col("language").isin(self.languages))
        with self.step("Embedding", "new texts") as step:
            stored = self.job.shared("vectors")
            missing = store.keep(vectors.missing(analysed, stored, encoder))
            step.count = count = self.job.details["embedded"] = missing.count()
            rounds = count // _VECTORS_PER_COMMIT + 1
            for turn in range(rounds if count or stored is None else 0):
                share = missing.where(F.pmod(F.xxhash64("vector_id"), F.lit(rounds)) == turn)
                store.append("vectors", vectors.embed(share, count // rounds, encoder))
            embedded = vectors.text_vectors(analysed, store.read("vectors"), encoder)
            items = store.keep(corpus.items(self.posts, embedded))
            return Corpus(
                self.posts,
                items,
                items.count(),
                encoder,
                self.totals.period,
                self.totals.are_articles,
            )

    @cached_property
    def assignments(self) -> DataFrame:
        if (stored := self._reusable("events", "assignments")) is not None:
            return stored
        whole, store = self.corpus, self.store
        with self.step("Finding events", "texts", whole.item_count):
            if self.config.represent == "5w1h":
                whole = frames.with_framed_vectors(whole)
                whole = replace(whole, items=store.keep(whole.items))
            chatter = vectors.embed_few(store.spark, small_talk(), whole.encoder).mean(axis=0)
            stories = events.find_stories(whole, chatter, self.config.clusterer, store.keep)
            found = events.assign(whole, stories, store.keep)
            if (
                earlier := self.job.remembered("assignments")
            ) is not None and not self._reclusters():
                found = continuity.continued(
                    store.keep(found), earlier, self.job.number, store.keep
                )
            merged = corrected.merged(found, "event_id", self.job.corrections)
            return store.put("assignments", merged)

    def _reclusters(self) -> bool:
        """Whether the user asks for events by another method than the earlier run's."""
        before = self.job.earlier.details["settings"] if self.job.earlier else {}
        now = self.job.details["settings"]
        methods = ("clusterer", "represent", "encoder", "language")
        return any(before.get(name) != now[name] for name in methods)

    @cached_property
    def members(self) -> DataFrame:
        return describe.members(self.posts, self.assignments)

    @cached_property
    def events(self) -> DataFrame:
        if (stored := self._reusable("events", "events")) is not None:
            return stored
        members = self.members
        with self.step("Describing events"):
            described = self.store.keep(describe.described(self.corpus, members, self.words))
            renamed = corrected.renamed(
                described,
                F.coalesce("subevent_id", "event_id"),
                "title",
                "title_post_id",
                self.job.corrections,
            )
            self.store.put("subevents", describe.subevents(renamed))
            return self.store.put("events", describe.events(renamed))

    @cached_property
    def views(self) -> DataFrame:
        if (stored := self._reusable("views", "views")) is not None:
            return stored
        whole = self.corpus
        with self.step("Labelling views", "posts", self.totals.posts):
            return self.store.put("views", views.views(whole, self.job.request.views))

    def _frames(self) -> None:
        found_events, store = self.events, self.store
        with self.step("Tagging who did what"):
            if self.config.only:
                tagged = store.keep(frames.tag_all(self.corpus))
            else:
                tagged = store.keep(frames.tag_for_cards(self.corpus, self.members, found_events))
            store.put("frames", frames.frames(self.posts, tagged))
            store.put("event_cards", frames.event_cards(self.members, tagged))

    def _key_points(self) -> None:
        given, per = self.job.request.key_points, self.config.key_points_per
        if per == "auto":
            # Sides are compared over a whole corpus, so that all their shares have one base.
            is_whole = (
                self.totals.groups
                or self.has_sides
                or given
                or not scopes.suits_events(self.events)
            )
            per = self.job.details.get("key_points_per") or ("group" if is_whole else "event")
        self.job.details["key_points_per"] = per
        scope = (self.events, self.assignments) if per == "event" else None
        whole, store = self.corpus, self.store
        earlier = self.job.remembered("key_point_quotes")
        with self.step("Matching key points"):
            tables = keypoints.key_point_tables(
                whole,
                store.keep,
                events=scope,
                given=given,
                earlier=earlier,
                corrections=self.job.corrections,
            )
            for name, table in tables.items():
                store.put(name, table)

    def _perspectives(self) -> None:
        if self.has_sides:
            posts = perspectives.by_side(self.posts)
        else:
            posts = perspectives.by_view(self.posts, self.views)
        whole = self.corpus
        with self.step("Summarising the sides"):
            quotes = self.store.put("quotes", perspectives.quotes(whole, posts, words=self.words))
            self._add_summaries(perspectives.summaries(quotes), F.col("method") == "news")

    def _highlights(self) -> None:
        if not self.totals.period:
            raise InputError("Highlights need the posts' times. Name their column with --time.")
        whole, aliases = self.corpus, self.job.request.aliases
        with self.step("Finding highlights"):
            found = highlights.highlights(
                whole, self.store.keep, words=self.words, aliases=aliases, peaks=self.config.peaks
            )
            self.store.put("highlights", found)

    def _news(self) -> None:
        stories = None
        if not self.totals.groups:
            stories, _ = self.assignments, self.events
        whole, config = self.corpus, self.config
        options = NewsOptions(config.words or NEWS_WORDS, config.aspects, config.arguments)
        with self.step("Balancing the news"):
            told = self.store.keep(news.told(whole, stories, options))
            self.store.put("aspects", news.aspects(told))
            self._add_summaries(news.summaries(told), F.col("method") != "news")

    def _add_summaries(self, rows: DataFrame, are_others: Column) -> None:
        """Perspectives and news share one table."""
        if (present := self.store.current("summaries")) is not None:
            rows = present.where(are_others).unionByName(rows, allowMissingColumns=True)
        self.store.put("summaries", rows)

    def _count(self) -> DataFrame:
        store, has_groups = self.store, bool(self.totals.groups)
        with self.step("Counting", "posts", self.totals.posts):
            links = evidence.links(self.posts, store.current)
            linked = store.put(
                "evidence", evidence.evidence(self.posts, links, has_groups=has_groups)
            )
            period, zone = self.totals.period, self.config.timezone
            store.put("tallies", evidence.tallies(linked, period, zone, has_sides=self.has_sides))
            store.put("samples", evidence.samples(linked))
            return linked

    def _write(self, linked: DataFrame, spec: WriterSpec) -> None:
        """The last stage: a model words the largest events and the key points."""
        written = []
        if (found := self.store.current("events")) is not None:
            titles = found.where(F.col("rank") <= _WRITTEN_EVENTS)
            asked = titles.selectExpr("event_id as statement_id", "title as quote")
            written.append(writer.write(asked, linked, self.posts, TITLE, spec))
        if (found := self.store.current("key_points")) is not None:
            asked = found.selectExpr("key_point_id as statement_id", "text as quote")
            written.append(writer.write(asked, linked, self.posts, KEY_POINT, spec))
        if written:
            with self.step("Writing sentences"):
                self.store.put(
                    "written", reduce(lambda one, other: one.unionByName(other), written)
                )
