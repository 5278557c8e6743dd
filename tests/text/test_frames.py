import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.text.frames import Triple, read_frames, read_triples, taggable
from hubbub.text.lemmas import content_terms, root_verb, verb_lemma
from hubbub.text.roles import ROLES, Sentence, roles_of, tags_of


def frames_of(text, *verbs):
    """Each verb is written like "1 agent:0-1 patient:2-4"."""
    roles = {
        int(verb.split()[0]): [
            (role, int(start), int(end))
            for role, start, end in re.findall(r"(\w+):(\d+)-(\d+)", verb)
        ]
        for verb in verbs
    }
    return read_frames(Sentence.of(text), roles)


def test_words_are_divided_as_in_the_treebank():
    words = Sentence.of("I’m sure @aq_council won't pay $3.50 in the U.S. 🎉 #NoWay dont").words
    assert " ".join(words) == "I ’m sure @aq_council wo n't pay $ 3.50 in the U.S. #NoWay do nt"


@given(st.lists(st.tuples(st.sampled_from([*ROLES, None]), st.integers(1, 3))))
def test_spans_survive_their_tags(runs):
    roles, end = [], 0
    for role, length in runs:
        roles += [(role, end, end + length)] * (role is not None)
        end += length
    assert roles_of(tags_of(roles, end)) == roles


def test_a_passive_reads_as_it_was_written_with_its_modal_and_negation():
    (frame,) = frames_of(
        "The bridge may not be closed by police on Monday",
        "5 patient:0-2 modal:2-3 negation:3-4 agent:6-8 when:8-10",
    )
    assert (frame.who, frame.verb, frame.what) == ("The bridge", "may not be closed", "by police")
    assert (frame.when, frame.where, frame.negated) == ("on Monday", None, True)


def test_a_negative_subject_negates():
    assert frames_of("No one died", "2 patient:0-2")[0].negated
    assert not frames_of("Someone died", "1 patient:0-1")[0].negated


@pytest.mark.parametrize(("verb", "asserted"), [("say", True), ("deny", False)])
def test_only_a_reporting_verb_asserts_what_follows_it(verb, asserted):
    outer, inner = frames_of(
        f"Police {verb} cars burned", "1 agent:0-1 patient:2-4", "3 patient:2-3"
    )
    assert (outer.asserted, inner.asserted) == (True, asserted)


def test_a_question_asserts_nothing():
    assert not frames_of("cars burned?", "1 patient:0-1")[0].asserted


def test_the_fullest_of_overlapping_triples_is_kept():
    frames = frames_of(
        "we need buses and need buses at night",
        "1 agent:0-1 patient:2-3",
        "4 agent:0-1 patient:5-8",
    )
    assert [triple for _, triple in read_triples(frames)] == [
        Triple("we", "need", "buses at night")
    ]


def test_circumstances_stand_in_for_a_missing_object():
    frames = frames_of("five died in Croydon", "1 patient:0-1 where:2-4")
    assert read_triples(frames)[0][1] == Triple("five", "died", "in Croydon")


def test_a_long_run_is_tagged_in_pieces():
    assert [len(piece.bounds) for piece in taggable("word " * 170)] == [80, 80, 10]


def test_verbs_of_one_meaning_share_a_root():
    assert root_verb("offered") == root_verb("provides") != root_verb("died")
    lemmas = [verb_lemma(word) for word in ("gave", "dying", "hoping", "hopped", "yeeted")]
    assert lemmas == ["give", "die", "hope", "hop", "yeeted"]


def test_content_terms_are_singular_and_hashtags_are_words():
    assert content_terms("the mayor's #HarbourBridge cars") == ["mayor", "harbour", "bridge", "car"]
