"""Exact nearest neighbours by cosine, in blocks, on any torch device."""

import torch

# 2**22 floats of similarities at a time: 16 MB, whatever the number of texts.
_BLOCK_CELLS = 2**22


def nearest_neighbours(
    vectors: torch.Tensor,
    count: int,
    *,
    among: torch.Tensor | None = None,
    apart: torch.Tensor | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """The similarities and positions of each row's `count` nearest others, nearest first.

    The others are the rows of `among`, if given. A pair's similarity is lowered by the product of
    its values in `apart`. Every pair is compared, which is why large corpora are cut into cells.
    """
    others = vectors if among is None else among
    count = min(count, len(others) - (among is None))
    step = max(1, _BLOCK_CELLS // len(others))
    found = []
    for start in range(0, len(vectors), step):
        block = vectors[start : start + step] @ others.T
        if apart is not None:
            block.addr_(apart[start : start + step], apart, alpha=-1)
        if among is None:
            block.diagonal(start).fill_(-torch.inf)
        found.append(block.topk(count, dim=1))
    return torch.cat([best.values for best in found]), torch.cat([best.indices for best in found])
