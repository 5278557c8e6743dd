import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import poisson

from hubbub.cluster.peaks import bin_width, find_peaks, peaks_above_mean, surge

START, HOUR, DAY = 1_700_006_400, 3600, 86_400


def arrivals(rates, step, seed=0):
    """Poisson times at `rates[i]` posts for each `step` seconds."""
    rng = np.random.default_rng(seed)
    steps = np.repeat(np.arange(len(rates)), rng.poisson(rates))
    return np.sort(START + step * steps + rng.integers(step, size=len(steps)))


def peaks(seconds, terms=None, limit=15):
    terms = csr_array((len(seconds), 0) if terms is None else terms.astype(float))
    return find_peaks(seconds, np.ones(len(seconds)), terms, width=bin_width(seconds), limit=limit)


def holds(found, *offsets):
    return len(found) == len(offsets) and all(
        peak.start <= START + offset < peak.end for peak, offset in zip(found, offsets, strict=True)
    )


@pytest.mark.parametrize(("span", "width"), [(2 * HOUR, 30), (7 * DAY, 1800), (900 * DAY, 2 * DAY)])
def test_the_width_fits_the_span_whatever_the_false_dates(span, width):
    seconds = arrivals(np.full(200, 100), span // 200)
    assert bin_width(seconds) == bin_width(np.append(seconds, [0, 0, 4_000_000_000])) == width


def test_bare_dates_are_binned_by_the_day():
    assert bin_width(arrivals(np.full(30, 100), DAY) // DAY * DAY) == DAY


def test_surge_is_the_poisson_likelihood_ratio():
    seen, expected = np.array([30, 5]), np.array([10.0, 10.0])
    assert surge(seen, expected) == pytest.approx(
        [poisson.logpmf(30, 30) - poisson.logpmf(30, 10), 0]
    )


@pytest.mark.parametrize("seed", range(5))
def test_drift_a_gap_and_false_dates_are_no_peaks(seed):
    rates = np.linspace(40, 400, 180)
    rates[60:120] = 0
    rates[20:22] *= 3
    seconds = np.append(np.zeros(200, int), arrivals(rates, 60, seed))
    assert holds(peaks(seconds), 20 * 60 + 45)


@pytest.mark.parametrize("seed", range(5))
def test_the_daily_rhythm_is_no_peak_but_a_busy_night_is(seed):
    rates = np.tile([20.0] * 8 + [300] + [120] * 9 + [400] + [50] * 5, 8)
    rates[4 * 24 + 3] = 150
    assert holds(peaks(arrivals(rates, HOUR, seed)), 4 * DAY + 3 * HOUR + 1800)


def test_one_peak_of_volume_is_two_when_its_words_change():
    rates = np.full(90, 60)
    rates[40:46] = 300
    seconds = arrivals(rates, 60)
    minute = (seconds - START) // 60
    terms = np.column_stack([(minute >= first) & (minute < first + 3) for first in (40, 43)])
    assert holds(peaks(seconds, terms), 41 * 60, 44 * 60)


def test_the_papers_peaks_are_three_minute_means_over_the_mean_and_a_deviation():
    rates = np.full(60, 50)
    rates[30:36] = 200
    (peak,) = peaks_above_mean(arrivals(rates, 60), width=30, limit=15)
    assert (peak.start - START, peak.end - START) == (30 * 60, 36 * 60)


@given(st.lists(st.sampled_from([0, 1, 5, 80]), min_size=1, max_size=60), st.integers(1, 4))
def test_peaks_are_few_short_and_apart(rates, limit):
    seconds = np.append(START, arrivals(rates, 30))
    found = peaks(seconds, (seconds // 200 % 3)[:, None] == np.arange(3), limit)
    edges = [edge for peak in found for edge in (peak.start, peak.peak_at, peak.end)]
    assert len(found) <= limit
    assert edges == sorted(edges)
    assert all(0 < peak.end - peak.start <= 10 * bin_width(seconds) for peak in found)
