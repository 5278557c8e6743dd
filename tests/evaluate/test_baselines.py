import pytest

from hubbub.errors import InputError
from hubbub.evaluate.baselines import BASELINES, SUMY, baseline_summary

SENTENCES = [
    "Parking is dear.",
    "The harbour bridge closed after the storm damaged its cables.",
    "Storm damage closed the harbour bridge.",
    "The cables snapped in the storm.",
    "The ferry replaces the harbour bridge.",
    "Parking is dear.",
]


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_quotes_distinct_sentences_within_the_length(name):
    summary = baseline_summary(name, SENTENCES, 16)
    assert summary
    assert len(set(summary)) == len(summary)
    assert set(summary) <= set(SENTENCES)
    assert len(" ".join(summary).split()) <= 16
    assert baseline_summary(name, [], 16) == []


@pytest.mark.parametrize("name", SUMY)
def test_sumy_ranks_by_content_not_by_position(name):
    assert "harbour bridge" in baseline_summary(name, SENTENCES[:-1], 100)[0]


def test_most_reposted_counts_copies():
    assert baseline_summary("reposted", SENTENCES[1:] + SENTENCES[:1], 3) == ["Parking is dear."]


def test_an_unknown_baseline_is_refused():
    with pytest.raises(InputError, match="lexrank"):
        baseline_summary("pagerank", SENTENCES, 10)
