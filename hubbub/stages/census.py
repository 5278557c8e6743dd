"""Accounts for the input: every record is a post or a reject, and every post analysed or not."""

from collections import Counter
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from hubbub.errors import InputError
from hubbub.inputs.wording import harmless
from hubbub.text.language import UNKNOWN

_MOST_BROKEN = 0.2


@dataclass(frozen=True)
class RecordCounts:
    files: dict[str, int]
    posts: int
    rejects: dict[str, int]
    bad_times: int

    @property
    def rows(self) -> int:
        return self.posts + sum(self.rejects.values())


def count_records(records: DataFrame) -> RecordCounts:
    """Count what was read, and refuse input that is empty or largely broken."""
    found = records.groupBy("file", "reason").agg(
        F.count("*").alias("rows"), F.count_if("bad_time").alias("bad_times")
    )
    rows = sorted(found.collect(), key=lambda row: (row.file, row.reason or ""))
    files: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for row in rows:
        files[row.file] += row.rows
        reasons[row.reason or "post"] += row.rows
    total, posts = reasons.total(), reasons.pop("post", 0)
    if reasons["broken"] > _MOST_BROKEN * total:
        file, raw = records.where("reason = 'broken'").select("file", "raw").first() or ("", "")
        raise InputError(
            f"{reasons['broken']:,} of {total:,} records are broken, such as this one in "
            f"{harmless(file)}: {harmless(raw[:120])}. Check its quotes and separators, "
            "or export it again."
        )
    if not posts:
        why = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        raise InputError(
            f"The input holds no posts{f' (rejected: {why})' if why else ''}. "
            "Check the file, or name its text column with --text."
        )
    bad_times = sum(row.bad_times for row in rows if row.reason is None)
    return RecordCounts(dict(files), posts, dict(reasons), bad_times)


@dataclass(frozen=True)
class TextCounts:
    """The distinct texts that have words, by language."""

    languages: Counter[str]
    total: int
    mean_length: float

    @property
    def is_largely_english(self) -> bool:
        known = self.languages.total() - self.languages[UNKNOWN]
        return self.languages["en"] >= 0.6 * known

    def kept_languages(self, wanted: str | None) -> list[str]:
        """A text too short to tell is taken to be in the corpus's commonest language."""
        if wanted is None:
            return list(self.languages)
        known = [code for code, _ in self.languages.most_common() if code != UNKNOWN]
        if wanted not in known:
            raise InputError(
                f"No post is in the language {wanted}. The commonest are: "
                f"{', '.join(known[:5]) or 'none that can be told'}. Name one with --language."
            )
        return [wanted, UNKNOWN] if wanted == known[0] else [wanted]


def count_texts(texts: DataFrame) -> TextCounts:
    language = F.when(has_words(), F.col("language")).alias("language")
    rows = texts.groupBy(language).agg(F.count("*"), F.sum(F.length("clean"))).collect()
    languages = Counter(dict(sorted((code, count) for code, count, _ in rows if code)))
    length = sum(row[2] for row in rows) / max(1, languages.total())
    return TextCounts(languages, sum(row[1] for row in rows), length)


def has_words() -> Column:
    return F.col("vector_id").isNotNull()


@dataclass(frozen=True)
class Period:
    """In epoch seconds. The usual times leave out the earliest and latest few, often false."""

    first: int
    last: int
    usual_first: int
    usual_last: int


@dataclass(frozen=True)
class PostCounts:
    posts: int
    without_words: int
    other_language: int
    without_time: int
    groups: int
    sides: int
    period: Period | None


def count_posts(posts: DataFrame, texts: DataFrame, languages: list[str]) -> PostCounts:
    # By the minute, the exact percentile's table stays small; an approximate one varies with order.
    second = F.unix_seconds("created_at")
    usual = F.percentile(F.floor(second / 60) * 60, [0.002, 0.998])
    *counts, first, last, ends = (
        posts.join(texts.select("text_id", "language", "vector_id"), "text_id", "inner")
        .agg(
            F.count("*"),
            F.count_if(~has_words()),
            F.count_if(has_words() & ~F.col("language").isin(languages)),
            F.count_if(second.isNull()),
            F.size(F.collect_set("group")),
            F.size(F.collect_set("side")),
            F.min(second),
            F.max(second),
            usual,
        )
        .collect()[0]
    )
    period = None if first is None else Period(first, last, int(ends[0]), int(ends[1]) + 59)
    return PostCounts(*counts, period=period)  # type: ignore[misc]
