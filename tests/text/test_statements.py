import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.text.statements import as_read, clauses, form, in_context, is_negated, statements


def test_addressees_and_asides_go_but_a_short_answer_and_a_subject_stay():
    assert statements("@air Wow. You lost my bag. You lost my bag.") == ["You lost my bag."]
    assert statements("Too expensive") == ["Too expensive"]
    assert statements("https://example.org 🙂") == []
    (sentence,) = statements(".@MayorQuill never asked us")
    assert as_read(sentence) == "Mayor Quill never asked us"


def test_only_a_short_post_is_the_context_of_its_sentences():
    assert in_context(["We met.", "It was bad."]) == ["We met. It was bad."] * 2
    assert in_context(["We met."] * 50) == ["We met."] * 50


def test_a_clause_is_quoted_alone_only_where_it_is_asserted():
    reasoned = "The bridge should close because the cracks are growing"
    assert clauses(reasoned) == ["The bridge should close", "the cracks are growing"]
    assert clauses(f"They say {reasoned}") == clauses(f"If it rains, {reasoned}") == []
    assert clauses("The bridge did not close because the cracks were growing") == []


@pytest.mark.parametrize(
    "unfit", ["Is the bridge safe for cars?", "This bridge is shit today", "The bridge is not…"]
)
def test_questions_swearing_and_cut_sentences_are_never_key_points(unfit):
    assert form(unfit) == 0


@pytest.mark.parametrize("verb", ["mustn’t", "needn't", "SHAN'T", "cant"])
def test_a_contraction_negates(verb):
    assert is_negated(f"We {verb} close it")
    assert not is_negated("We must close it")


def test_a_general_claim_has_better_form_than_an_anecdote():
    assert form("The ferry is always late.") > form("and my 8:15 ferry was late again today")


@given(
    st.lists(
        st.sampled_from(["we", "it is", "Shops", "because", "and", ",", ";", "#a", ".@b", "."])
    )
)
def test_clauses_are_verbatim_and_form_is_a_share(words):
    for sentence in statements(" ".join(words)):
        assert all(clause in sentence for clause in clauses(sentence))
        assert 0 <= form(sentence) <= 1
