"""Sparse tables of which text has which term."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

_Term = TypeVar("_Term", bound=Hashable)


def count_table(texts: Sequence[Iterable[_Term]]) -> tuple[csr_array, list[_Term]]:
    """A row of counts for each text's terms, and the columns' terms in order of first use."""
    numbers: dict[_Term, int] = {}
    rows = [[numbers.setdefault(term, len(numbers)) for term in text] for text in texts]
    columns = np.array([column for row in rows for column in row], int)
    starts = np.cumsum([0, *map(len, rows)])
    table = csr_array((np.ones(len(columns)), columns, starts), (len(rows), len(numbers)))
    table.sum_duplicates()
    return table, list(numbers)
