"""One run: reads the input, applies the stages, and commits the tables and the brief."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hubbub.cluster.classic import check_installed
from hubbub.cluster.space import small_talk
from hubbub.config import Config
from hubbub.errors import InputError
from hubbub.folder import Folder
from hubbub.inputs.plan import Plan, plan_inputs
from hubbub.models.encoder import EncoderSpec, choose_encoder
from hubbub.models.hub import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from hubbub.progress import Reporter
from hubbub.result import Result
from hubbub.spark.readers import read_inputs
from hubbub.spark.session import get_session, share_done
from hubbub.spark.store import Store, writing_to
from hubbub.spark.udfs import task_count
from hubbub.stages import census, corpus, describe, events, posts, texts, vectors
from hubbub.stages.corpus import Corpus

# Vectors are committed this many at a time, so a killed run loses some minutes at most.
_VECTORS_PER_COMMIT = 250_000


def run(source: DataFrame | Sequence[str], out: str | Path, config: Config) -> Result:
    """All that can be checked without Spark is checked before it starts."""
    folder, reporter = Folder(out), Reporter(quiet=config.quiet)
    folder.check_writable()
    check_installed(config.clusterer)
    inputs = source if isinstance(source, DataFrame) else plan_inputs(source, config)
    if config.encoder or config.device != "auto" or config.precision != "auto":
        choose_encoder(config.encoder or ENGLISH_ENCODER, config.device, config.precision)
    with folder.claim(), _users_errors():
        with reporter.step("Starting Spark"):
            spark = (
                inputs.sparkSession if isinstance(inputs, DataFrame) else get_session(config.master)
            )
        reporter.share_done = lambda: share_done(spark)
        with writing_to(spark, folder) as store:
            _Run(store, config, reporter).make_tables(inputs)
        return Result(spark, folder)


@contextmanager
def _users_errors() -> Iterator[None]:
    """Bad input that shows only inside a task is the user's error too, not Spark's."""
    from py4j.protocol import Py4JJavaError

    try:
        yield
    except (PySparkException, Py4JJavaError, OSError) as error:
        if found := re.search(r"^[\w.]*InputError: (.+)$", str(error), re.MULTILINE):
            raise InputError(found[1]) from None
        if "No space left on device" in str(error):
            raise InputError(
                "The disk is full. Free some space and run again: the last finished run is whole."
            ) from None
        raise


class _Run:
    def __init__(self, store: Store, config: Config, reporter: Reporter) -> None:
        self.store, self.config, self.step = store, config, reporter.step
        self.details: dict[str, Any] = {"settings": config.model_dump(exclude={"master", "quiet"})}

    def make_tables(self, inputs: DataFrame | list[Plan]) -> None:
        all_posts, all_texts = self._read(inputs)
        counted = census.count_texts(all_texts)
        languages = counted.kept_languages(self.config.language)
        totals = census.count_posts(all_posts, all_texts, languages)
        self.details |= {"posts": asdict(totals), "texts": counted.total}
        self.details["languages"] = dict(counted.languages.most_common())

        is_english = (
            self.config.language == "en" if self.config.language else counted.is_largely_english
        )
        name = self.config.encoder or (ENGLISH_ENCODER if is_english else MULTILINGUAL_ENCODER)
        encoder = choose_encoder(name, self.config.device, self.config.precision)
        self.details["encoder"] = asdict(encoder)
        analysed = all_texts.where(census.has_words() & F.col("language").isin(languages))
        whole = self._embed(all_posts, analysed, encoder, totals.period)
        self._find_events(whole)
        with self.step("Writing the brief"):
            self.store.commit(self.details, shared=("vectors",))

    def _read(self, inputs: DataFrame | list[Plan]) -> tuple[DataFrame, DataFrame]:
        store = self.store
        with self.step("Reading and cleaning", "rows") as step:
            records = read_inputs(store.spark, inputs, self.config)
            cleaned = store.keep(texts.clean(posts.identify(records)))
            counted = census.count_records(cleaned)
            self.details["records"] = asdict(counted)
            step.count = counted.rows
        with self.step("Folding copies", "posts", counted.posts):
            keys = store.keep(
                texts.distinct_keys(cleaned, task_count(cleaned, counted.posts, 100_000))
            )
            store.put("rejects", posts.rejects(cleaned))
            return (
                store.put("posts", posts.posts(cleaned, texts.copies(keys))),
                store.put("texts", texts.texts(keys)),
            )

    def _embed(
        self,
        all_posts: DataFrame,
        analysed: DataFrame,
        encoder: EncoderSpec,
        period: census.Period | None,
    ) -> Corpus:
        store = self.store
        with self.step("Embedding", "new texts") as step:
            stored = store.read("vectors") if store.folder.has_table("vectors") else None
            missing = store.keep(vectors.missing(analysed, stored, encoder))
            step.count = count = self.details["embedded"] = missing.count()
            rounds = count // _VECTORS_PER_COMMIT + 1
            for turn in range(rounds if count or stored is None else 0):
                share = missing.where(F.pmod(F.xxhash64("vector_id"), F.lit(rounds)) == turn)
                store.append("vectors", vectors.embed(share, count // rounds, encoder))
            embedded = vectors.text_vectors(analysed, store.read("vectors"), encoder)
            items = store.keep(corpus.items(all_posts, embedded))
            return Corpus(all_posts, items, items.count(), encoder, period)

    def _find_events(self, whole: Corpus) -> None:
        store = self.store
        with self.step("Finding events", "texts", whole.item_count):
            chatter = vectors.embed_few(store.spark, small_talk(), whole.encoder).mean(axis=0)
            stories = events.find_stories(whole, chatter, self.config.clusterer, store.keep)
            assignments = store.put("assignments", events.assign(whole, stories, store.keep))
        with self.step("Describing events"):
            members = describe.members(whole.posts, assignments)
            described = store.keep(describe.described(whole, members, self.config.words))
            store.put("events", describe.events(described))
            store.put("subevents", describe.subevents(described))
