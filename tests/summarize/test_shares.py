import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact

from hubbub.summarize.shares import contrast, wilson

COUNTS = st.tuples(st.integers(0, 60), st.integers(1, 300)).map(lambda n: (n[0], sum(n)))


@given(COUNTS)
def test_the_interval_agrees_with_scipy(counts):
    expected = binomtest(*counts).proportion_ci(method="wilson")
    assert wilson(*counts) == pytest.approx(tuple(expected), abs=1e-9)


@given(COUNTS, COUNTS)
def test_two_sides_divide_when_fishers_test_and_the_ratio_say_so(one, other):
    shares = [made / size for made, size in (one, other)]
    table = [[made, size - made] for made, size in (one, other)]
    chance = min(fisher_exact(table, tail).pvalue for tail in ("less", "greater"))
    kind, leader = contrast(*zip(one, other, strict=True))
    assert (kind == "divides") == (chance < 0.005 and max(shares) >= 1.5 * min(shares))
    assert leader == (shares.index(max(shares)) if kind == "divides" else None)


def test_few_voices_show_nothing_and_like_shares_are_shared():
    assert contrast([3, 0], [10, 10]) == contrast([5], [9]) == ("unclear", None)
    assert contrast([30, 11, 2], [300, 100, 20]) == ("shared", None)
