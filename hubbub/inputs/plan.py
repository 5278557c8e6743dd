"""Deciding on the driver, without Spark, how each input will be read."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from hubbub.config import Config
from hubbub.errors import InputError
from hubbub.inputs.cells import Cells
from hubbub.inputs.columns import OPTIONS, Columns, check_options, choose_columns, find_name
from hubbub.inputs.files import extension, find_files
from hubbub.inputs.formats import no_rows, read_cells, recognise
from hubbub.inputs.records import role_values, to_records
from hubbub.inputs.source import EmptyError, NoPostsError, Source
from hubbub.inputs.times import DateOrder, ambiguous_date, find_date_order, refuse_ambiguous
from hubbub.inputs.wording import harmless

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
    plans = [_plan_table(path) for path in map(str, paths) if path.startswith(_TABLE)]
    found: dict[Path, tuple[Path, Path | None]] = {}
    for pattern in map(str, paths):
        for path, folder in () if pattern.startswith(_TABLE) else find_files(pattern):
            found.setdefault(path.resolve(), (path, folder))
    notes: list[str] = []
    failures: list[tuple[Path, Path | None, NoPostsError]] = []
    for path, folder in found.values():
        try:
            plans += _plan_file(path, folder, config, notes)
        except NoPostsError as error:
            failures.append((path, folder, error))

    # A folder may hold other things beside its posts, but not in the same kind of file.
    kinds = {extension(plan.source.path) for plan in plans}
    for path, folder, failure in failures:
        is_aside = folder is not None and extension(path) not in kinds
        if not plans or not (is_aside or isinstance(failure, EmptyError)):
            raise failure
    if not plans:
        raise InputError(f"{paths[0]} holds no files. Name a file of posts, or their folder.")
    notes += _left_out([failure for _, _, failure in failures])
    notes += _check_named_columns(plans, config)
    return _settle_date_orders(plans), notes


def _plan_table(path: str) -> Plan:
    return Plan(Source(path, path.removeprefix(_TABLE), "table"), Columns({}, ()))


def _plan_file(path: Path, folder: Path | None, config: Config, notes: list[str]) -> list[Plan]:
    plans, failures = [], []
    for source in recognise(path, folder, config):
        try:
            plans.append(_plan_source(source, config))
        except NoPostsError as error:
            failures.append(error)
    if not plans:
        raise failures[0]
    notes += _left_out(failures)
    return plans


def _plan_source(source: Source, config: Config) -> Plan:
    sample = _sample(source)
    named = source.header is None or bool(source.header.cells)
    try:
        columns = choose_columns(harmless(source.name), sample, config, named=named)
    except NoPostsError:
        try:
            check_options(harmless(source.name), sample.names, config)
        except InputError as error:
            raise NoPostsError(str(error)) from None
        raise
    order = config.date_order or _date_order(source, columns, sample)
    return Plan(source, replace(columns, date_order=order))


def _sample(source: Source) -> Cells:
    sample = next(read_cells(source), None)
    if sample is None:
        raise no_rows(harmless(source.name))
    if not sample.size:
        reason, raw = sample.rejects[0]
        raise NoPostsError(
            f"No record at the start of {harmless(source.name)} can be read. The first is "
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
            refuse_ambiguous(harmless(plan.source.name), next(_times(plan.source, plan.columns)))
    return settled


def _has(plan: Plan, role: str) -> bool:
    return not set(plan.columns.roles.get(role, ())).isdisjoint(plan.columns.names)


def _check_named_columns(plans: list[Plan], config: Config) -> list[str]:
    """A column that an option names must be in some file. The files without it are noted."""
    files = [plan for plan in plans if plan.source.format != "table"]
    if len(files) == len(plans):
        names = dict.fromkeys(name for plan in plans for name in plan.columns.names)
        check_options(
            harmless(plans[0].source.name) if len(plans) == 1 else "The input", names, config
        )
    return [
        f"{harmless(plan.source.name)} has no column {wanted}, so --{option} does not apply to it."
        for option in OPTIONS
        if (wanted := getattr(config, option)) is not None
        for plan in files
        if find_name(wanted, plan.columns.names) is None
    ]


def _left_out(failures: list[NoPostsError]) -> list[str]:
    if not failures:
        return []
    others = f" and {len(failures) - 1} more with no posts" if len(failures) > 1 else ""
    return [f"Left out one input{others}. {harmless(str(failures[0]))}"]
