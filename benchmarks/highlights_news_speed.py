"""What highlights add to a run on a match, and how long a run on 1,000 articles takes."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from pyspark.sql import functions as F

import hubbub
from hubbub.models.encoder import choose_encoder
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.stages import highlights, news
from hubbub.stages.corpus import Corpus
from hubbub.summarize.news import NewsOptions


def cpu_seconds() -> float:
    """Of this process, the JVM and its workers."""
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [own, *own.children(recursive=True)])


@contextmanager
def timed(name: str) -> Iterator[None]:
    start, used = time.perf_counter(), cpu_seconds()
    yield
    wall, cpu = time.perf_counter() - start, cpu_seconds() - used
    print(f"{name}: {wall:.1f} s, {cpu:.1f} s of CPU", flush=True)


def main(data: Path, part: str, folder: Path) -> None:
    """Runs as far as events, Spark's start included, and then the one stage on its tables."""
    if part == "highlights":
        inputs, options = data / "football-2015/chears_*.csv", {"time": "created_at"}
    else:
        inputs, options = data / "cnndm-sample", {"text": "article"}
    with timed("A run as far as events"):
        run = hubbub.run([str(inputs)], folder / "out", only="events", quiet=True, **options)

    def keep(frame):
        path = tempfile.mkdtemp(dir=folder)
        frame.write.mode("overwrite").parquet(path)
        return frame.sparkSession.read.schema(frame.schema).parquet(path)

    items = keep(run.posts.select("group", "text_id").distinct().join(run.texts, "text_id"))
    spec = choose_encoder(ENGLISH_ENCODER, "auto", "auto")
    corpus = Corpus(keep(run.posts), items, items.count(), spec, None)
    if part == "highlights":
        with timed("Highlights"):
            tables = [keep(highlights.highlights(corpus, keep, words=60))]
    else:
        # Few of these articles share a story. At worst all do, and every one is read in depth.
        story = F.pmod(F.xxhash64("post_id"), F.lit(250)).cast("string").alias("event_id")
        stories = {"events": run.assignments, "250 stories": run.posts.select("post_id", story)}
        tables = []
        for name, assignments in stories.items():
            kept = keep(assignments)
            with timed(f"News of {name}"):
                told = keep(news.told(corpus, kept, NewsOptions()))
                tables += [keep(news.summaries(told)), keep(news.aspects(told))]
    print(f"{corpus.posts.count()} posts; rows written:", *(table.count() for table in tables))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("highlights", "news"))
    parser.add_argument("--data", type=Path, required=True)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(given.data, given.part, Path(scratch))
