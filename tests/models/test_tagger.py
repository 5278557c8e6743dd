from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.models.tagger import MAY_FOLLOW, WEIGHTS, best_paths, load_tagger, word_states
from hubbub.text.roles import TAGS, Sentence, roles_of

SENTENCES = [
    "John met Sara privately, in the hall, on Monday to discuss their relationship.",
    "police closed the bridge on monday #HarbourBridge #traffic",
    "The council will not reopen the pier.",
]


@pytest.fixture(scope="module")
def tagger():
    return load_tagger()


def test_paper_ones_example(tagger):
    met = tagger.frames(SENTENCES[:1])[0][0]
    assert (met.who, met.verb, met.what, met.how) == ("John", "met", "Sara", "privately")
    assert (met.where, met.when) == ("in the hall", "on Monday")
    assert met.why == "to discuss their relationship"


def test_lower_case_hashtags_and_no_punctuation(tagger):
    ((frame,),) = tagger.frames(SENTENCES[1:2])
    assert (frame.who, frame.what, frame.when) == ("police", "the bridge", "on monday")


def test_auxiliaries_have_no_frame_of_their_own_and_negation_stays(tagger):
    ((frame,),) = tagger.frames(["The pier hasn't been repaired."])
    assert (frame.who, frame.verb, frame.negated) == ("The pier", "hasn't been repaired", True)


def test_frames_do_not_depend_on_the_batch(tagger):
    assert tagger.frames(SENTENCES) == [tagger.frames([one])[0] for one in SENTENCES]


def test_texts_without_words_or_of_any_length(tagger):
    texts = ["", "🎉", "https://example.org", "́", "橋" * 3000, "we walk and " * 300]
    *empty, _, long = tagger.tag_texts(texts)
    assert empty == [[]] * 4
    assert len(long) > 100


@given(st.integers(0, 10_000))
def test_viterbi_finds_the_best_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    scores, steps, lengths = (
        rng.normal(size=(4, 2, 3)),
        rng.normal(size=(3, 3)),
        rng.integers(1, 5, 2),
    )
    for row, path in enumerate(best_paths(scores, lengths, steps).T):
        best = max(
            product(range(3), repeat=lengths[row]),
            key=lambda tags, row=row: sum(
                steps[a, b] + scores[at, row, b] for at, (a, b) in enumerate(pairwise((0, *tags)))
            ),
        )
        assert tuple(path[: lengths[row]]) == best


def test_the_tagger_agrees_with_the_network_that_was_trained(tagger):
    import torch
    from safetensors.torch import load_file

    from hubbub.train.tagger_network import TaggerNetwork

    sentences = list(map(Sentence.of, SENTENCES))
    network = TaggerNetwork(4 * 384, 1).eval()
    network.load_state_dict(load_file(WEIGHTS), strict=False)
    steps = np.where(MAY_FOLLOW, network.transitions.detach(), -np.inf)
    found = tagger.roles(sentences)
    for at, features in word_states(tagger._bert, sentences):
        with torch.no_grad():
            states = network.read(torch.from_numpy(features)[None])
            verbs = (network.is_verb(states).flatten() > 0).nonzero().flatten()
            scores = network.tag_scores(states.expand(len(verbs), -1, -1), verbs).transpose(0, 1)
        paths = best_paths(scores.numpy(), np.full(len(verbs), len(features)), steps).T
        expected = [roles_of([TAGS[tag] for tag in path]) for path in paths]
        assert found[at] == dict(zip(verbs.tolist(), expected, strict=True))
