"""Clusters a few hundred sentences: the contexts of a name, and the aspects of a story."""

from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from hubbub.cluster.classic import kmeans
from hubbub.vectors import renumber

Aspects = Literal["agglomerative", "kmeans"]
# The mean cosine between sentences that make one point, once their story's mean is taken off.
SAME_ASPECT = 0.4


def find_contexts(vectors: np.ndarray, most: int) -> np.ndarray:
    """Labels at the elbow: the k whose error lies furthest below the line from 1 to `most`.

    Ward's tree lowers the same squared error as k-means, and gives every k at once.
    """
    if len(vectors) < 3:
        return np.zeros(len(vectors), int)
    tree = linkage(vectors, "ward")
    # Undoing a merge of height h takes h squared over 2 off the error.
    explained = np.cumsum([0, *tree[::-1, 2][: most - 1] ** 2])
    count = 1 + (explained - np.linspace(0, explained[-1], len(explained))).argmax()
    return renumber(fcluster(tree, count, "maxclust"))


def find_aspects(vectors: np.ndarray, method: Aspects, count: int) -> np.ndarray:
    """A label for each unit row: `count` clusters by k-means++, or as many as there are points."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    if method == "kmeans":
        return renumber(kmeans(vectors, min(count, len(vectors)))[0])
    distances = np.maximum(0, 1 - vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    return renumber(fcluster(linkage(distances, "average"), 1 - SAME_ASPECT, "distance"))
