import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import check_grad

from hubbub.models.tagger import load_tagger
from hubbub.models.views import SENTIMENT, load_view
from hubbub.summarize.autoencoder import autoencode, reconstruction_loss
from hubbub.summarize.perspective import METHODS, Candidate, Summarizer
from hubbub.summarize.select import count_words
from hubbub.summarize.triples import centroid_merit, entity_merit
from hubbub.text.frames import Triple
from hubbub.vectors import unit

TEXTS = [
    "The council closed the bridge to cars. Traders fear a loss of custom.",
    "The council has closed the bridge to cars!",
    "The council sold the bridge tolls last year.",
    "My cat knocked a plant off the shelf.",
    "Follow me for free bets and click here",
]


def candidates(texts, is_english=True):
    return [Candidate(str(at), text, is_english, 1, 1, 10.0**at) for at, text in enumerate(texts)]


@pytest.fixture(scope="module")
def summarizer(encoder):
    return Summarizer(load_tagger(), encoder, load_view(SENTIMENT), sentences=50)


@settings(max_examples=12)
@given(st.sampled_from(METHODS), st.integers(10, 60))
def test_summaries_quote_their_posts_within_the_budget_and_without_repeats(
    summarizer, method, words
):
    quotes, _ = summarizer.summarize(candidates(TEXTS), method, words=words)
    assert 0 < sum(count_words(quote.text) for quote in quotes) <= words
    assert all(quote.text in TEXTS[int(quote.post_id)] for quote in quotes)
    assert sum("closed the bridge" in quote.text for quote in quotes) <= 1
    assert "4" not in [quote.post_id for quote in quotes]


@pytest.mark.parametrize(
    ("method", "word"), [("entity", "council"), ("triple", "council"), ("social", "cat")]
)
def test_each_method_leads_with_what_it_values(summarizer, method, word):
    best, *_ = summarizer.summarize(candidates(TEXTS), method, words=30)[0]
    assert word in best.triple.subject
    assert best.sentiment in ("negative", "neutral", "positive")


def test_a_denial_is_no_repeat(summarizer):
    texts = ["The new bridge is safe for cars.", "The new bridge is not safe for cars."]
    assert len(summarizer.summarize(candidates(texts), "triple", words=30)[0]) == 2


def test_other_languages_are_quoted_but_not_tagged(summarizer):
    german = candidates(["Die Stadt sperrt die Brücke für Autos."], is_english=False)
    assert [quote.triple for quote in summarizer.summarize(german, "triple", words=30)[0]] == [None]
    assert summarizer.summarize(german, "entity", words=30) == ([], 1)


def test_reading_stops_at_the_cap(summarizer):
    assert summarizer.summarize(candidates(TEXTS[:1] * 40), "entity", words=30)[1] == 25


def test_alpha_weighs_the_subject_against_the_object():
    pairs = [
        ("mayors", "tolls"),
        ("the mayor", "ferries"),
        ("cyclists", "bridge"),
        ("kids", "bridges"),
    ]
    triples = [Triple(subject, "want", thing) for subject, thing in pairs]
    for alpha, first in ((1, [True, True, False, False]), (0, [False, False, True, True])):
        merit = entity_merit(triples, ["want"] * 4, np.ones(4), alpha=alpha)
        assert (merit == merit.max()).tolist() == first


def test_a_rare_root_verb_ranks_last():
    verbs = ["offered", "provides", "died"]
    merit = entity_merit(
        [Triple("mayor", v, "bridge") for v in verbs], verbs, np.ones(3), alpha=0.5
    )
    assert merit[0] == merit[1] > merit[2]


def test_the_autoencoders_gradient_is_right():
    rng = np.random.default_rng(0)
    rows, start = rng.normal(size=(9, 5)), rng.normal(size=2 * 5 * 2)
    loss, slope = (lambda flat, at=at: reconstruction_loss(flat, rows)[at] for at in (0, 1))
    assert check_grad(loss, slope, start) < 1e-4


def test_strays_lie_far_from_the_centroid():
    rng = np.random.default_rng(0)
    topics = unit(rng.normal(size=384)) + unit(rng.normal(size=(40, 384)))
    typical = topics.repeat(5, axis=0) + 0.02 * rng.normal(size=(200, 384))
    vectors = unit(np.vstack([typical, rng.normal(size=(10, 384))])).astype(np.float32)
    assert autoencode(vectors).shape == (210, 32)
    assert set(np.argsort(centroid_merit(vectors, np.ones(210)))[:10]) == set(range(200, 210))
