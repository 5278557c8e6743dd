import pytest

from hubbub.evaluate.carb import match, score_triples
from hubbub.evaluate.frames import agrees
from hubbub.evaluate.propbank import Labelled, score_roles
from hubbub.text.frames import Triple

GOLD = Labelled(
    ["Police", ",", "shut", "the", "road"],
    [True] * 5,
    ["NNS", ",", "VBD", "DT", "NN"],
    {2: [("agent", 0, 1), ("verb", 2, 3), ("patient", 3, 5)]},
)


def test_only_exact_spans_count_and_a_false_verb_costs_precision():
    found = {2: [("agent", 0, 1), ("verb", 2, 3), ("patient", 4, 5)], 4: [("when", 0, 1)]}
    scores = score_roles([GOLD], [found])
    assert (scores["span F1"], scores["token accuracy"]) == (2 * 1 / (2 + 3), 3 / 5)


def test_spans_move_when_punctuation_goes():
    assert GOLD.unpunctuated().roles == {1: [("agent", 0, 1), ("verb", 1, 2), ("patient", 2, 4)]}


def test_carb_matches_words_part_by_part():
    gold = Triple("the mayor", "closed", "the old bridge")
    assert match(gold, Triple("mayor", "has closed", "the bridge")) == (4 / 5, 4 / 6)
    assert match(gold, gold._replace(predicate="opened")) == (0, 0)
    assert match(Triple("Ann", "said", "no"), Triple("no", "said", "Ann")) == (1, 1)


def test_carb_gives_no_credit_for_saying_a_thing_twice():
    triple = Triple("a", "b", "c")
    scores = score_triples({"one": [triple], "two": [triple]}, {"one": [triple, triple]})
    assert scores == pytest.approx({"precision": 0.5, "recall": 0.5, "F1": 0.5})


def test_an_answer_agrees_by_its_content_words():
    assert agrees("in south Croydon", "Croydon")
    assert not agrees("in the tunnel", "in the morning")
    assert not agrees("", "Croydon")
