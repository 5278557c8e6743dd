"""Parts like events that lie far apart in time."""

import numpy as np

# Two bursts are two events if their middles lie this many days apart, and this many times the
# sum of their spreads. A subject that runs on evenly gives a ratio of 2, and stays whole.
APART_DAYS, _APART_SPREADS = 90, 5


def find_episodes(days: np.ndarray, posts: np.ndarray, smallest: int) -> np.ndarray:
    """For each of the ascending `days`, the first day of its episode."""
    cut = _best_cut(days, posts, smallest)
    if cut is None:
        return np.full(len(days), days[0])
    sides = (slice(cut), slice(cut, None))
    return np.concatenate([find_episodes(days[side], posts[side], smallest) for side in sides])


def _best_cut(days: np.ndarray, posts: np.ndarray, smallest: int) -> int | None:
    before = np.cumsum(posts)[:-1]
    after = posts.sum() - before
    allowed = np.flatnonzero((before >= smallest) & (after >= smallest))
    if days[-1] - days[0] < APART_DAYS or not len(allowed):
        return None
    # Otsu's threshold finds two bursts among scattered posts; the longest silence, one of many.
    mass = np.cumsum(days * posts.astype(float))
    distance = (mass[-1] - mass[:-1]) / after - mass[:-1] / before
    gaps = np.diff(days)
    for merit in (before * after * distance**2, gaps):
        cut = int(allowed[merit[allowed].argmax()]) + 1
        (early, early_spread), (late, late_spread) = (
            _middle_and_spread(days[side], posts[side]) for side in (slice(cut), slice(cut, None))
        )
        is_distinct = late - early >= _APART_SPREADS * (early_spread + late_spread)
        if (is_distinct and late - early >= APART_DAYS) or _is_silence(gaps, cut - 1):
            return cut
    return None


def _is_silence(gaps: np.ndarray, at: int) -> bool:
    """A long gap in a subject that otherwise comes up every few days."""
    return bool(gaps[at] >= max(APART_DAYS, 30 * np.median(gaps)))


def _middle_and_spread(days: np.ndarray, posts: np.ndarray) -> tuple[float, float]:
    """The median and the median distance from it, which a few false dates do not move."""
    middle = np.quantile(days, 0.5, weights=posts, method="inverted_cdf")
    spread = np.quantile(np.abs(days - middle), 0.5, weights=posts, method="inverted_cdf")
    return float(middle), float(spread)
