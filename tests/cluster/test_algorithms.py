import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import AffinityPropagation
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors

from hubbub.cluster import neighbours
from hubbub.cluster.affinity import find_exemplars
from hubbub.cluster.cells import fit_layout
from hubbub.cluster.classic import cluster
from hubbub.cluster.episodes import find_episodes
from hubbub.cluster.events import Clusters, find_events, find_subevents
from hubbub.cluster.merging import merge_by_average, merge_by_centre
from hubbub.cluster.neighbours import nearest_neighbours
from hubbub.cluster.space import Space, Texts
from hubbub.cluster.themes import MOST_THEMES, find_themes
from hubbub.vectors import sums_by, unit

seeds = st.integers(0, 2**16)


def blobs(seed, count, size, spread=0.6, width=128):
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(count), size)
    noise = spread * unit(rng.normal(size=(len(labels), width)))
    return unit(unit(rng.normal(size=(count, width)))[labels] + noise).astype(np.float32), labels


def texts_of(vectors, texts=None, foreign=None):
    blank = [""] * len(vectors)
    return Texts(vectors, texts or blank, np.array(foreign or blank))


def space_of(texts):
    return Space.fit(texts, np.zeros(texts.vectors.shape[1], np.float32), len(texts.vectors))


def events_of(vectors, moments=None, **more):
    moments, texts = (
        np.full(len(vectors), np.nan) if moments is None else moments,
        texts_of(vectors, **more),
    )
    found = Clusters.of_texts(texts, np.ones(len(vectors)), moments, space_of(texts))
    subevents = find_subevents(found, 3)
    return np.append(find_events(found.merged(subevents), 3), -1)[subevents]


def test_neighbours_agree_with_scikit_learn(monkeypatch):
    monkeypatch.setattr(neighbours, "_BLOCK_CELLS", 700)
    vectors, _ = blobs(0, 4, 25)
    distances, expected = NearestNeighbors(n_neighbors=5, metric="cosine").fit(vectors).kneighbors()
    similarities, found = nearest_neighbours(vectors, 5)
    assert (found == expected).all()
    assert np.allclose(similarities, 1 - distances, atol=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_affinity_propagation_on_a_complete_graph_agrees_with_scikit_learn(seed):
    vectors, _ = blobs(seed, 6, 12, spread=0.9, width=16)
    model = AffinityPropagation(affinity="precomputed", preference=0, damping=0.7, random_state=0)
    expected = model.fit_predict(vectors @ vectors.T)
    found = find_exemplars(*nearest_neighbours(vectors, 72), preference=0)
    assert adjusted_rand_score(expected, found) > 0.95


@given(seeds, st.integers(1, 40), st.integers(1, 8))
def test_an_exemplar_is_its_own_exemplar_and_a_neighbour(seed, points, edges):
    similarities, near = nearest_neighbours(blobs(seed, points, 1, width=3)[0], edges)
    found = find_exemplars(similarities, near, preference=0.1)
    assert (found[found] == found).all()
    assert ((near == found[:, None]).any(axis=1) | (found == np.arange(points))).all()


def test_tensors_give_what_arrays_give():
    vectors, _ = blobs(0, 8, 20)
    expected = find_exemplars(*nearest_neighbours(vectors, 16), preference=0.1)
    found = find_exemplars(*nearest_neighbours(torch.from_numpy(vectors), 16), preference=0.1)
    assert found.tolist() == expected.tolist()


@given(seeds, st.integers(2, 40), st.floats(-0.2, 0.9))
def test_average_linkage_agrees_with_scipy(seed, points, floor):
    vectors, _ = blobs(seed, points, 1, width=4)
    apart = np.random.default_rng(seed).uniform(0, 0.4, points)
    distances = squareform(1 - vectors @ vectors.T + np.outer(apart, apart), checks=False)
    expected = fcluster(linkage(distances, "average"), 1 - floor, "distance")
    assert adjusted_rand_score(expected, merge_by_average(vectors, floor, apart)) == 1


@given(seeds, st.integers(2, 30))
def test_no_two_merged_centres_are_close(seed, points):
    vectors, _ = blobs(seed, points, 1, width=4)
    centres = unit(sums_by(merge_by_centre(vectors, 0.6), vectors))
    assert np.triu(centres @ centres.T, 1).max() < 0.6 + 1e-5


def test_stories_are_found_and_chatter_is_left():
    stories, labels = blobs(1, 6, 40)
    found = events_of(np.vstack([stories, blobs(2, 100, 1)[0]]))
    assert adjusted_rand_score(labels, found[:240]) == 1
    assert (found[240:] == -1).all()


def test_a_lone_story_stays_whole():
    assert set(events_of(blobs(3, 1, 150, spread=0.8)[0])) == {0}


def test_identical_vectors_are_one_event():
    assert set(events_of(np.repeat(blobs(0, 1, 1)[0], 80, axis=0))) == {0}


def test_a_search_word_does_not_split_a_story():
    stories, labels = blobs(4, 2, 300, spread=0.4)
    subject, word = blobs(5, 2, 1)[0]
    has_word = np.arange(600) % 2
    vectors = unit(1.6 * subject + 0.7 * stories + 1.2 * has_word[:, None] * word).astype(
        np.float32
    )
    assert adjusted_rand_score(labels, events_of(vectors)) < 0.6
    assert (
        adjusted_rand_score(labels, events_of(vectors, texts=["pfizer" * n for n in has_word])) == 1
    )


def test_a_language_that_the_encoder_lacks_is_not_one_event():
    stories, labels = blobs(10, 4, 60)
    vectors = np.vstack([unit(stories + 2 * blobs(11, 1, 1)[0]), blobs(12, 12, 60)[0]])
    assert len(set(events_of(vectors)[:240])) == 1
    found = events_of(vectors, foreign=["es"] * 240 + [""] * 720)
    assert adjusted_rand_score(labels, found[:240]) == 1


def test_related_bursts_at_different_times_stay_apart():
    parts, _ = blobs(6, 2, 30, spread=0.2)
    vectors = np.vstack([unit(parts + 1.05 * blobs(7, 1, 1)[0]), blobs(8, 300, 1)[0]])
    moments = np.r_[[0.1] * 30, [0.9] * 30, [0.5] * 300]
    assert len(set(events_of(vectors)[:60])) == 1
    assert len(set(events_of(vectors, moments)[:60])) == 2


@pytest.mark.parametrize(
    ("days", "episodes"),
    [
        ([0, 1, 2, 365, 366], 2),
        ([0, 1, 365, 366, 730, 731, 1095, 1096], 4),
        (range(0, 700, 5), 1),
        (range(0, 2000, 100), 1),
        ([0, 1, 30, 31], 1),
    ],
)
def test_episodes(days, episodes):
    assert len(set(find_episodes(np.array(days), np.full(len(days), 10), 3))) == episodes


def test_scattered_posts_do_not_bridge_two_bursts_and_a_false_date_founds_nothing():
    days = np.array([-9000, 0, 1, *range(20, 360, 20), 365, 366])
    posts = np.where(np.isin(days, [0, 1, 365, 366]), 100, 1)
    found = find_episodes(days, posts, 3)
    assert len(set(found)) == 2
    assert found[0] == found[1] != found[-1]


@pytest.mark.parametrize("clusterer", ["kmeans", "ward", "complete", "affinity", "hdbscan"])
def test_each_clusterer_fits_a_sample_and_places_the_rest(clusterer):
    vectors, labels = blobs(9, 4, 100, spread=0.3)
    layout = fit_layout(texts_of(vectors[::4]), space_of(texts_of(vectors)), 400, clusterer, 5)
    assert adjusted_rand_score(labels, layout.place(texts_of(vectors))) > 0.95
    assert list(cluster(vectors[[0, 0, 0]], clusterer, 1)) == [0, 0, 0]


@given(seeds, st.integers(1, 120))
def test_there_are_at_most_twenty_themes(seed, events):
    labels = find_themes(blobs(seed, events, 1, width=8)[0])
    assert len(labels) == events
    assert len(set(labels)) <= MOST_THEMES
