import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from hubbub.cluster.contexts import SAME_ASPECT, find_aspects, find_contexts
from hubbub.vectors import unit


def blobs(count, noise):
    labels = np.repeat(np.arange(count), 8)
    return unit(
        np.eye(16)[labels] + np.random.default_rng(0).normal(0, noise, (len(labels), 16))
    ), labels


@pytest.mark.parametrize("count", [2, 3, 4])
def test_the_elbow_finds_the_planted_number(count):
    vectors, labels = blobs(count, 0.05)
    assert adjusted_rand_score(labels, find_contexts(vectors, 6)) == 1


def test_aspects_agree_with_scikit_learn():
    vectors, _ = blobs(6, 0.35)
    reference = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=1 - SAME_ASPECT
    ).fit_predict(vectors)
    assert adjusted_rand_score(reference, find_aspects(vectors, "agglomerative", 0)) == 1


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_equal_rows_are_one_cluster(rows):
    vectors = unit(np.ones((rows, 4)))
    assert not find_contexts(vectors, 6).any()
    assert not find_aspects(vectors, "agglomerative", 3).any()
    assert not find_aspects(vectors, "kmeans", 3).any()
