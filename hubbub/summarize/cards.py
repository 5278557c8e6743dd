"""An event's 5W1H card: for each question, the answer that most of its voices give."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from hubbub.text.frames import SLOTS, Frame
from hubbub.text.lemmas import content_terms, verb_lemma
from hubbub.text.quotable import is_offensive

# A post has few sentences, and an article answers the six questions in its first ones.
OPENING_SENTENCES = 5
_MAX_WORDS = 14
# The share of the votes that a one-word answer needs. Four words agree less by chance, and need 4%.
_MIN_SHARE = 0.12
_NOT = "¬"
_A_TIME = re.compile(
    r"""\d(?::\d\d|\ ?[ap]\.?m|st|nd|rd|th)\b|\b(?:19|20)\d\d\b|
    ^(?:after|before|during|since|until)\ |
    (?:day|night|morning|noon|evening|tomorrow|week|weekend|month|year|hour|minute)s?\b|
    \b(?:january|february|march|april|may|june|july|august|september|october|november|december|
    jan|feb|aug|sept?|oct|nov|dec|spring|summer|autumn|winter)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTER_THE_HEAD = re.compile(r"[,(]| (?:of|in|at|on|from|for|with|near|and|who|that|which) ", re.I)
# The tagger finds where a verb happened. In "quake in Bohol kills 90", the place is a noun's.
_NAMED_PLACE = re.compile(
    r"\b(?:in|near|outside|across) (?:the )?(?:[a-z]+ern |central )?"
    r"#?[A-Z][\w'’]+(?:,? (?!I\b)[A-Z][\w'’]+){0,2}"
)


class Answer(NamedTuple):
    """`texts` are the positions of those that give it; the first is the one that it quotes."""

    slot: str
    answer: str
    texts: list[int]


@dataclass(frozen=True)
class _Vote:
    """It counts towards each answer whose `claim` is within its `terms`. No claim, no answer.

    The claim must also hold its `head`, if it has one: "the LAX suspect" is no vote for "LAX".
    """

    text: int
    phrase: str
    terms: frozenset[str]
    claim: frozenset[str]
    favour: float = 1
    head: str | None = None


def vote_card(
    frames: Sequence[Sequence[Frame]], voices: Sequence[int], *, min_voices: int = 2
) -> list[Answer]:
    """The answers that `min_voices` give, from each text's frames and its number of voices.

    A text gives an answer if its own has all the same content words, and the same negation. The
    cost is at worst quadratic in the frames.
    """
    usable = [(text, one) for text, own in enumerate(frames) for one in own if _may_vote(one)]
    card = []
    who: frozenset[str] = frozenset()
    for slot in SLOTS:
        if slot == "what":
            votes = [_deed(text, frame, who) for text, frame in usable]
        else:
            votes = [
                _vote(text, one, slot) for text, frame in usable for one in _phrases(frame, slot)
            ]
        if winner := _elect(votes, voices, min_voices):
            vote, texts = winner
            card.append(Answer(slot, vote.phrase, [vote.text, *sorted(texts - {vote.text})]))
            who = vote.claim if slot == "who" else who
    return card


def _may_vote(frame: Frame) -> bool:
    said = " ".join(filter(None, (frame.verb, *(getattr(frame, slot) for slot in SLOTS))))
    return frame.asserted and frame.sentence < OPENING_SENTENCES and not is_offensive(said)


def _phrases(frame: Frame, slot: str) -> Iterator[str]:
    if frame.negated and slot != "who":
        return  # Nothing happened at the time or place of what did not happen.
    if (phrase := getattr(frame, slot)) and (slot != "when" or _A_TIME.search(phrase)):
        yield phrase
    if slot == "where":
        for other in filter(None, (getattr(frame, name) for name in SLOTS)):
            yield from (place for place in _NAMED_PLACE.findall(other) if not _A_TIME.search(place))


def _vote(text: int, phrase: str, slot: str) -> _Vote:
    terms = frozenset(content_terms(phrase))
    noun = content_terms(_AFTER_THE_HEAD.split(phrase)[0]) if slot == "who" else []
    return _Vote(text, phrase, terms, terms, head=noun[-1] if noun else None)


def _deed(text: int, frame: Frame, who: frozenset[str]) -> _Vote:
    """A deed counts only with its doer, who is named unless it is the card's `who`."""
    doer, done = (frozenset(content_terms(part or "")) for part in (frame.who, frame.what))
    deed = done | {f"to {verb_lemma(frame.head)}"} | ({_NOT} if frame.negated else set())
    vote = _Vote(text, f"{frame.verb} {frame.what or ''}".strip(), deed | doer, deed | doer)
    if not doer or not (done or content_terms(frame.head)):
        return replace(vote, claim=frozenset())
    if doer == who:
        return replace(vote, favour=1.5)
    return replace(vote, phrase=f"{frame.who} {vote.phrase}")


def _elect(
    votes: list[_Vote], voices: Sequence[int], min_voices: int
) -> tuple[_Vote, set[int]] | None:
    having = defaultdict(set)
    for at, vote in enumerate(votes):
        for term in vote.terms:
            having[term].add(at)

    # Roots, so that one text with a thousand reposts does not speak for the whole event.
    weights = [count**0.5 for count in voices]
    least = _MIN_SHARE * sum(weights)
    best, winner = (0.0, 0), None
    for vote in votes:
        if not vote.claim or len(vote.phrase.split()) > _MAX_WORDS:
            continue
        agreeing = set.intersection(*(having[term] for term in vote.claim))
        if _NOT not in vote.claim:
            agreeing -= having[_NOT]
        texts = {votes[at].text for at in agreeing if votes[at].head in {None, *vote.claim}}
        support = sum(weights[text] for text in sorted(texts))
        # A longer answer says more, so it wins unless it loses much of the support.
        support *= min(len(vote.claim), 4) ** 0.75
        merit = (vote.favour * support, -len(vote.phrase))
        if merit > best and support >= least and sum(voices[text] for text in texts) >= min_voices:
            best, winner = merit, (vote, texts)
    return winner
