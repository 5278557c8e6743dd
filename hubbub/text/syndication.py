"""Which articles are one report, carried by several outlets or lightly reworded."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components

from hubbub.text.counts import count_table
from hubbub.text.words import split_words

# Of the shorter article's word pairs. Changing one word in five leaves about two thirds of them.
_SHARED = 0.5
# A short text can lie within a long one by quoting the same statement.
_FEWEST_PAIRS = 30


def find_reports(articles: Sequence[str]) -> np.ndarray:
    """A label for each article, which its copies share. Quadratic in the articles."""
    pairs, _ = count_table(
        [dict.fromkeys(pairwise(split_words(text.lower()))) for text in articles]
    )
    shared = (pairs @ pairs.T).toarray()
    sizes = np.maximum(shared.diagonal(), _FEWEST_PAIRS)
    labels: np.ndarray = connected_components(shared >= _SHARED * np.minimum.outer(sizes, sizes))[1]
    return labels
