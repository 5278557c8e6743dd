from dataclasses import replace

from hubbub.summarize.cards import vote_card
from hubbub.text.frames import Frame

CLOSED = Frame("Police", "closed", "the bridge", None, None, None, None, False, "closed", True)
NOT_CLOSED = replace(CLOSED, verb="did not close", head="close", negated=True)


def card(*frames, voices=None):
    found = vote_card([[frame] for frame in frames], voices or [1] * len(frames))
    return {one.slot: (one.answer, sorted(one.texts)) for one in found}


def test_wordings_of_one_answer_count_together_and_unsupported_slots_stay_empty():
    reworded = replace(CLOSED, who="the police", verb="are closing", head="closing", why="for fun")
    assert card(CLOSED, reworded) == {
        "who": ("Police", [0, 1]),
        "what": ("closed the bridge", [0, 1]),
    }


def test_a_denial_does_not_count_towards_the_deed():
    assert card(CLOSED, CLOSED, CLOSED, NOT_CLOSED)["what"] == ("closed the bridge", [0, 1, 2])
    assert card(CLOSED, NOT_CLOSED, NOT_CLOSED)["what"] == ("did not close the bridge", [1, 2])


def test_different_numbers_are_different_answers():
    five, nine = (replace(CLOSED, what=f"{count} roads") for count in (5, 9))
    assert card(five, nine, nine)["what"] == ("closed 9 roads", [1, 2])


def test_pronouns_slurs_and_what_is_not_asserted_give_no_answer():
    assert "who" not in card(replace(CLOSED, who="They"), voices=[9])
    assert card(replace(CLOSED, who="those bastards"), voices=[9]) == {}
    assert card(replace(CLOSED, asserted=False), voices=[9]) == {}


def test_someone_elses_deed_names_them():
    others = [replace(CLOSED, who="Drivers", verb=v, head=v) for v in ("use", "love", "need")]
    found = card(CLOSED, CLOSED, *others)
    assert (found["who"][0], found["what"][0]) == ("Drivers", "Police closed the bridge")


def test_when_must_be_a_time_and_a_named_place_is_where():
    found = card(replace(CLOSED, when="finally", what="a bridge in Alder Quay"), voices=[2])
    assert "when" not in found
    assert found["where"][0] == "in Alder Quay"
