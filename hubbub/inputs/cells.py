"""A batch of records of any shape, held as one Arrow array of their non-blank cells.

Ragged rows and JSON objects with differing keys cost no more than a regular table.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hubbub.inputs.limits import SAMPLE_RECORDS

_BATCH_BYTES = 16 << 20
_BATCH_RECORDS = 20_000
_UNDECODED = re.compile("[\udc80-\udcff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Reject(NamedTuple):
    """A record that cannot be split into cells."""

    reason: str
    raw: str


Record = list[str] | dict[str, str] | Reject


@dataclass(frozen=True)
class Cells:
    """Cell `i` lies in record `rows[i]` and column `names[keys[i]]`. `rows` is sorted."""

    size: int
    names: Sequence[str]
    rows: NDArray[np.int64]
    keys: NDArray[np.int64]
    values: pa.Array
    rejects: Sequence[Reject] = field(default_factory=list)

    def column(self, name: str) -> pa.Array:
        """One value for each record, null where it has none."""
        position = np.full(self.size, -1)
        if name in self.names:
            (found,) = np.nonzero(self.keys == self.names.index(name))
            position[self.rows[found]] = found
        return self.values.take(pa.array(position, mask=position < 0))

    def where(self, keep: NDArray[np.bool_]) -> Self:
        """The same records with only some of their cells."""
        values = self.values.filter(keep)
        return replace(self, rows=self.rows[keep], keys=self.keys[keep], values=values)

    def lengths(self) -> NDArray[np.float64]:
        """The characters in each record."""
        return np.bincount(self.rows, pc.utf8_length(self.values).to_numpy(), self.size).astype(
            np.float64
        )

    def as_maps(self) -> pa.MapArray:
        offsets = np.searchsorted(self.rows, np.arange(self.size + 1)).astype(np.int32)
        names = pa.array(self.names, pa.string()).take(self.keys)
        return pa.MapArray.from_arrays(offsets, names, self.values)


def from_columns(names: Sequence[str], columns: Sequence[pa.Array]) -> Cells:
    size = len(columns[0])
    rows, keys = np.divmod(np.arange(size * len(names)), len(names))
    return _tidy(size, names, rows, keys, pa.concat_arrays(columns).take(keys * size + rows))


def from_records(records: Iterable[Record], names: Sequence[str] = ()) -> Iterator[Cells]:
    """Batch rows, whose columns are `names`, or objects, which name their own."""
    records = iter(records)
    wanted = SAMPLE_RECORDS
    while batch := list(islice(records, wanted)):
        try:
            cells = _gather(batch, names)
        except UnicodeEncodeError:
            cells = _gather([_encodable(record) for record in batch], names)
        yield cells
        wanted = min(_BATCH_RECORDS, 1 + _BATCH_BYTES * len(batch) // (1 + cells.values.nbytes))


def printable(text: str) -> str:
    """`text` without the halves of characters that UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def _gather(batch: list[Record], names: Sequence[str]) -> Cells:
    rejects = [record for record in batch if isinstance(record, Reject)]
    objects = [record for record in batch if isinstance(record, dict)]
    records = [record for record in batch if not isinstance(record, Reject)]
    widths = np.fromiter(map(len, records), np.int64, len(records))
    rows = np.repeat(np.arange(len(records)), widths)
    if objects:
        encoded = _strings(objects).dictionary_encode()
        names, keys = encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.int64)
        values = _strings(map(dict.values, objects))
    else:
        keys = np.arange(len(rows)) - (np.cumsum(widths) - widths)[rows]
        values = _strings(records)
    return replace(_tidy(len(records), names, rows, keys, values), rejects=rejects)


def _strings(records: Iterable[Iterable[str]]) -> pa.Array:
    return pa.array(list(chain.from_iterable(records)), pa.string())


def _tidy(
    size: int,
    names: Sequence[str],
    rows: NDArray[np.int64],
    keys: NDArray[np.int64],
    values: pa.Array,
) -> Cells:
    values = pc.utf8_trim_whitespace(values)
    filled = pc.binary_length(values).fill_null(0).to_numpy() > 0
    return Cells(size, names, rows, keys, values).where(filled)


def _encodable(record: Record) -> Record:
    """Reject a record with bytes outside its file's encoding; mend an emoji cut in half."""
    if isinstance(record, Reject):
        return record
    raw = json.dumps(record, ensure_ascii=False)
    if _UNDECODED.search(raw):
        return Reject("broken", raw)
    mended: Record = json.loads(printable(raw))
    return mended
