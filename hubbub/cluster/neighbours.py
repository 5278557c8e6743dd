"""Exact nearest neighbours by cosine, in blocks, on any torch device."""

import torch

# 2**23 floats of similarities at a time: 32 MB, whatever the number of texts.
_BLOCK_CELLS = 2**23


def nearest_neighbours(vectors: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The similarities and positions of each row's `count` nearest other rows, nearest first.

    Takes time quadratic in the rows, which is why large corpora are cut into cells first.
    """
    count = min(count, len(vectors) - 1)
    step = max(1, _BLOCK_CELLS // len(vectors))
    found = []
    for start in range(0, len(vectors), step):
        block = vectors[start : start + step] @ vectors.T
        block.diagonal(start).fill_(-torch.inf)
        found.append(block.topk(count, dim=1))
    return torch.cat([best.values for best in found]), torch.cat([best.indices for best in found])
