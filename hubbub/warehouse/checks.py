"""The Great Expectations suites that a run must pass before it is published."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import great_expectations as gx
from great_expectations import expectations as gxe
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.exceptions import GreatExpectationsError
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hubbub.errors import InputError

Expectations = dict[str, list[gxe.Expectation]]

_KEYS = {
    "posts": ["post_id"],
    "assignments": ["post_id"],
    "events": ["event_id"],
    "subevents": ["subevent_id"],
    "key_points": ["key_point_id"],
    "key_point_sides": ["key_point_id", "side"],
    "matches": ["post_id", "key_point_id"],
    "views": ["post_id", "view"],
}
# Wherever one of these columns is not null, it names a row of this table.
_OWNERS = {
    "post_id": "posts",
    "event_id": "events",
    "subevent_id": "subevents",
    "key_point_id": "key_points",
}
_RANGES = {"share": (0, 1), "posts": (0, None), "voices": (0, None)}
# A table's `posts` are this table's rows for the key, where the condition holds.
_COUNTED_IN = {
    "events": ("assignments", "true"),
    "subevents": ("assignments", "true"),
    "key_points": ("matches", "matched"),
}


def read_expectations(file: Path, tables: list[str]) -> Expectations:
    """For each table, a list of `{"type": ..., "kwargs": ...}`, or a suite saved as JSON."""
    try:
        found = {
            name: gx.ExpectationSuite(
                name, listed["expectations"] if isinstance(listed, dict) else listed
            ).expectations
            for name, listed in json.loads(file.read_bytes()).items()
        }
    except (
        *(OSError, ValueError, TypeError, KeyError, AttributeError),
        GreatExpectationsError,
    ) as error:
        raise InputError(
            f"Cannot read the expectations in {file}: {str(error).rstrip('.')}. "
            'Write them as {"posts": [{"type": "expect_...", "kwargs": {...}}]}.'
        ) from None
    if unknown := sorted(set(found) - set(tables)):
        raise InputError(f"{file} names {unknown[0]}. This run has: {', '.join(tables)}.")
    return found


def check(tables: dict[str, DataFrame], details: dict[str, Any], own: Expectations) -> None:
    """Raise an error that lists every expectation which is not met."""
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    source = context.data_sources.add_spark("hubbub", persist=False)
    batches = source.add_dataframe_asset("table").add_batch_definition_whole_dataframe("whole")
    suites = [(name, *_suite(name, tables, details)) for name in tables]
    suites += [(name, tables[name], expected) for name, expected in own.items()]
    failures = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, frame, expected in filter(lambda suite: suite[2], suites):
            batch = batches.get_batch({"dataframe": frame})
            found = batch.validate(
                gx.ExpectationSuite(name, expected), result_format="BOOLEAN_ONLY"
            )
            for result in found.results:
                if not result.success and result.expectation_config:
                    # Only a failure is worth the jobs that fetch examples.
                    failed = result.expectation_config.to_domain_obj()
                    failures.append(f"  {name}: {_describe(failed, batch.validate(failed))}")
    if failures:
        raise InputError("\n".join(["Nothing was published. These checks failed:", *failures]))


def _suite(
    name: str, tables: dict[str, DataFrame], details: dict[str, Any]
) -> tuple[DataFrame, list[gxe.Expectation]]:
    """The table, joined with what it must agree with, and what is expected of it."""
    frame, columns = tables[name], tables[name].columns
    expected = list(_within_table(name, columns, details))
    for key, owner in _OWNERS.items():
        if key in columns and owner in tables and owner != name:
            known = tables[owner].select(key, F.lit(True).alias("is_known")).distinct()
            stray = F.when(F.col("is_known").isNull(), F.col(key))
            frame = (
                frame.join(known, key, "left").withColumn(f"stray_{key}", stray).drop("is_known")
            )
            expected.append(
                gxe.ExpectColumnValuesToBeNull(
                    column=f"stray_{key}", description=f"each {key} is in {owner}"
                )
            )
    if name in _COUNTED_IN and _COUNTED_IN[name][0] in tables:
        (key,), (members, condition) = _KEYS[name], _COUNTED_IN[name]
        counts = tables[members].where(condition).groupBy(key).count()
        frame = frame.join(counts, key, "left").fillna(0, "count")
        expected.append(
            gxe.ExpectColumnPairValuesToBeEqual(
                column_A="posts", column_B="count", description=f"posts is the count in {members}"
            )
        )
    return frame, expected


def _within_table(
    name: str, columns: list[str], details: dict[str, Any]
) -> Iterator[gxe.Expectation]:
    records = details["records"]
    sizes = {"posts": records["posts"], "rejects": sum(records["rejects"].values())}
    if (size := sizes.get("posts" if name == "assignments" else name)) is not None:
        yield gxe.ExpectTableRowCountToEqual(value=size, description=f"it has {size:,} rows")
    if key := _KEYS.get(name):
        said = f"{' with '.join(key)} is unique"
        yield gxe.ExpectColumnValuesToNotBeNull(column=key[0], description=f"{key[0]} is not null")
        if len(key) == 1:
            yield gxe.ExpectColumnValuesToBeUnique(column=key[0], description=said)
        else:
            yield gxe.ExpectCompoundColumnsToBeUnique(column_list=key, description=said)
    ranges = _RANGES | ({"score": (0, 1)} if name == "views" else {})
    for column in filter(ranges.__contains__, columns):
        low, high = ranges[column]
        said = f"{column} is at least {low}" + (f" and at most {high}" if high else "")
        yield gxe.ExpectColumnValuesToBeBetween(
            column=column, min_value=low, max_value=high, description=said
        )
    if {"posts", "voices"} <= set(columns):
        yield gxe.ExpectColumnPairValuesAToBeGreaterThanB(
            column_A="posts", column_B="voices", or_equal=True, description="voices <= posts"
        )


def _describe(expectation: gxe.Expectation, outcome: Any) -> str:
    given = expectation.configuration
    options = (f"{key}={value!r}" for key, value in given.kwargs.items() if key != "batch_id")
    wanted, found = expectation.description or f"{given.type}({', '.join(options)})", outcome.result
    if count := found.get("unexpected_count"):
        examples = ", ".join(repr(one)[:80] for one in found.get("partial_unexpected_list", [])[:3])
        return f"{wanted}: not so for {count:,} of {found['element_count']:,} rows, as {examples}"
    if "observed_value" in found:
        return f"{wanted}: found {found['observed_value']}"
    errors = (one for one in outcome.exception_info.values() if isinstance(one, dict))
    error = next(errors, outcome.exception_info).get("exception_message") or "it is not met"
    return f"{wanted}: {error.splitlines()[0]}"
