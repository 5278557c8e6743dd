"""Affinity propagation (Frey and Dueck, 2007) along the edges of a neighbour graph."""

import torch


def find_exemplars(
    similarities: torch.Tensor,
    neighbours: torch.Tensor,
    *,
    preference: float,
    damping: float = 0.7,
    max_rounds: int = 200,
    steady_rounds: int = 15,
) -> torch.Tensor:
    """For each point, the position of its exemplar; its own if no neighbour is one.

    Both arguments are `[points, edges]`. A round costs one pass over them. On a complete graph
    this is the exact algorithm.
    """
    points, device = len(neighbours), neighbours.device
    own = torch.arange(points, device=device)
    if neighbours.shape[1] == 0:
        return own
    # Column 0 is the edge from a point to itself. The slope breaks ties between twins, which
    # would otherwise defer to each other for ever.
    targets = torch.cat([own[:, None], neighbours], dim=1)
    preferences = preference - 1e-3 * own[:, None] / points
    similarity = torch.cat([preferences.to(similarities.dtype), similarities], dim=1)
    responsibility, availability = torch.zeros_like(similarity), torch.zeros_like(similarity)

    is_exemplar, steady = torch.zeros(points, dtype=torch.bool, device=device), 0
    for _ in range(max_rounds):
        responsibility.lerp_(_responsibilities(similarity, availability), 1 - damping)
        availability.lerp_(_availabilities(responsibility, targets), 1 - damping)
        now = responsibility[:, 0] + availability[:, 0] > 0
        steady = steady + 1 if now.any() and torch.equal(now, is_exemplar) else 0
        is_exemplar = now
        if steady >= steady_rounds:
            break

    offers = similarity.masked_fill(~is_exemplar[targets], -torch.inf)
    offers[is_exemplar, 0] = torch.inf
    # With no offer at all, argmax takes the first column: the point itself.
    return targets[own, offers.argmax(dim=1)]


def _responsibilities(similarity: torch.Tensor, availability: torch.Tensor) -> torch.Tensor:
    """r(i, k) = s(i, k) - max of a(i, j) + s(i, j) over j other than k."""
    worth = similarity + availability
    best, best_at = worth.max(dim=1, keepdim=True)
    second = worth.scatter_(1, best_at, -torch.inf).amax(dim=1, keepdim=True)
    return (similarity - best).scatter_(1, best_at, similarity.gather(1, best_at) - second)


def _availabilities(responsibility: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """a(i, k) = min(0, r(k, k) + the support that k has from points other than i)."""
    support = responsibility.clamp(min=0)
    support[:, 0] = responsibility[:, 0]
    # Summed as integers, since a GPU adds floats in no fixed order.
    scale = 2.0**30
    totals = torch.zeros(len(targets), dtype=torch.int64, device=targets.device)
    totals.index_add_(0, targets.flatten(), (support * scale).long().flatten())
    others = (totals.to(support.dtype) / scale)[targets] - support
    others[:, 1:].clamp_(max=0)
    return others
