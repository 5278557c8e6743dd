"""From the input, and what the folder holds, to the tables `posts`, `rejects` and `texts`."""

from dataclasses import asdict, dataclass

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hubbub.errors import InputError
from hubbub.pipeline.job import Job
from hubbub.spark.readers import read_inputs
from hubbub.spark.small import sized_for
from hubbub.spark.udfs import task_count
from hubbub.stages import census, forget, posts, texts
from hubbub.stages.census import PostCounts, RecordCounts, TextCounts
from hubbub.stages.forget import Erasure
from hubbub.text.language import kept_languages


@dataclass(frozen=True)
class Intake:
    """`languages` are those that are analysed."""

    posts: DataFrame
    texts: DataFrame
    counted: TextCounts
    languages: list[str]
    totals: PostCounts

    @property
    def analysed(self) -> DataFrame:
        return self.texts.where(census.has_words() & F.col("language").isin(self.languages))


def take_in(job: Job, erasure: Erasure | None) -> Intake:
    job.is_forgetting = erasure is not None
    all_posts, all_texts = _posts_and_texts(job, erasure)
    counted = census.count_texts(all_texts)
    spoken = dict(counted.languages.most_common())
    languages = kept_languages(list(spoken), job.config.language)
    totals = census.count_posts(all_posts, all_texts, languages, job.details["records"]["posts"])
    job.details |= {
        "posts": asdict(totals),
        "texts": counted.total,
        "languages": spoken,
    }
    return Intake(all_posts, all_texts, counted, languages, totals)


def _posts_and_texts(job: Job, erasure: Erasure | None) -> tuple[DataFrame, DataFrame]:
    store = job.store
    with job.step("Reading and cleaning", "rows") as step:
        new, counted = _read_new(job)
        step.count = counted.rows
        held = job.details["records"]["posts"] if job.earlier else 0
        job.scope.enter_context(sized_for(store, held + counted.rows))
        if job.earlier and new is None and not erasure:
            job.keep_earlier_tables()
            versions = job.earlier.versions
            return store.read("posts", versions["posts"]), store.read("texts", versions["texts"])
        settled = _settled_texts(job, new)
        cleaned, counted = _with_stored(job, new, settled, counted, erasure)
        job.details["records"] = asdict(counted)
        job.details["appended_to"] = job.earlier.number if job.earlier and not erasure else None

    with job.step("Folding copies", "posts", counted.posts):
        keys = store.keep(texts.distinct_keys(cleaned, task_count(cleaned, counted.posts, 100_000)))
        all_texts = texts.texts(keys)
        tables = {
            "rejects": posts.rejects(cleaned),
            "texts": all_texts if settled is None else all_texts.unionByName(settled),
            "posts": posts.posts(cleaned, texts.copies(keys)),
        }
        _, all_texts, all_posts = job.put_all(tables)
        if erasure and (vectors := job.shared("vectors")) is not None:
            store.replace("vectors", vectors.join(all_texts, "vector_id", "left_semi"))
        return all_posts, all_texts


def _settled_texts(job: Job, new: DataFrame | None) -> DataFrame | None:
    """The stored texts that need no cleaning again. A table without `block` cannot tell."""
    stored = job.stored("texts")
    if stored is None or new is None or "block" not in stored.columns:
        return None
    return job.store.keep(texts.untouched(stored, new))


def _read_new(job: Job) -> tuple[DataFrame | None, RecordCounts]:
    """The cleaned records of the files that the folder does not hold yet."""
    inputs = job.request.inputs
    known: list[str] = job.details["records"]["batches"] if job.earlier else []
    if not isinstance(inputs, DataFrame) and not inputs:
        return None, RecordCounts(batches=known)
    records = read_inputs(job.store.spark, inputs, job.request.reading)
    cleaned = job.store.keep(texts.clean(posts.identify(records)))
    counted = census.count_records(cleaned, known)
    census.refuse_broken(cleaned, counted)
    if not counted.posts and not job.earlier:
        raise _no_posts(counted, None)
    if set(counted.held) == set(counted.files):
        return None, counted
    return cleaned.where(~F.col("file").isin(counted.held)) if counted.held else cleaned, counted


def _with_stored(
    job: Job,
    new: DataFrame | None,
    settled: DataFrame | None,
    counted: RecordCounts,
    erasure: Erasure | None,
) -> tuple[DataFrame, RecordCounts]:
    """The new records and those that the run appends to, less what is forgotten."""
    cleaned, forgotten, marks = new, job.shared("forgotten"), None
    old_posts, old_rejects = job.stored("posts"), job.stored("rejects")
    if old_posts is not None and old_rejects is not None:
        old = texts.clean_again(posts.as_records(old_posts, old_rejects), settled)
        old = job.store.keep(old) if erasure else old
        cleaned = posts.appended(old, new, job.number)
        if erasure:
            marks = job.store.keep(forget.marks(old, old_posts, erasure))
            forgotten = marks if forgotten is None else forgotten.union(marks)
    assert cleaned is not None
    if forgotten is not None:
        cleaned = forget.without(cleaned, forgotten, erasure)
    if cleaned is not new:
        cleaned = job.store.keep(cleaned)
        counted = census.count_records(cleaned, counted.batches)
    if not counted.posts:
        raise _no_posts(counted, erasure)
    if marks is not None:
        job.store.append("forgotten", marks)
    return cleaned, counted


def _no_posts(counted: RecordCounts, erasure: Erasure | None) -> InputError:
    if erasure:
        return InputError("No post would be left. Delete the whole folder instead.")
    why = ", ".join(f"{count:,} {reason}" for reason, count in counted.rejects.items())
    return InputError(
        f"The input holds no posts{f' (rejected: {why})' if why else ''}. "
        "Check the file, or name its text column with --text."
    )
