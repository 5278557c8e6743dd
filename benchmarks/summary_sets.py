"""Reads the public summary sets into cases for `hubbub.evaluate.summaries`."""

import json
from collections.abc import Iterator
from pathlib import Path

from hubbub.evaluate.summaries import Case, as_quoted


def _lines(path: Path) -> list[str]:
    text = path.read_text(encoding="utf-8", errors="replace")
    return [line for line in text.split("\n") if line.strip()]


def _extract(path: Path) -> str:
    return " ".join(map(as_quoted, _lines(path)))


def dutta(data: Path) -> Iterator[Case]:
    folder = data / "disaster-summ-dutta"
    for event in ("hagupit", "hblast", "uflood"):
        references = sorted(folder.glob(f"gold*/*/*-{event}-summary.txt"))
        posts = _lines(folder / f"input_datasets/{event}_input_data.txt")
        yield Case(posts, [_extract(path) for path in references])


def opinosis(data: Path) -> Iterator[Case]:
    for topic in map(json.loads, _lines(data / "opinosis/opinosis.jsonl")):
        yield Case(topic["text"].splitlines(), list(dict.fromkeys(topic["summaries"])))


def neus(data: Path, split: str = "val") -> Iterator[Case]:
    """Three outlets' leads and AllSides' summary, without the headlines."""
    sources, targets = (_lines(data / f"neus/{split}.{end}") for end in ("source", "target"))
    for source, target in zip(sources, targets, strict=True):
        *leads, reference = (
            part.partition("ARTICLE=>")[2].strip() for part in [*source.split("[SEP]"), target]
        )
        yield Case(leads, [reference], are_articles=True)


def fairsumm(data: Path) -> Iterator[Case]:
    for folder in sorted((data / "fairsumm").iterdir()):
        rows = [line.split("<||>") for line in _lines(folder / "input.txt")]
        references = [_extract(path) for path in sorted(folder.glob("Test_Summaries/*"))]
        yield Case([row[2] for row in rows], references, sides=[row[1] for row in rows])
