"""Affinity propagation (Frey and Dueck, 2007) along the edges of a neighbour graph."""

from hubbub.cluster.arrays import Array, library


def find_exemplars(
    similarities: Array,
    neighbours: Array,
    *,
    preference: float,
    damping: float = 0.7,
    max_rounds: int = 200,
    steady_rounds: int = 15,
) -> Array:
    """For each point, the position of its exemplar; its own if no neighbour is one.

    Both arguments are `[points, edges]`. A round costs one pass over them. On a complete graph
    this is the exact algorithm.
    """
    xp, points = library(neighbours), len(neighbours)
    own = xp.arange(points, device=neighbours.device)
    if neighbours.shape[1] == 0:
        return own
    # Column 0 is the edge from a point to itself. The slope breaks ties between twins, which
    # would otherwise defer to each other for ever.
    targets = xp.concat([own[:, None], neighbours], axis=1)
    similarity = xp.concat([similarities[:, :1], similarities], axis=1)
    similarity[:, 0] = preference - 1e-3 * own / points
    responsibility, availability = xp.zeros_like(similarity), xp.zeros_like(similarity)

    is_exemplar, steady = own < 0, 0
    for _ in range(max_rounds):
        responsibility += (1 - damping) * (
            _responsibilities(similarity, availability) - responsibility
        )
        availability += (1 - damping) * (_availabilities(responsibility, targets) - availability)
        now = responsibility[:, 0] + availability[:, 0] > 0
        steady = steady + 1 if now.any() and (now == is_exemplar).all() else 0
        is_exemplar = now
        if steady >= steady_rounds:
            break

    offers = xp.where(is_exemplar[targets], similarity, -xp.inf)
    offers[is_exemplar, 0] = xp.inf
    # With no offer at all, argmax takes the first column: the point itself.
    return targets[own, offers.argmax(axis=1)]


def _responsibilities(similarity: Array, availability: Array) -> Array:
    """r(i, k) = s(i, k) - max of a(i, j) + s(i, j) over j other than k."""
    xp, worth = library(similarity), similarity + availability
    best = xp.arange(len(worth), device=worth.device), worth.argmax(axis=1)
    found = similarity - worth[best][:, None]
    worth[best] = -xp.inf
    found[best] = similarity[best] - xp.amax(worth, axis=1)
    return found


def _availabilities(responsibility: Array, targets: Array) -> Array:
    """a(i, k) = min(0, r(k, k) + the support that k has from points other than i)."""
    xp, support = library(targets), responsibility.clip(min=0)
    support[:, 0] = responsibility[:, 0]
    # Whole numbers add up the same in any order, and a GPU adds in no fixed one.
    steps = xp.round(xp.asarray(support.ravel(), dtype=xp.float64) * 2**30)
    totals = xp.bincount(targets.ravel(), steps, minlength=len(targets)) / 2**30
    others = xp.asarray(totals, dtype=support.dtype)[targets] - support
    found = others.clip(max=0)
    found[:, 0] = others[:, 0]
    return found
