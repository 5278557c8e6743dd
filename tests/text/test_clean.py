import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.text.clean import as_displayed, clean, is_marked_repost
from hubbub.text.privacy import mask
from hubbub.text.quotable import is_offensive, is_quotable, trimmed, without_dateline
from hubbub.text.sentences import split_sentences
from hubbub.text.terms import background, count_terms, distinctive, terms_in


@pytest.mark.parametrize(
    ("post", "words"),
    [
        ("RT @a: RT @b_c: Fish &amp; chips https://example.org/x", "Fish & chips"),
        ("@shop you lost my bag #WorstServiceEver", "you lost my bag Worst Service Ever"),
        ("#NHSStaff got #PfizerBioNTech", "NHS Staff got Pfizer BioNTech"),
        ("R&D&parade, 5 &amp;gt; 3", "R&D&parade, 5 > 3"),
        ("write to help@example.org", "write to help@example.org"),
        ("the bridge is shut htt…", "the bridge is shut"),
        ("\x1b[31mred\x1b[0m\u00a0cafe\u0301\x00 <U+20B9>5<ed><U+00A0><U+00BD>", "red café ₹5"),
        ("we are #1", "we are #1"),
    ],
)
def test_clean(post, words):
    assert clean(post) == words


@pytest.mark.parametrize(
    ("opening", "is_dateline"),
    [
        *((opening, True) for opening in ("LONDON — ", "ST. PAUL, Minn. (AP) -- ", "Oslo (CNN) ")),
        *((opening, False) for opening in ("FALSE — ", "NOT TRUE -- ", "(Satire) ", "RUMOUR – ")),
    ],
)
def test_a_dateline_goes_and_a_verdict_stays(opening, is_dateline):
    claim = "The bridge has fallen."
    expected = claim if is_dateline else opening + claim
    assert (
        trimmed(opening + claim) == without_dateline(opening + claim, is_article=True) == expected
    )


def test_a_hyphen_ends_a_dateline_only_in_an_article():
    assert trimmed("USA - England is a draw") == "USA - England is a draw"
    assert without_dateline("PARIS - The Seine rose.", is_article=True) == "The Seine rose."


def test_names_that_hold_a_slur_are_not_offensive():
    assert not is_offensive("Senator Coons met Van Dyke at Matsushita")
    assert is_offensive("What bullshit")


def test_a_repost_prefix_needs_a_handle_or_a_colon():
    assert is_marked_repost("RT @a: hello")
    assert not is_marked_repost("RT reports that the bridge is shut")
    assert as_displayed("RT @a: see @b #here") == "see @b #here"


@given(st.text())
def test_any_text_is_cleaned_to_one_line(text):
    assert len(clean(text).splitlines()) <= 1


def test_sentences():
    text = 'A headline\n\nThe prize goes to "Mr. Big" today. It is\nwrapped. https://example.org'
    expected = ["A headline", 'The prize goes to "Mr. Big" today.', "It is wrapped."]
    assert split_sentences(text) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "what the fuck is this",
        "follow me back for more news",
        "too short",
        "The mayor said that…",
        "#a #b #c #d look at this",
    ],
)
def test_unfit_to_quote(sentence):
    assert not is_quotable(sentence)


def test_trimming_keeps_a_handle_that_is_the_subject():
    assert trimmed("@a @b The bridge is shut. #traffic #fail") == "The bridge is shut."
    assert trimmed("@council has shut the bridge") == "@council has shut the bridge"
    assert trimmed(".@mayor blasts the plan") == "@mayor blasts the plan"


@pytest.mark.parametrize(
    "private",
    [
        "a.b+c@mail.example.org",
        "+44 20 7946 0958",
        "(202) 555-0143",
        "555-0143",
        "2025550143",
        "01 99 00 12 34",
    ],
)
def test_contact_details_are_masked(private):
    assert mask(f"reach me at {private}, soon") in (
        "reach me at [phone], soon",
        "reach me at [e-mail], soon",
    )


@pytest.mark.parametrize(
    "public",
    [
        "on 2024-03-01",
        "1,200,000 people",
        "2014-2016",
        "won 2-0 3-1 4-0 1-1",
        "$12500000",
        "10 000 000",
    ],
)
def test_other_numbers_are_not(public):
    assert mask(public) == public


def test_anonymizing_drops_handles_and_links():
    assert mask("ask @me at https://example.org/me", anonymize=True) == "ask [name] at [link]"


def test_distinctive_terms_are_phrases_that_the_rest_lacks():
    fire = [
        "The fire chief warns of the bridge",
        "Bridge delays, says fire chief",
        "fire chief on bridge",
    ]
    ferry = ["A ferry by the bridge", "The ferry beats the bridge"]
    counted = [
        count_terms([terms_in(t, "en") for t in texts], [1] * len(texts)) for texts in (fire, ferry)
    ]
    usual = background(counted, [1, 1])
    assert [distinctive(terms, usual, 1) for terms in counted] == [["fire chief"], ["ferry"]]


@pytest.mark.parametrize(
    ("text", "language", "term"),
    [
        ("東京で大きな地震がありました", "ja", "地震"),
        ("北京今天下大雨", "zh", "大雨"),
        ("น้ำท่วมกรุงเทพวันนี้", "th", "กรุงเทพ"),
    ],
)
def test_unspaced_scripts_get_words(text, language, term):
    assert term in terms_in(text, language)
