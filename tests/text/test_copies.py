import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.text.clean import as_displayed, without_links
from hubbub.text.copies import BLOCK, Fingerprint, Folding, fingerprint

BASE = "Engineers say the Harbour Bridge is safe for 40 tonnes until June"


def distinct(*posts):
    prints = {
        found.key: found for found in (fingerprint(without_links(as_displayed(p))) for p in posts)
    }
    folding = Folding()
    return len({folding.fullest(prints[key]) for key in sorted(prints, reverse=True)})


@pytest.mark.parametrize(
    "copy",
    [
        f"RT @desk: {BASE}",
        f"RT @desk: {BASE[:45]}…",
        f"{BASE.upper()}!! https://example.org/1",
        f"{BASE} #AlderQuay #bridge",
        f"BREAKING: {BASE} via @desk",
        f"Wow, {BASE} 😮",
        BASE.replace("the Harbour Bridge", "#HarbourBridge"),
    ],
)
def test_copies_fold(copy):
    assert distinct(BASE, copy) == 1


@pytest.mark.parametrize(
    "other",
    [
        BASE.replace("is safe", "is not safe"),
        BASE.replace("safe", "unsafe"),
        BASE.replace("40", "4.0"),
        BASE.replace("40", "-40"),
        BASE.replace("Harbour", "Mill"),
        f"{BASE} #not",
        f"{BASE}?",
        f"{BASE} but they are wrong",
        f"@mayor {BASE}",
    ],
)
def test_a_negation_number_or_name_keeps_texts_apart(other):
    assert distinct(BASE, other) == 2


def test_a_cut_text_that_two_texts_complete_joins_neither():
    assert distinct(f"{BASE} at least", f"{BASE} at most", f"RT @desk: {BASE} at…") == 3


def test_texts_with_different_tags_stay_apart():
    assert distinct(f"{BASE} #Northbank", f"{BASE} #OldTown") == 2


@given(st.sets(st.text("ab", max_size=5), min_size=1))
def test_folding_in_one_pass_agrees_with_comparing_all_pairs(endings):
    keys = sorted(("x" * BLOCK + ending for ending in endings), reverse=True)
    leaves = [
        key for key in keys if not any(other != key and other.startswith(key) for other in keys)
    ]
    folding = Folding()
    for key in keys:
        completions = [leaf for leaf in leaves if leaf.startswith(key)]
        expected = completions[0] if len(completions) == 1 else key
        assert folding.fullest(Fingerprint(key, len(key), cut=True)) == expected
