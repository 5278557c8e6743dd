"""What `hubbub inspect` prints: how each input would be read, from its first records."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from hubbub.config import Config
from hubbub.inputs.delimited import ONE_COLUMN
from hubbub.inputs.formats import read_cells
from hubbub.inputs.plan import Plan, survey
from hubbub.inputs.records import to_records
from hubbub.inputs.source import Source
from hubbub.inputs.wording import harmless, listed

_FORMATS = {
    "csv": "CSV",
    "excel": "workbook",
    "json": "JSON",
    "jsonl": "JSON Lines",
    "parquet": "Parquet",
    "delta": "Delta table",
    "table": "catalog table, whose columns are found when Spark runs",
    "lines": "text, one post a line",
    "article": "text, one article a file",
}
_EXAMPLES = 3


def describe(paths: Sequence[str], config: Config) -> str:
    """One section for each kind of input: files that are read alike share theirs."""
    plans, notes = survey(paths, config)
    kinds: dict[tuple[str, ...], list[Plan]] = {}
    for plan in plans:
        kinds.setdefault((_format(plan.source), *_roles(plan)), []).append(plan)
    sections = ["\n".join(_section(alike, config)) for alike in kinds.values()]
    return "\n\n".join(sections + notes)


def _section(alike: list[Plan], config: Config) -> Iterator[str]:
    plan = alike[0]
    others = f" and {len(alike) - 1:,} more like it" if len(alike) > 1 else ""
    yield plan.source.name + others
    yield _line("format", _format(plan.source))
    if plan.source.format == "table":
        return
    yield from _roles(plan)
    first = islice(read_cells(plan.source), 1)
    batches = to_records(plan.source.name, first, plan.columns, config.timezone)
    records = [record for batch in batches for record in batch.to_pylist()]
    posts = [record for record in records if record["reason"] is None]
    counts = Counter({"posts": len(posts)})
    counts.update(f"rejected as {record['reason']}" for record in records if record["reason"])
    counts.update("with an unreadable time" for post in posts if post["bad_time"])
    tally = ", ".join(f"{count:,} {what}" for what, count in counts.items())
    yield _line("sample", f"{len(records):,} read: {tally}")
    for post in posts[:_EXAMPLES]:
        yield _line("example", _example(post, config.timezone))


def _format(source: Source) -> str:
    facts = [_FORMATS[source.format]]
    if source.encoding:
        facts.append(source.encoding)
    if source.dialect and source.dialect.separator != ONE_COLUMN:
        facts.append(f"separated by {source.dialect.separator!r}")
    if source.header:
        if not source.header.cells:
            facts.append("no header")
        if titles := source.header.skip - bool(source.header.cells):
            facts.append(f"title rows skipped: {titles}")
    return ", ".join(facts)


def _roles(plan: Plan) -> Iterator[str]:
    columns = plan.columns
    if columns.export:
        yield _line("export", columns.export.name)
    unused = dict.fromkeys(columns.names)
    for role, names in columns.roles.items():
        if present := [name for name in names if name in columns.names]:
            order = f" ({columns.date_order})" if role == "time" and columns.date_order else ""
            yield _line(role, listed(present) + order)
            unused = {name: None for name in unused if name not in present}
    if unused and not columns.export:
        yield _line("other", listed(unused))


def _example(post: dict[str, Any], zone: str) -> str:
    time = (
        post["created_at"] and f"{post['created_at'].astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M %Z}"
    )
    return harmless(" | ".join(filter(None, (time, post["author"], post["text"]))), 120)


def _line(label: str, value: str) -> str:
    return f"  {label.replace('_', ' '):<16}{value}"
