"""Gathers a corpus's events under a few themes."""

import numpy as np

from hubbub.vectors import renumber, sums_by, unit

MOST_THEMES = 20
# Ward's method takes quadratic memory. Smaller events go to the nearest theme.
_MOST_FITTED = 2000


def find_themes(centres: np.ndarray) -> np.ndarray:
    """A label for each event's unit centre. The events come largest first."""
    count = min(MOST_THEMES, max(10, len(centres) // 3))
    if len(centres) <= count:
        return np.arange(len(centres))

    from scipy.cluster.hierarchy import fcluster, linkage

    fitted, rest = centres[:_MOST_FITTED], centres[_MOST_FITTED:]
    labels = renumber(fcluster(linkage(fitted, "ward"), count, "maxclust"))
    return np.concatenate([labels, (rest @ unit(sums_by(labels, fitted)).T).argmax(axis=1)])
