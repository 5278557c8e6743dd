from dataclasses import dataclass, field

import numpy as np
import pytest

from hubbub.summarize.keypoints import find_key_points
from hubbub.summarize.matching import MATCH, Matcher, match_sentences

MATCHER = Matcher()
ENDINGS = (".", " at all.", " these days.", " right now.", " in my view.", " any more.")
SAFE = [f"The old bridge is safe for cars{end}" for end in (".", " today.", " still.", " now.")]
UNSAFE = [f"The old bridge is not safe for cars{end}" for end in ENDINGS]
FARES = [
    "Ferry tickets are too expensive.",
    "The ferry costs far too much.",
    "Ferry fares are much too high.",
    "The price of a ferry ticket is too high for families.",
]
THANKS = ["Thank you so much!", "Thanks so much", "thank you very much", "Thanks a lot!"] * 2


def found_in(texts, weights=None):
    weights = np.ones(len(texts)) if weights is None else np.array(weights)
    points = find_key_points(MATCHER.read(texts), weights, MATCHER, checks=100)
    assert all(point.text in texts[point.source] for point in points)
    return [point.text for point in points]


@dataclass(frozen=True)
class Counting(Matcher):
    asked: list = field(default_factory=list)

    def judge(self, sentences, points):
        self.asked.extend(sentences)
        return super().judge(sentences, points)


def match(texts, points, checks, matcher=MATCHER, weights=None):
    claims = MATCHER.read(texts)
    weights = np.ones(len(texts)) if weights is None else np.array(weights)
    return match_sentences(
        claims, MATCHER.read(points), matcher, contexts=claims.texts, weights=weights, checks=checks
    )


def test_opposite_claims_are_two_points_and_chatter_is_none():
    points = found_in(SAFE + UNSAFE + FARES + THANKS)
    assert [sum(point in own for point in points) for own in (SAFE, UNSAFE, FARES)] == [1, 1, 1]
    assert len(points) == 3


def test_one_answer_from_many_voices_is_a_point_and_a_lone_one_is_not():
    assert found_in(["Too expensive", "The seats are uncomfortable."], [500, 1]) == [
        "Too expensive"
    ]


@pytest.mark.parametrize("texts", [[], ["Is it safe?"] * 9, ["The ferry is shit."] * 9, THANKS])
def test_nothing_fit_to_quote_gives_no_points(texts):
    assert found_in(texts) == []


@pytest.mark.parametrize("checks", [0, 2, 100])
@pytest.mark.parametrize(
    ("point", "opposed"),
    [
        (SAFE[0], UNSAFE),
        (UNSAFE[0], SAFE),
        ("The customer service is terrible.", ["The customer service is wonderful."]),
    ],
)
def test_a_contradiction_is_no_match_whatever_the_budget(point, opposed, checks):
    scores, _ = match([point, *opposed], [point], checks)
    assert (scores[:, 0] >= MATCH).tolist() == [True] + [False] * len(opposed)


def test_paraphrases_match_their_point_alone():
    scores, _ = match(FARES + UNSAFE, ["The ferry is overpriced", "The bridge is dangerous"], 100)
    assert (scores >= MATCH).tolist() == [[True, False]] * 4 + [[False, True]] * 6


def test_checks_keep_to_the_budget_and_go_to_the_most_voices():
    matcher = Counting()
    _, checked = match(UNSAFE, ["The bridge is dangerous"], 1, matcher, [1, 1, 1, 90, 1, 1])
    assert matcher.asked == [UNSAFE[3]]
    assert np.flatnonzero(checked).tolist() == [3]


def test_readings_and_verdicts_do_not_depend_on_their_company():
    texts = SAFE + UNSAFE + FARES
    whole, alone = MATCHER.read(texts), MATCHER.read(texts[5:6])
    assert all(map(np.array_equal, vars(whole[5:6]).values(), vars(alone).values()))
    verdicts = MATCHER.judge(texts, [SAFE[0]] * len(texts))
    assert np.array_equal(verdicts[5:6], MATCHER.judge(texts[5:6], SAFE[:1]))
