"""Arithmetic on rows of vectors."""

import numpy as np


def unit(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length 1. A row of zeros stays so."""
    scaled: np.ndarray = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
    return scaled


def sums_by(labels: np.ndarray, rows: np.ndarray, count: int | None = None) -> np.ndarray:
    """The sum of the rows that have each label from 0 to `count` (default: the highest)."""
    from scipy.sparse import csr_array

    count = int(labels.max(initial=-1)) + 1 if count is None else count
    members = (np.ones(len(labels), rows.dtype), (labels, np.arange(len(labels))))
    sums: np.ndarray = csr_array(members, shape=(count, len(labels))) @ rows
    return sums


def renumber(labels: np.ndarray) -> np.ndarray:
    """Number the labels 0, 1, 2... in their order. A negative label, which means none, is -1."""
    numbers = np.full(len(labels), -1)
    numbers[labels >= 0] = np.unique(labels[labels >= 0], return_inverse=True)[1]
    return numbers
