"""Accounts for the input: every record is a post or a reject, and every post analysed or not."""

from collections import Counter
from dataclasses import dataclass, field

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from hubbub.errors import InputError
from hubbub.inputs.wording import harmless
from hubbub.period import DAY, Period
from hubbub.text.language import UNKNOWN

_MOST_BROKEN = 0.2
# About 100 words: a lead and a few paragraphs, and twice the longest post on most networks.
_ARTICLE_CHARACTERS = 600


@dataclass(frozen=True)
class RecordCounts:
    """`batches` are checksums of the files read so far. `held` names those read before."""

    files: dict[str, int] = field(default_factory=dict)
    posts: int = 0
    rejects: dict[str, int] = field(default_factory=dict)
    bad_times: int = 0
    batches: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.posts + sum(self.rejects.values())


def count_records(records: DataFrame, known_batches: list[str]) -> RecordCounts:
    checksum = F.sum(F.col("checksum").cast("decimal(38)"))  # The same in any order of rows.
    found = records.groupBy("file", "reason").agg(F.count("*"), F.count_if("bad_time"), checksum)
    files, reasons, checksums, bad_times = Counter[str](), Counter[str](), Counter[str](), 0
    for file, reason, rows, bad, total in sorted(found.collect(), key=str):
        files[file] += rows
        reasons[reason or "post"] += rows
        checksums[file] += int(total or 0)
        bad_times += 0 if reason else bad
    batches = {file: f"{total % 2**64:x}" for file, total in checksums.items() if total}
    held = [file for file, batch in batches.items() if batch in known_batches]
    posts, all_batches = reasons.pop("post", 0), sorted({*known_batches, *batches.values()})
    return RecordCounts(dict(files), posts, dict(reasons), bad_times, all_batches, held)


def refuse_broken(records: DataFrame, counted: RecordCounts) -> None:
    broken = counted.rejects.get("broken", 0)
    if broken > _MOST_BROKEN * counted.rows:
        file, raw = records.where("reason = 'broken'").select("file", "raw").limit(1).collect()[0]
        raise InputError(
            f"{broken:,} of {counted.rows:,} records are broken, such as this one in "
            f"{harmless(file)}: {harmless(raw, 120)}. Check its quotes and separators, "
            "or export it again."
        )


@dataclass(frozen=True)
class TextCounts:
    """The distinct texts that have words, by language."""

    languages: Counter[str]
    total: int

    @property
    def is_largely_english(self) -> bool:
        known = self.languages.total() - self.languages[UNKNOWN]
        return self.languages["en"] >= 0.6 * known


def count_texts(texts: DataFrame) -> TextCounts:
    language = F.when(has_words(), F.col("language")).alias("language")
    rows = texts.groupBy(language).count().collect()
    languages = Counter(dict(sorted((code, count) for code, count in rows if code)))
    return TextCounts(languages, sum(row[1] for row in rows))


def has_words() -> Column:
    return F.col("vector_id").isNotNull()


@dataclass(frozen=True)
class PostCounts:
    posts: int
    without_words: int
    other_language: int
    without_time: int
    groups: int
    sides: int
    are_articles: bool
    period: Period | None


def count_posts(posts: DataFrame, texts: DataFrame, languages: list[str], count: int) -> PostCounts:
    # By the minute, the exact percentile's table stays small; an approximate one varies with order.
    second = F.unix_seconds("created_at")
    few = min(0.25, max(0.005, 2 / count))
    usual = F.percentile(F.floor(second / 60) * 60, [few, 1 - few])
    *counts, first, last, ends, days = (
        posts.join(texts.select("text_id", "language", "vector_id"), "text_id", "inner")
        .agg(
            F.count("*"),
            F.count_if(~has_words()),
            F.count_if(has_words() & ~F.col("language").isin(languages)),
            F.count_if(second.isNull()),
            F.size(F.collect_set("group")),
            F.size(F.collect_set("side")),
            2 * F.count_if(F.length("text") >= _ARTICLE_CHARACTERS) > F.count("*"),
            F.min(second),
            F.max(second),
            usual,
            F.collect_set(F.floor(second / DAY)),
        )
        .collect()[0]
    )
    period = (
        None if first is None else Period.of(first, last, (int(ends[0]), int(ends[1]) + 59), days)
    )
    return PostCounts(*counts, period=period)  # type: ignore[misc]
