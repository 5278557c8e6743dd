"""How sure a share is, and whether a key point divides the sides."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

# With fewer voices than this, a share is marked as a small sample.
SMALL_SAMPLE = 30
INTERVAL_CAVEAT = (
    "Intervals are 95% Wilson intervals, as if these voices were drawn at random. They leave out "
    "who chose to post, how the posts were collected, and the matcher's errors. It misses more "
    "matches than it invents, so shares run low."
)
Contrast = Literal["divides", "shared", "unclear"]
_Z = 1.959963984540054
_RATIO, _CHANCE = 1.5, 0.01


def wilson(count: Any, total: Any) -> tuple[Any, Any]:
    """The 95% interval of `count / total`, for numbers, arrays or Spark columns."""
    centre = count + _Z**2 / 2
    margin = (count * (1 - count / total) + _Z**2 / 4) ** 0.5 * _Z
    return (centre - margin) / (total + _Z**2), (centre + margin) / (total + _Z**2)


def contrast(voices: Sequence[int], totals: Sequence[int]) -> tuple[Contrast, int | None]:
    """What a point's `voices` among the sides' `totals` show, and who leads if it divides.

    It divides if one side's share is 1.5 times that of the rest, or the reverse, and Fisher's exact
    test gives under 1% after Bonferroni's correction. It is shared if it does not, and at least
    two sides each have three voices for it and shares within that ratio.
    """
    from scipy.stats import hypergeom

    made, sizes = np.array(voices), np.array(totals)
    if len(sizes) < 2:
        return "unclear", None
    shares, others = made / sizes, (made.sum() - made) / (sizes.sum() - sizes)
    by_chance = hypergeom(sizes.sum(), made.sum(), sizes)
    above, below = by_chance.sf(made - 1), by_chance.cdf(made)
    is_far = np.maximum(shares, others) >= _RATIO * np.minimum(shares, others)
    if (is_far & (np.minimum(above, below) * len(sizes) < _CHANCE)).any():
        return "divides", int(above.argmin())
    return ("shared" if ((made >= 3) & ~is_far).sum() >= 2 else "unclear"), None
