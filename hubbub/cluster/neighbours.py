"""Exact nearest neighbours by cosine, in blocks, on a CPU or a GPU."""

from hubbub.cluster.arrays import Array, largest, library

# 2**21 floats of similarities at a time: 8 MB, whatever the number of texts.
_BLOCK_CELLS = 2**21


def nearest_neighbours(
    vectors: Array, count: int, *, among: Array | None = None, apart: Array | None = None
) -> tuple[Array, Array]:
    """The similarities and positions of each row's `count` nearest others, nearest first.

    The others are the rows of `among`, if given. A pair's similarity is lowered by the product of
    its values in `apart`. Every pair is compared, which is why large corpora are cut into cells.
    """
    xp, others = library(vectors), vectors if among is None else among
    count = min(count, len(others) - (among is None))
    step = max(1, _BLOCK_CELLS // len(others))
    found = []
    for start in range(0, len(vectors), step):
        block = vectors[start : start + step] @ others.T
        if apart is not None:
            block -= xp.outer(apart[start : start + step], apart)
        if among is None:
            rows = xp.arange(len(block), device=block.device)
            block[rows, rows + start] = -xp.inf
        found.append(largest(block, count))
    similarities, positions = zip(*found, strict=True)
    return xp.concat(similarities), xp.concat(positions)
