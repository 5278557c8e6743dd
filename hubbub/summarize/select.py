"""Chooses the best quotes that fit a length and do not repeat each other."""

from collections.abc import Sequence

import numpy as np

from hubbub.text.words import split_words


def count_words(text: str) -> int:
    """What a text costs against `--words`."""
    return max(len(split_words(text)), len(text.split()))


def select_quotes(
    texts: Sequence[str],
    vectors: np.ndarray,
    merit: np.ndarray,
    *,
    words: int,
    variety: float = 0.5,
    repeat: float = 0.8,
) -> list[int]:
    """Positions of quotes by maximal marginal relevance (Carbonell and Goldstein, 1998).

    Each next quote has the highest `merit` less `variety` times its cosine to the nearest one
    taken. A cosine of `repeat` or more rules it out. The total stays within `words`, except
    that a quote is never cut: if none fits, the shortest stands alone. Ties go to the earlier.
    """
    lengths = np.array([count_words(text) for text in texts])
    nearest = np.zeros(len(texts))
    chosen: list[int] = []
    while (is_open := (lengths <= words) & (nearest < repeat)).any():
        best = int(np.where(is_open, merit - variety * nearest, -np.inf).argmax())
        chosen.append(best)
        words -= lengths[best]
        nearest = np.maximum(nearest, vectors @ vectors[best])
        nearest[best] = repeat
    return chosen or ([int(lengths.argmin())] if len(texts) else [])
