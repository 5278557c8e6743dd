from types import SimpleNamespace

import pytest

from hubbub.errors import InputError
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.models.writer import KEY_POINT, choose_writer, load_writer
from hubbub.summarize.matching import Matcher
from hubbub.summarize.written import central_sentences, find_fault, write_checked

POSTS = [
    "Ferry tickets in Northbank are too expensive.",
    "The ferry costs far too much. 12 pounds for one ticket is too much.",
    "Ferry fares are much too high.",
]


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("Ferries in Northbank cost too much.", None),
        ("12 pounds is too much for a ticket.", None),
        ("15 pounds is too much for a ticket.", "number"),
        ("The ferry crew wants better pay.", "unsupported"),
        ("Hundreds find the ferry too expensive.", "number"),
        ("Ferry tickets in Oslo are too expensive.", "name"),
        ("Oslo has expensive ferry tickets.", "name"),
        ("Ferry tickets are not expensive.", "contradicted"),
        ("Ferry tickets are cheap.", "contradicted"),
        ("Ferry tickets are far too…", "unfit"),
    ],
)
def test_planted_errors_are_named(sentence, fault):
    assert find_fault(sentence, central_sentences(POSTS, Matcher()), Matcher()) == fault


def test_a_faulty_sentence_is_dropped_and_the_quote_stands_in_for_the_last():
    drafts = ["The ferry is too expensive. It costs 99 pounds.", "The ferry is cheap.", ""]
    writer = SimpleNamespace(write=lambda task, sources: drafts)
    written = write_checked(KEY_POINT, ["quote"] * 3, [POSTS] * 3, writer, Matcher())
    assert [(text.text, text.is_generated) for text in written] == [
        ("The ferry is too expensive.", True),
        ("quote", False),
        ("quote", False),
    ]


def test_a_prompt_takes_the_first_posts_that_fit():
    writer = load_writer(choose_writer("google/flan-t5-small", "cpu"))
    for posts in ([f"Post number {n} is here." for n in range(500)], ["Post number 0 is" * 900]):
        prompt = writer.prompt(KEY_POINT, posts)
        assert prompt.startswith("Post number 0 is") and prompt.endswith(KEY_POINT.instruction)
        assert 350 < len(writer.tokenizer(prompt).input_ids) <= 512


def test_a_model_that_cannot_write_is_refused():
    with pytest.raises(InputError, match="cannot write"):
        choose_writer(ENGLISH_ENCODER, "cpu")
