"""Sharing the reading among tasks, by the size of the files alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from hubbub.inputs.columnar import open_parquet
from hubbub.inputs.limits import MAX_LINE_CHARS
from hubbub.inputs.plan import Plan
from hubbub.inputs.source import Source

# About a second of parsing, against the 0.05 s that a task costs.
TASK_BYTES = 32 << 20


def share_out(plans: Sequence[Plan], task_bytes: int = TASK_BYTES) -> list[list[Plan]]:
    """Split large JSON Lines and Parquet files, and gather small files."""
    tasks: list[list[Plan]] = []
    room = 0
    for plan in plans:
        for span, size in _spans(plan.source, task_bytes):
            if size > room or not tasks:
                tasks.append([])
                room = task_bytes
            tasks[-1].append(replace(plan, source=replace(plan.source, span=span)))
            room -= size
    return tasks


def _spans(source: Source, task_bytes: int) -> Iterator[tuple[tuple[int, int] | None, int]]:
    size = task_bytes if source.format == "delta" else Path(source.path).stat().st_size
    if source.format == "parquet":
        with open_parquet(source) as file:
            for group in range(file.num_row_groups):
                yield (group, group + 1), file.metadata.row_group(group).total_byte_size
    elif source.format == "jsonl" and source.encoding in ("utf-8", "utf-8-sig"):
        for start, end in pairwise([0, *_line_starts(source, size, task_bytes), size]):
            # One span is the whole file, which may be compressed.
            yield (start, end) if end - start < size else None, end - start
    else:
        yield None, size


def _line_starts(source: Source, size: int, step: int) -> Iterator[int]:
    """Offsets about `step` apart at which a line starts; none if the file is compressed."""
    with Path(source.path).open("rb") as file:
        if not file.read(100).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            return
        while file.seek(step, 1) < size:
            if file.readline(MAX_LINE_CHARS).endswith(b"\n") and file.tell() < size:
                yield file.tell()
