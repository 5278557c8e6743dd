"""An output folder: who may write to it, and what its last whole run holds. Needs no Spark."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hubbub.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1
_MARKER = "hubbub.json"
_LOCK = ".hubbub.lock"
# What file managers drop into any folder that they show.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", _LOCK}


@dataclass(frozen=True)
class Run:
    """A row of the `runs` table. Its commit is what makes the other tables' versions a run."""

    number: int
    versions: dict[str, int]
    details: dict[str, Any]


class Folder:
    def __init__(self, path: str | Path) -> None:
        if "://" in str(path) or str(path).startswith("dbfs:"):
            raise InputError(
                f"{path} is a URI. Name a folder on a local or mounted file system. "
                "hubbub publish can then load its tables into a catalog or a database."
            )
        self.path = Path(path).expanduser().resolve()

    def table_path(self, name: str) -> Path:
        return self.path / "tables" / name

    def check_writable(self) -> None:
        """Refuse anything but a new or empty folder, or one that Hubbub made."""
        if (self.path / _MARKER).is_file():
            self._check_format()
        elif self.path.is_file():
            raise InputError(f"{self.path} is a file. Name a new or empty folder with --out.")
        elif self.path.is_dir() and {entry.name for entry in self.path.iterdir()} - _LITTER:
            raise self._foreign()

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Hold the folder for one writer. The lock goes with the process, however that ends."""
        from filelock import FileLock, Timeout

        self.check_writable()
        lock = FileLock(self.path / _LOCK, blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
            if not (self.path / _MARKER).exists() or not (self.path / _MARKER).stat().st_size:
                (self.path / _MARKER).write_text(json.dumps({"hubbub_format": FORMAT_VERSION}))
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.path}. Wait for it, or name another folder."
            ) from None
        except OSError as error:
            lock.release()
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    def write_file(self, name: str, content: str) -> None:
        """Replace a file in one step, so that a reader never sees half of it."""
        draft = self.path / f".{name}.part"
        with draft.open("w", encoding="utf-8") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / name)

    def runs(self) -> list[Run]:
        """The finished runs, oldest first."""
        if not self.has_table("runs"):
            return []
        rows = self._read("runs", None, ["run", "versions", "details"]).sort_by("run").to_pylist()
        return [Run(row["run"], dict(row["versions"]), json.loads(row["details"])) for row in rows]

    def last_run(self) -> Run:
        if (self.path / _MARKER).is_file():
            self._check_format()
            if runs := self.runs():
                return runs[-1]
        raise InputError(f"{self.path} holds no finished run. Make one with: hubbub run")

    def read(
        self, run: Run, name: str, columns: Sequence[str] | None = None, where: Any = None
    ) -> "pa.Table":
        """A table as `run` left it. `where` is a `pyarrow.compute` expression."""
        if name not in run.versions:
            raise InputError(f"{self.path} has no {name} table. Run again without --only.")
        return self._read(name, run.versions[name], columns, where)

    def table_names(self) -> list[str]:
        names = (path.name for path in (self.path / "tables").glob("*"))
        return sorted(filter(self.has_table, names))

    def has_table(self, name: str) -> bool:
        return any((self.table_path(name) / "_delta_log").glob("*.json"))

    def _read(
        self, name: str, version: int | None, columns: Sequence[str] | None, where: Any = None
    ) -> "pa.Table":
        import pyarrow.fs
        from deltalake import DeltaTable

        path = str(self.table_path(name))
        files = pyarrow.fs.SubTreeFileSystem(path, pyarrow.fs.LocalFileSystem())
        dataset = DeltaTable(path, version=version).to_pyarrow_dataset(filesystem=files)
        return dataset.to_table(columns=list(columns) if columns else None, filter=where)

    def _check_format(self) -> None:
        try:
            # Empty only if a run was killed while it made the folder.
            marker = (self.path / _MARKER).read_bytes() or b'{"hubbub_format": 1}'
            version = int(json.loads(marker)["hubbub_format"])
        except (ValueError, KeyError, TypeError):
            raise self._foreign() from None
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format {version}, and this Hubbub reads up to {FORMAT_VERSION}. "
                "Upgrade Hubbub."
            )

    def _foreign(self) -> InputError:
        return InputError(
            f"{self.path} holds files that Hubbub did not make. "
            "Name a new or empty folder with --out."
        )
