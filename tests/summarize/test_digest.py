import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hubbub.summarize.digest import digest
from hubbub.summarize.select import count_words
from hubbub.vectors import unit

TEXTS = [
    "My cat slept through all of it.",
    "The harbour bridge closed after the storm.",
    "After the storm, the harbour bridge closed.",
    "The storm shut the harbour and its bridge for a week.",
    "Ferry tickets cost far too much.",
]


def quotes(encoder, texts, weights=None, **options):
    weights = np.ones(len(texts)) if weights is None else np.array(weights)
    return [texts[at] for at in digest(texts, encoder.encode(texts), weights, **options)]


def test_it_leads_with_what_most_voices_say(encoder):
    assert "bridge" in quotes(encoder, TEXTS, words=10)[0]
    assert quotes(encoder, TEXTS, [1, 1, 1, 1, 50], words=10) == [TEXTS[4]]


def test_a_rewording_is_left_out_but_a_denial_is_not(encoder):
    assert len(quotes(encoder, TEXTS[1:3], words=100)) == 1
    opposed = [
        "The new harbour bridge is safe to cross.",
        "The new harbour bridge is not safe to cross.",
    ]
    assert len(quotes(encoder, opposed, words=100)) == 2


def test_a_small_side_is_heard(encoder):
    weights, sides = [1, 90, 90, 90, 90], ["few", "many", "many", "many", "many"]
    assert TEXTS[0] not in quotes(encoder, TEXTS, weights, words=14)
    assert TEXTS[0] in quotes(encoder, TEXTS, weights, words=14, sides=sides)


@given(
    st.lists(
        st.tuples(st.text("ab 橋!", max_size=25), st.sampled_from(["x", "y", None])), max_size=9
    ),
    st.integers(1, 20),
)
def test_any_texts_give_distinct_quotes_within_the_length(rows, words):
    texts, sides = [text for text, _ in rows], [side for _, side in rows]
    vectors = unit(np.random.default_rng(0).normal(size=(len(texts), 8)))
    chosen = digest(texts, vectors, np.ones(len(texts)), words=words, sides=sides)
    assert bool(chosen) == bool(texts)
    assert len(set(chosen)) == len(chosen)
    assert len(chosen) == 1 or sum(count_words(texts[at]) for at in chosen) <= words
