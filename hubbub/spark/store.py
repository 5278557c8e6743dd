"""Delta tables, through delta-spark if the session has it and through `deltalake` if not."""

import io
import json
import shutil
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, Schema
from deltalake.transaction import AddAction, create_table_with_add_actions
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from hubbub.cloud import CloudPath
from hubbub.errors import InputError
from hubbub.folder import MARKER, Folder, Location
from hubbub.spark.session import setting

Mode = Literal["append", "overwrite"]
# The tables that runs add to. All others belong to one run.
_SHARED = ("vectors", "forgotten")
# Of Parquet. A table kept in memory is one task's result, which Spark limits to 1 GB.
_LIGHT_BYTES = 32 << 20
_PROPERTIES = {
    # Some platforms turn deletion vectors on for new tables, which plain Parquet readers miss.
    "delta.enableDeletionVectors": "false",
    # Statistics would copy texts and names into the log, out of reach of `purge_history`.
    "delta.dataSkippingNumIndexedCols": "0",
}


class Store(ABC):
    """The tables of one folder, as one run reads and writes them.

    Threads may `keep` and `put` side by side. Those that `append` must each have their own table.
    """

    def __init__(self, spark: SparkSession, folder: Folder) -> None:
        self.spark, self.folder = spark, folder
        self._keeps_in_memory = False
        self._work = folder.path / ".work"
        self._tables: dict[str, DataFrame] = {}
        self._carried: dict[str, int] = {}

    @abstractmethod
    def read(self, name: str, version: int | None = None) -> DataFrame:
        """A committed table, at `version` or as it is now."""

    @abstractmethod
    def _write(self, name: str, frame: DataFrame, mode: Mode) -> int:
        """Commit to one table, and return its new version."""

    @abstractmethod
    def _add_run(self, row: pa.Table) -> None:
        """Append to `runs`."""

    def keep(self, frame: DataFrame) -> DataFrame:
        """Compute `frame` once, into files that last until the run ends.

        Unlike a cache, files outlive a lost executor and exist on serverless Spark.
        """
        if self._keeps_in_memory:
            return frame.localCheckpoint().coalesce(1)
        return self._to_parquet(frame, self._work / uuid.uuid4().hex)

    def prefer_memory(self) -> None:
        """For few rows on one machine: `keep` no more files, unless the posts so far are bulky."""
        if isinstance(path := self.folder.path, Path):
            files = [*path.glob(".work/*/*.parquet"), *path.glob("tables/posts/*.parquet")]
            self._keeps_in_memory = sum(file.stat().st_size for file in files) <= _LIGHT_BYTES

    def put(self, name: str, frame: DataFrame) -> DataFrame:
        """Compute a table of this run. No reader sees it before `commit`."""
        self._tables[name] = self.keep(frame)
        return self._tables[name]

    def append(self, name: str, frame: DataFrame) -> None:
        """Add rows for good and at once: finished work that a later attempt can reuse."""
        self._write(name, frame, "append")

    def replace(self, name: str, frame: DataFrame) -> None:
        """Overwrite, at once, a table that is otherwise appended to."""
        self._write(name, frame, "overwrite")

    def carry(self, versions: dict[str, int]) -> None:
        """Make an earlier run's tables part of this one, unless they are `put` anew."""
        self._carried |= versions

    def current(self, name: str) -> DataFrame | None:
        """A table as this run has it so far."""
        if name in self._tables:
            return self._tables[name]
        return self.read(name, self._carried[name]) if name in self._carried else None

    def commit(self, details: dict[str, Any]) -> None:
        """Make the tables that were `put` or carried the folder's run."""
        versions = self._carried | {
            name: self._publish(name, frame) for name, frame in self._tables.items()
        }
        for name in sorted(set(self.folder.table_names()) - set(self._tables) - {"runs"}):
            table = self._open(name)
            if name in _SHARED:
                versions[name] = table.version()
            elif name not in versions and table.file_uris():
                # An earlier run's part, which would mislead a direct reader.
                self.folder.confirm_claim()
                table.create_write_transaction([], "overwrite", table.schema())
        row = {
            "run": [len(self.folder.runs()) + 1],
            "finished_at": [datetime.now(UTC)],
            "versions": pa.array([list(versions.items())], pa.map_(pa.string(), pa.int64())),
            "details": [json.dumps(details)],
        }
        self._add_run(pa.table(row))

    def purge_history(self) -> None:
        """Delete every file that the last run does not use, with what it says of past posts."""
        for name in self.folder.table_names():
            self.folder.confirm_claim()
            self._open(name).vacuum(
                retention_hours=0, enforce_retention_duration=False, dry_run=False, full=True
            )

    def clear_work(self) -> None:
        self.folder.confirm_claim()  # Or the work would be another run's.
        if isinstance(self._work, CloudPath):
            self._work.remove_tree()
        else:
            shutil.rmtree(self._work, ignore_errors=True)

    def _open(self, name: str, version: int | None = None) -> DeltaTable:
        return DeltaTable(str(self.folder.table_path(name)), version=version)

    def _publish(self, name: str, kept: DataFrame) -> int:
        return self._write(name, kept, "overwrite")

    def _to_parquet(self, frame: DataFrame, path: Location) -> DataFrame:
        frame.write.parquet(_for_spark(path))
        return self.spark.read.schema(frame.schema).parquet(_as_pattern(path))


class _DeltaSparkStore(Store):
    def read(self, name: str, version: int | None = None) -> DataFrame:
        version = self._open(name).version() if version is None else version
        reader = self.spark.read.format("delta").option("versionAsOf", version)
        return reader.load(_for_spark(self.folder.table_path(name)))

    def _write(self, name: str, frame: DataFrame, mode: Mode) -> int:
        path = self.folder.table_path(name)
        self.folder.confirm_claim()
        writer = frame.write.format("delta").options(**_PROPERTIES)
        writer.option("overwriteSchema", mode == "overwrite").save(_for_spark(path), mode=mode)
        return self._open(name).version()

    def _add_run(self, row: pa.Table) -> None:
        self.append("runs", self.spark.createDataFrame(row).coalesce(1))


class _DeltaLakeStore(Store):
    """Spark writes Parquet files, and `deltalake` commits them. It needs no jar."""

    def __init__(self, spark: SparkSession, folder: Folder) -> None:
        super().__init__(spark, folder)
        self._paths: dict[DataFrame, Location] = {}

    def read(self, name: str, version: int | None = None) -> DataFrame:
        path, table = self.folder.table_path(name), self._open(name, version)
        schema = StructType.fromJson(json.loads(table.schema().to_json()))
        # Hubbub's file names need no escaping, so the log's spelling is the file system's.
        names = pa.table(table.get_add_actions()).column("path").to_pylist()
        if not names:
            return self.spark.createDataFrame([], schema)
        return self.spark.read.schema(schema).parquet(*(_as_pattern(path / n) for n in names))

    def _to_parquet(self, frame: DataFrame, path: Location) -> DataFrame:
        kept = super()._to_parquet(frame, path)
        self._paths[kept] = path
        return kept

    def _write(self, name: str, frame: DataFrame, mode: Mode) -> int:
        return self._publish(name, self.keep(frame), mode)

    def _add_run(self, row: pa.Table) -> None:
        self._add_rows("runs", row, from_arrow_schema(row.schema), "append")

    def _add_rows(self, name: str, rows: pa.Table, columns: StructType, mode: Mode) -> int:
        # With no Spark job. deltalake's own writer, like its `delete`, fails on `brief [draft]`.
        content, file = io.BytesIO(), f"{uuid.uuid4().hex}.parquet"
        pq.write_table(rows, content)
        (self._made(name) / file).write_bytes(content.getvalue())
        return self._add_files(name, {file: content.tell()}, columns, mode)

    def _publish(self, name: str, kept: DataFrame, mode: Mode = "overwrite") -> int:
        if kept not in self._paths:
            return self._add_rows(name, kept.toArrow(), kept.schema.toNullable(), mode)
        written, path = self._paths[kept], self._made(name)
        files = sorted(file.name for file in written.glob("*.parquet"))
        sizes = {file: _move(written / file, path / file) for file in files}
        return self._add_files(name, sizes, kept.schema, mode)

    def _made(self, name: str) -> Location:
        path = self.folder.table_path(name)
        if isinstance(path, Path):
            path.mkdir(parents=True, exist_ok=True)
        return path

    def _add_files(self, name: str, sizes: dict[str, int], columns: StructType, mode: Mode) -> int:
        now, schema = time.time_ns() // 1_000_000, Schema.from_json(columns.json())
        actions = [AddAction(file, size, {}, now, True, None) for file, size in sizes.items()]  # type: ignore[arg-type]
        self.folder.confirm_claim()
        if self.folder.has_table(name):
            self._open(name).create_write_transaction(list(actions), mode, schema)
        else:
            path = str(self.folder.table_path(name))
            create_table_with_add_actions(path, schema, actions, configuration=_PROPERTIES)
        return self._open(name).version()


def _move(file: Location, target: Any) -> int:
    """Gives the file's size."""
    if isinstance(file, CloudPath):
        return file.move_to(target)
    return file.rename(target).stat().st_size


def _for_spark(path: Location) -> str:
    if isinstance(path, CloudPath):
        return str(path)
    # Without the scheme, a cluster would look in its default file system.
    return f"file:{path.as_posix()}" if path.drive == "" else f"file:/{path.as_posix()}"


def _as_pattern(path: Location) -> str:
    """Spark reads a path as a glob, so `brief [draft]` would match nothing."""
    return "".join(f"\\{char}" if char in "{}[]*?\\" else char for char in _for_spark(path))


def _check_reach(spark: SparkSession, folder: CloudPath) -> None:
    """Spark has its own client and settings, which may lead nowhere or to another store."""
    try:
        spark.read.text(str(folder / MARKER)).schema  # noqa: B018 - Spark Connect looks only now.
    except (PySparkException, Py4JJavaError):
        raise InputError(
            f"Hubbub can reach {folder}, but this Spark session cannot. It needs the store's "
            "Hadoop connector, endpoint and credentials. For S3, see conf/spark-s3.conf."
        ) from None


def open_store(spark: SparkSession, folder: Folder) -> Store:
    if isinstance(folder.path, CloudPath):
        _check_reach(spark, folder.path)
    has_delta = "DeltaSparkSessionExtension" in (spark.conf.get("spark.sql.extensions", None) or "")
    return (_DeltaSparkStore if has_delta else _DeltaLakeStore)(spark, folder)


@contextmanager
def writing_to(spark: SparkSession, folder: Folder) -> Iterator[Store]:
    """The store of a folder that the caller has claimed. Unfinished work is cleared away."""
    store = open_store(spark, folder)
    store.clear_work()
    try:
        # Spark's default, INT96, names no zone, and other readers overflow on it past 2262.
        with setting(spark, "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"):
            yield store
    finally:
        store.clear_work()
