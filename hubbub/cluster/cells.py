"""Cuts a corpus that is too large for one task into cells, from a sample of it."""

import math
import warnings
from dataclasses import dataclass, replace

import numpy as np

from hubbub.cluster.classic import SAMPLE_TEXTS, SEED, cluster
from hubbub.cluster.space import Space, Texts
from hubbub.config import Clusterer
from hubbub.vectors import renumber, sums_by, unit

# The neighbours of 8,000 texts take 0.6 s to find, a tenth of what embedding them takes.
CELL_TEXTS = 8000


def largest_whole(clusterer: Clusterer) -> int:
    """The most texts that are clustered in one piece."""
    return 2 * CELL_TEXTS if clusterer == "graph" else SAMPLE_TEXTS


def sample_size(texts: int, clusterer: Clusterer) -> int:
    return max(SAMPLE_TEXTS, 50 * texts // CELL_TEXTS) if clusterer == "graph" else SAMPLE_TEXTS


@dataclass(frozen=True)
class Layout:
    """A text goes to the nearest of `centres`, unless it is further than that one's `floor`.

    A cell that would be too large all the same is dealt out among its `shards`.
    """

    space: Space
    centres: np.ndarray
    floors: np.ndarray
    shards: np.ndarray

    def place(self, texts: Texts) -> np.ndarray:
        """The cell of each text, or -1."""
        # In float64, so that a near tie falls the same way in any batch.
        similarity = (
            self.space.centred(replace(texts, vectors=texts.vectors.astype(float))) @ self.centres.T
        )
        cells = similarity.argmax(axis=1)
        return np.where(similarity.max(axis=1) >= self.floors[cells], cells, -1)


def fit_layout(
    sample: Texts,
    space: Space,
    texts: int,
    clusterer: Clusterer,
    smallest: int,
    cell_texts: int = CELL_TEXTS,
    device: str = "cpu",
) -> Layout:
    """For the default, cells of like texts. For the other clusterers, a cell is a cluster."""
    centred = space.centred(sample)
    if clusterer == "graph":
        labels = _rough_kmeans(centred, math.ceil(texts / cell_texts))
    else:
        labels = cluster(centred, clusterer, smallest, device)
    found = labels >= 0
    centres = unit(sums_by(labels[found], centred[found], max(1, labels.max() + 1)))
    floors = np.full(len(centres), -np.inf)
    if not found.all():
        # Where the sample has noise, a cluster reaches as far as nineteen in twenty of its texts.
        for cell, centre in enumerate(centres):
            members = centred[labels == cell]
            floors[cell] = np.quantile(members @ centre, 0.05) if len(members) else np.inf
    expected = np.bincount((centred @ centres.T).argmax(axis=1), minlength=len(centres))
    shards = np.ceil(expected * texts / len(centred) / (2 * cell_texts)).clip(min=1).astype(int)
    return Layout(space, centres, floors, shards)


def _rough_kmeans(vectors: np.ndarray, count: int) -> np.ndarray:
    """Good enough for cells, and done before scikit-learn would have been imported."""
    from scipy.cluster.vq import kmeans2

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An empty cluster is only one cell fewer.
        return renumber(kmeans2(vectors, count, 20, minit="points", seed=SEED)[1])
