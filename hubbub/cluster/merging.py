"""Agglomeration that never holds a full distance matrix."""

import numpy as np

from hubbub.cluster.neighbours import nearest_neighbours
from hubbub.vectors import renumber, sums_by, unit


def merge_by_average(rows: np.ndarray, floor: float, apart: np.ndarray | None = None) -> np.ndarray:
    """Labels by average linkage, down to a mean similarity of `floor`.

    A pair's similarity is the product of its rows, less the product of its values in `apart`.
    """
    # The mean product between two clusters is the product of their means, so sums are enough.
    apart = np.zeros(len(rows)) if apart is None else apart
    return _merge(np.column_stack([rows, apart, np.ones(len(rows))]).astype(np.float32), floor)


def merge_by_centre(sums: np.ndarray, floor: float) -> np.ndarray:
    """Labels that join clusters until no two centres have a cosine of `floor`."""
    return _merge(sums, floor, by_centre=True)


def _merge(sums: np.ndarray, floor: float, *, by_centre: bool = False) -> np.ndarray:
    """Each round joins all pairs that are each other's nearest. Memory is linear in the rows."""
    labels = np.arange(len(sums))
    is_open = np.ones(len(sums), bool)
    while len(rows := np.flatnonzero(is_open)) > 1:
        if by_centre:
            found = nearest_neighbours(unit(sums[rows]), 1)
        else:
            means = sums[rows] / sums[rows, -1:]
            found = nearest_neighbours(means[:, :-2], 1, apart=means[:, -2])
        similarity, nearest = (column[:, 0] for column in found)
        if similarity.max() < floor:
            break
        own = np.arange(len(rows))
        joins = (nearest[nearest] == own) & (similarity >= floor)
        # Among equally near rows none need be mutual, so the best pair always joins.
        joins[similarity.argmax()] = True
        target = np.arange(len(sums))
        target[rows[np.maximum(own, nearest)[joins]]] = rows[np.minimum(own, nearest)[joins]]
        target = renumber(target)
        if not by_centre:
            # An average is never nearer than its nearest part, so these are finished for good.
            is_open[rows[similarity < floor]] = False
        labels, sums = target[labels], sums_by(target, sums)
        is_open = np.bincount(target, is_open) > 0
    return labels
