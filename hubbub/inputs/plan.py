"""Deciding on the driver, without Spark, how each input will be read."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import pyarrow as pa

from hubbub.config import Config
from hubbub.errors import InputError
from hubbub.inputs.cells import Cells
from hubbub.inputs.columns import (
    OPTIONS,
    Columns,
    check_options,
    choose_columns,
    find_name,
    no_text_column,
)
from hubbub.inputs.files import extension, find_files
from hubbub.inputs.formats import no_rows, read_cells, recognise
from hubbub.inputs.records import role_values, to_records
from hubbub.inputs.source import EmptyError, NoPostsError, Source
from hubbub.inputs.times import DateOrder, ambiguous_date, find_date_order, refuse_ambiguous
from hubbub.inputs.wording import harmless, listed

_TABLE = "table:"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """One file, sheet or table, and the roles of its columns."""

    source: Source
    columns: Columns

    def read(self, zone: str) -> Iterator[pa.RecordBatch]:
        """The records, in `records.SCHEMA`. Only Spark can read a catalog's table."""
        return to_records(self.source.name, read_cells(self.source), self.columns, zone)


def plan_inputs(paths: Sequence[str], config: Config) -> list[Plan]:
    """Plan every file that `paths` mean. What is left out is logged as a warning."""
    plans, notes = survey(paths, config)
    for note in notes:
        _log.warning("%s", note)
    return plans


def survey(paths: Sequence[str], config: Config) -> tuple[list[Plan], list[str]]:
    """The plans, and notes on what the user might expect to be read and is not."""
    if not paths:
        raise InputError("There is no input. Name a file, a folder or a table.")
    names = list(dict.fromkeys(map(str, paths)))
    tables = [_plan_table(name) for name in names if name.startswith(_TABLE)]
    patterns = [name for name in names if not name.startswith(_TABLE)]
    if not patterns:
        return tables, []
    plans, left_out = _plan_files(patterns, config)
    notes = [f"Left out, as holding no posts: {listed(left_out, 3)}."] if left_out else []
    if not tables:
        _check_options(plans, config)
    return tables + _settle_date_orders(plans), notes + _unapplied_options(plans, config)


def _plan_table(name: str) -> Plan:
    return Plan(Source(name, name.removeprefix(_TABLE), "table"), Columns({}, ()))


def _plan_files(patterns: list[str], config: Config) -> tuple[list[Plan], list[str]]:
    """The plans, and the names of the files and sheets that are left out."""
    found: dict[Path, tuple[Path, Path | None]] = {}
    for path, folder in chain.from_iterable(map(find_files, patterns)):
        found.setdefault(path.resolve(), (path, folder))
    if not found:
        raise InputError(f"{patterns[0]} holds no files. Name a file of posts, or their folder.")
    plans: list[Plan] = []
    left_out: list[str] = []
    failures: list[tuple[Path, Path | None, NoPostsError]] = []
    for path, folder in found.values():
        try:
            sources = recognise(path, folder, config)
            chosen = _plan_sheets(sources, config)
        except NoPostsError as error:
            failures.append((path, folder, error))
        else:
            plans += chosen
            used = [plan.source for plan in chosen]
            left_out += [f"{path.name}[{one.sheet}]" for one in sources if one not in used]

    # A folder may hold other things beside its posts, but only an X archive does so in the same
    # kind of file. Elsewhere, that file is more likely posts under unknown names.
    kinds = {extension(plan.source.path) for plan in plans} - {".js"}
    for path, folder, failure in failures:
        is_aside = folder is not None and extension(path) not in kinds
        if not plans or not (is_aside or isinstance(failure, EmptyError)):
            raise failure
    return plans, left_out + [path.name for path, _, _ in failures]


def _plan_sheets(sources: list[Source], config: Config) -> list[Plan]:
    """Of one file's sources, those that name a text column; or else those like the widest."""
    plans, failures = [], []
    for source in sources:
        try:
            plans.append(_plan_source(source, config))
        except NoPostsError as error:
            failures.append(error)
    if not plans:
        raise failures[0]
    widest = max((plan.columns.names for plan in plans), key=len)
    named = [plan for plan in plans if not plan.columns.is_guessed]
    return named or [plan for plan in plans if plan.columns.names == widest]


def _plan_source(source: Source, config: Config) -> Plan:
    sample = _sample(source)
    named = source.header is None or bool(source.header.cells)
    columns = choose_columns(source.name, sample, config, named=named)
    if columns.is_guessed and extension(source.path) == ".json" and sample.size == 1:
        # One object with a sentence in it is more often a description than a post.
        raise no_text_column(source.name, sample.names)
    order = config.date_order or _date_order(source, columns, sample)
    return Plan(source, replace(columns, date_order=order))


def _sample(source: Source) -> Cells:
    sample = next(read_cells(source), None)
    if sample is None:
        raise no_rows(source.name)
    if not sample.size:
        reason, raw = sample.rejects[0]
        raise NoPostsError(
            f"No record at the start of {source.name} can be read. The first is "
            f"{reason.replace('_', ' ')}: {harmless(raw, 120)} "
            "Check the file's quotes, separators and --encoding."
        )
    return sample


def _times(source: Source, columns: Columns) -> Iterator[pa.Array]:
    return (role_values(cells, columns, "time") for cells in read_cells(source))


def _date_order(source: Source, columns: Columns, sample: Cells) -> DateOrder | None:
    """Read on past the sample only while its dates allow both orders."""
    times = role_values(sample, columns, "time")
    return find_date_order(_times(source, columns) if ambiguous_date(times) else [times])


def _settle_date_orders(plans: list[Plan]) -> list[Plan]:
    """A file that cannot tell takes the order of the files with the same columns, if they agree."""
    orders: dict[tuple[str, ...], set[DateOrder]] = {}
    for plan in plans:
        if plan.columns.date_order:
            orders.setdefault(plan.columns.names, set()).add(plan.columns.date_order)
    settled = []
    for plan in plans:
        known = orders.get(plan.columns.names, set())
        if plan.columns.date_order is None and len(known) == 1:
            plan = replace(plan, columns=replace(plan.columns, date_order=min(known)))
        settled.append(plan)
    for plan in settled:
        if plan.columns.date_order is None and _has(plan, "time"):
            refuse_ambiguous(plan.source.name, next(_times(plan.source, plan.columns)))
    return settled


def _has(plan: Plan, role: str) -> bool:
    return not set(plan.columns.roles.get(role, ())).isdisjoint(plan.columns.names)


def _check_options(plans: list[Plan], config: Config) -> None:
    """A column that an option names must be in some file."""
    names = dict.fromkeys(name for plan in plans for name in plan.columns.names)
    check_options(plans[0].source.name if len(plans) == 1 else "The input", names, config)


def _unapplied_options(plans: list[Plan], config: Config) -> list[str]:
    notes = []
    for option in OPTIONS:
        if (wanted := getattr(config, option)) is not None:
            without = [p.source.name for p in plans if not find_name(wanted, p.columns.names)]
            if without:
                notes.append(
                    f"--{option} does not apply to {listed(without, 3)}: no column {wanted}."
                )
    return notes
