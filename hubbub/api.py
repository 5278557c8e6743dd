"""The Python interface."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyspark.sql import DataFrame

from hubbub import pipeline
from hubbub.config import load_config
from hubbub.result import Result
from hubbub.spark.session import get_session
from hubbub.stages.forget import Erasure

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def run(
    inputs: "DataFrame | pd.DataFrame | pa.Table | str | Path | Iterable[str | Path]",
    out: str | Path,
    *,
    config: str | Path | None = None,
    **options: Any,
) -> Result:
    """Write the brief and tables of `inputs`, a DataFrame or paths, to the folder `out`.

    The options are those of `hubbub run`, with underscores: `by="party", only=["events"]`.
    The caller's Spark session is used if there is one. Bad input raises `hubbub.InputError`.
    """
    settings = load_config(config, **options)
    if isinstance(inputs, str | os.PathLike):
        inputs = [inputs]
    if hasattr(inputs, "__arrow_c_stream__") and not isinstance(inputs, DataFrame):
        table = _as_arrow(inputs)
        inputs = get_session(settings.master, table.nbytes).createDataFrame(table)
    given = inputs if isinstance(inputs, DataFrame) else [os.fspath(path) for path in inputs]
    return pipeline.run(given, out, settings)


def forget(
    out: str | Path,
    *,
    posts: str | Iterable[str] = (),
    authors: str | Iterable[str] = (),
    config: str | Path | None = None,
    **options: Any,
) -> Result:
    """Remove posts, by `post_id`, and authors from a folder's tables, their history and its brief.

    Reposts of their words go too, and a later import brings none of them back.
    """
    named = ((names,) if isinstance(names, str) else tuple(names) for names in (posts, authors))
    return pipeline.forget(out, Erasure(*named), load_config(config, append=True, **options))


def _as_arrow(frame: Any) -> "pa.Table":
    """A pandas, Polars or Arrow table. Spark would read a time with no zone in its own zone."""
    import pyarrow as pa

    table = pa.table(frame)
    fields = [
        field.with_type(pa.string()) if _needs_text(field.type) else field for field in table.schema
    ]
    return table.cast(pa.schema(fields))


def _needs_text(kind: "pa.DataType") -> bool:
    import pyarrow as pa

    is_zoneless = pa.types.is_timestamp(kind) and kind.tz is None
    return bool(is_zoneless or pa.types.is_null(kind) or pa.types.is_dictionary(kind))
