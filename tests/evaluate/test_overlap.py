import pytest

from hubbub.evaluate.overlap import rouge


def test_rouge_agrees_with_a_count_by_hand():
    # 3 of 4 and of 6 words, 1 of 3 and of 5 pairs, and "the bridge ... cars" in order.
    scores = rouge("The bridge bans cars", ["the bridge is closed to cars"])
    assert scores == pytest.approx({"rouge1": 60, "rouge2": 25, "rougeL": 60})


def test_references_are_averaged_and_stemming_is_optional():
    assert rouge("closing bridges", ["closed bridge", "no match"])["rouge1"] == 50
    assert rouge("closing bridges", ["closed bridge"], stem=False)["rouge1"] == 0
