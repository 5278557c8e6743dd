"""An output folder: who may write to it, and what its last whole run holds. Needs no Spark."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hubbub.cloud import CloudPath
from hubbub.errors import InputError
from hubbub.lease import Lease

if TYPE_CHECKING:
    import pyarrow as pa

Location = Path | CloudPath
FORMAT_VERSION = 1
MARKER = "hubbub.json"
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
    def __init__(self, path: str | Location) -> None:
        is_uri = "://" in str(path) or str(path).startswith("dbfs:")
        self.path: Location = (
            CloudPath.from_uri(str(path)) if is_uri else Path(str(path)).expanduser().resolve()
        )
        self._lease: Lease | None = None

    def table_path(self, name: str) -> Location:
        return self.path / "tables" / name

    def check_writable(self) -> None:
        """Refuse anything but a new or empty folder, or one that Hubbub made."""
        if (self.path / MARKER).is_file():
            self._check_format()
        elif self.path.is_file():
            raise InputError(f"{self.path} is a file. Name a new or empty folder with --out.")
        elif {entry.name for entry in self.path.glob("*")} - _LITTER:
            raise self._foreign()

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Hold the folder for one writer. The hold ends with the process, however that ends."""
        self.check_writable()
        with ExitStack() as held:
            try:
                if not self._lock(held):
                    raise InputError(
                        f"Another run is writing to {self.path}. "
                        "Wait for it, or name another folder."
                    )
                marker = self.path / MARKER
                if not (marker.is_file() and marker.read_bytes()):
                    marker.write_bytes(json.dumps({"hubbub_format": FORMAT_VERSION}).encode())
            except OSError as error:
                raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from None
            yield

    def confirm_claim(self) -> None:
        """Call before each lasting change. On cloud storage, a run that stalls can be replaced."""
        if self._lease and not self._lease.renew():
            raise InputError(
                f"This run stalled, and another took over {self.path}. Run again when that is done."
            )

    def write_file(self, name: str, content: str) -> None:
        """Replace a file in one step, so that a reader never sees half of it."""
        self.confirm_claim()
        if isinstance(self.path, CloudPath):
            (self.path / name).write_bytes(content.encode())
            return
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
        if (self.path / MARKER).is_file():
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

    def _lock(self, held: ExitStack) -> bool:
        from filelock import FileLock, Timeout

        if isinstance(self.path, CloudPath):
            self._lease = Lease(self.path / _LOCK)
            held.callback(self._lease.release)
            return self._lease.acquire()
        self.path.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout):
            held.enter_context(FileLock(self.path / _LOCK, blocking=False))
            return True
        return False

    def _read(
        self, name: str, version: int | None, columns: Sequence[str] | None, where: Any = None
    ) -> "pa.Table":
        import pyarrow.fs
        from deltalake import DeltaTable
        from pyarrow.dataset import ParquetFragmentScanOptions

        path = str(self.table_path(name))
        files, scan = None, {}  # deltalake's own, and Arrow's
        if isinstance(self.path, Path):
            files = pyarrow.fs.SubTreeFileSystem(path, pyarrow.fs.LocalFileSystem())
            # Left alone, Arrow holds several whole files to pick a few rows from them.
            pages = ParquetFragmentScanOptions(pre_buffer=False, use_buffered_stream=True)
            scan = {"fragment_scan_options": pages, "batch_size": 8192}
            scan |= {"batch_readahead": 1, "fragment_readahead": 1}
        dataset = DeltaTable(path, version=version).to_pyarrow_dataset(filesystem=files)
        return dataset.to_table(columns=list(columns) if columns else None, filter=where, **scan)

    def _check_format(self) -> None:
        try:
            # Empty only if a run was killed while it made the folder.
            marker = (self.path / MARKER).read_bytes() or b'{"hubbub_format": 1}'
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
