"""Finds the moments at which more people post, or post about something new."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array
from scipy.special import kl_div

from hubbub.period import DAY, HOUR, MINUTE

# People take half a minute to react, so a finer bin would show only noise.
_WIDTHS = (
    *(30, MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 15 * MINUTE, 30 * MINUTE),
    *(HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR),
    *(DAY, 2 * DAY, 7 * DAY, 14 * DAY, 30 * DAY, 91 * DAY, 365 * DAY),
)
_MAX_BINS, _POSTS_PER_BIN = 500, 4
# In bins: the rise that is scored, the longest peak, and how far the usual level looks each way.
_RISE, _LONGEST, _CONTEXT = 3, 10, 20
# A log-likelihood ratio: what a rise of five standard deviations scores.
_EVIDENCE = 12.5
# A peak is over when it has fallen to this part of its height.
_FADED = 0.3


@dataclass(frozen=True)
class Peak:
    """From `start` up to `end`, in seconds since 1970. `peak_at` starts its fullest bin."""

    start: int
    end: int
    peak_at: int
    score: float


def bin_width(seconds: np.ndarray) -> int:
    """The finest width that gives a few hundred bins at most, each with a few posts.

    Only bins that hold a post count, so neither a gap nor a false date stretches them.
    """
    steps = np.diff(np.unique(seconds))
    # Times that are rounded, such as bare dates, must not leave empty bins between them.
    finest = np.median(steps) if len(steps) else 0
    most = min(_MAX_BINS, len(seconds) / _POSTS_PER_BIN)
    fitting = (
        width for width in _WIDTHS if width >= finest and len(np.unique(seconds // width)) <= most
    )
    return next(fitting, _WIDTHS[-1])


def surge(seen: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The Poisson log-likelihood ratio of counts above what was expected, and else 0."""
    return np.where(seen > expected, kl_div(seen, expected), 0)


@dataclass(frozen=True)
class _Timeline:
    """The bins that hold a post. Leaving out the others keeps gaps out of the usual level."""

    width: int
    bins: np.ndarray
    volume: np.ndarray
    terms: np.ndarray

    @classmethod
    def of(cls, seconds: np.ndarray, weights: np.ndarray, terms: csr_array, width: int) -> Self:
        bins, home = np.unique(seconds // width, return_inverse=True)
        members = csr_array((weights, (home, np.arange(len(home)))))
        counts = members @ terms
        is_common = counts.max(axis=0).toarray() >= 2 if counts.nnz else []
        # A few bins far from all others are false dates, such as the first second of 1970.
        stretch = np.cumsum(np.diff(bins, prepend=bins[0]) > _MAX_BINS)
        kept = np.bincount(stretch)[stretch] > _RISE
        common = counts[:, np.flatnonzero(is_common)].toarray().astype(np.float32)
        return cls(width, bins[kept], members.sum(axis=1)[kept], common[kept])

    def ahead(self, counts: np.ndarray, bins: int) -> np.ndarray:
        """For each bin, the sum over it and those that follow it within `bins`."""
        return _sums(counts, np.arange(len(counts)), np.searchsorted(self.bins, self.bins + bins))

    def behind(self, counts: np.ndarray, bins: int) -> np.ndarray:
        """For each bin, the sum over those that precede it within `bins`."""
        return _sums(counts, np.searchsorted(self.bins, self.bins - bins), np.arange(len(counts)))

    @cached_property
    def rhythm(self) -> np.ndarray:
        """How busy each bin's time of day, or day of the week, is in most of the cycles."""
        slots = (DAY if self.width < DAY else 7 * DAY) / self.width
        rhythm = np.ones(len(self.bins))
        if slots > 1 and slots.is_integer() and len(np.unique(self.bins // slots)) >= 3:
            relative = self.volume / _running_median(self.volume, int(slots))
            for slot in np.unique(self.bins % slots):
                if (is_in := self.bins % slots == slot).sum() >= 3:
                    rhythm[is_in] = np.median(relative[is_in])
        return rhythm

    @cached_property
    def usual(self) -> np.ndarray:
        """The volume to expect of each bin, given its drift and rhythm."""
        usual: np.ndarray = self.rhythm * _running_median(self.volume / self.rhythm, _CONTEXT)
        return usual

    def volume_rise(self) -> np.ndarray:
        """The evidence that volume rises at each bin, over both its usual and its last level."""
        seen, usual = self.ahead(self.volume, _RISE), self.ahead(self.usual, _RISE)
        lately = self.behind(self.volume, _RISE) / np.maximum(self.behind(self.usual, _RISE), 1e-9)
        expected = usual * np.maximum(1, lately)
        # Crowds vary more than a Poisson count. The median step from bin to bin says by how much.
        level = self.volume / self.usual
        steps = np.diff(level) ** 2 / (level / self.usual)[1:]
        # 0.91 is the median of the squared difference between two standard normal values.
        rise: np.ndarray = surge(seen, expected) / max(1, np.median(steps) / 0.91)
        return rise

    def term_rises(self) -> np.ndarray:
        """The evidence that each term's share rises at each bin, over any share it has had."""
        share = self.terms.sum(axis=0) / self.volume.sum()
        usual = share
        for bins in (_RISE, _CONTEXT):
            volume = self.behind(self.volume, bins)[:, None]
            usual = np.maximum(usual, (self.behind(self.terms, bins) + share) / (volume + 1))
        expected = usual * self.ahead(self.volume, _RISE)[:, None]
        # One more than expected: a rare word in two posts is no news.
        return surge(self.ahead(self.terms, _RISE), expected + 1)

    def peak(self, first: int, stop: int, signal: np.ndarray, score: float) -> Peak:
        """The peak from bin `first` until `signal` fades, at the latest before bin `stop`."""
        stop = min(stop, int(np.searchsorted(self.bins, self.bins[first] + _LONGEST)))
        top = first + int(signal[first : min(stop, first + _RISE)].argmax())
        last = top
        while last + 1 < stop and signal[last + 1 : last + 3].max() > _FADED * signal[top]:
            last += 1
        last = max(last, min(stop, int(np.searchsorted(self.bins, self.bins[first] + _RISE))) - 1)
        at = first + int(self.volume[first : last + 1].argmax())
        start, end, peak_at = (self.bins[[first, last, at]] * self.width).tolist()
        return Peak(start, end + self.width, peak_at, score)


def find_peaks(
    seconds: np.ndarray, weights: np.ndarray, terms: csr_array, *, width: int, limit: int
) -> list[Peak]:
    """The `limit` strongest peaks, in order of time. `terms` says which post has which term.

    A peak starts where the volume or the share of some terms jumps. So a second one can start
    on the shoulder of the first, if its words are new.
    """
    line = _Timeline.of(seconds, weights, terms, width)
    if len(line.bins) < 2 * _RISE:
        return []
    rises = line.term_rises()
    leaders = np.argsort(-rises, axis=1, kind="stable")[:, :3]
    news = np.take_along_axis(rises, leaders, axis=1)
    scores = line.volume_rise() + news.sum(axis=1) / 2

    def continues(one: int, other: int) -> bool:
        apart = abs(line.bins[one] - line.bins[other])
        subjects = (set(leaders[at, :1][news[at, :1] > 0]) for at in (one, other))
        return bool(apart < _RISE or (apart < _LONGEST and set.intersection(*subjects)))

    firsts: list[int] = []
    for first in np.argsort(-scores, kind="stable"):
        if scores[first] < _EVIDENCE or len(firsts) == limit:
            break
        if not any(continues(first, other) for other in firsts):
            firsts.append(int(first))
    firsts.sort()
    peaks = []
    for first, stop in zip(firsts, [*firsts[1:], len(scores)], strict=False):
        subject = line.terms[:, leaders[first][news[first] > _EVIDENCE / 2]].sum(axis=1)
        signal = subject if subject.any() else line.volume - line.usual
        peaks.append(line.peak(first, stop, signal, float(scores[first])))
    return peaks


def peaks_above_mean(
    seconds: np.ndarray, *, width: int, limit: int, step: int | None = None
) -> list[Peak]:
    """Andy et al.'s peaks: runs of steps whose volume is a standard deviation over the mean.

    A step is `step` seconds, or else six bins, which in a match or a show is their three minutes.
    """
    step = step or 6 * width
    steps, volume = np.unique(seconds // step, return_counts=True)
    high = np.flatnonzero(volume > volume.mean() + volume.std())

    def peaks() -> Iterator[Peak]:
        for run in np.split(high, np.flatnonzero(np.diff(steps[high]) > 1) + 1):
            if len(run):
                top = run[volume[run].argmax()]
                start, last, at = (steps[[run[0], run[-1], top]] * step).tolist()
                yield Peak(
                    start, last + step, at, float((volume[top] - volume.mean()) / volume.std())
                )

    strongest = sorted(peaks(), key=lambda peak: -peak.score)[:limit]
    return sorted(strongest, key=lambda peak: peak.start)


def _sums(counts: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    totals = np.insert(np.cumsum(counts, axis=0, dtype=float), 0, 0, axis=0)
    sums: np.ndarray = totals[stops] - totals[starts]
    return sums


def _running_median(values: np.ndarray, reach: int) -> np.ndarray:
    windows = sliding_window_view(np.pad(values, reach, mode="symmetric"), 2 * reach + 1)
    medians: np.ndarray = np.median(windows, axis=1)
    return medians
