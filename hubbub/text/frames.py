"""Reads who did what, when, where, why and how from a verb's roles, and triples from that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hubbub.text.lemmas import content_terms
from hubbub.text.quotable import trimmed
from hubbub.text.roles import Roles, Sentence

SLOTS = ("who", "what", "when", "where", "why", "how")

# Longer runs are tagged in pieces. The cost of a piece is its words times its verbs.
_MAX_WORDS = 80
_CORE = ("agent", "patient", "complement", "rest")
_AUXILIARIES = frozenset(
    """am is are was were be been being 's 'm 're has have had 've 'd do does did get gets got
    getting will 'll wo ca can could may might must shall should would to going gonna
    not n't nt never""".split()  # noqa: SIM905
)
_NEGATORS = frozenset(("not", "n't", "nt", "never"))
_NEGATIVE_OPENINGS = frozenset(("no", "none", "nobody", "noone", "nothing", "neither"))
# What follows these is passed on as true, unlike what follows "denies", "hopes" or "if".
_REPORTING = frozenset(
    """say says said saying report reports reported confirm confirms confirmed announce announces
    announced tell tells told add adds added""".split()  # noqa: SIM905
)


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str

    @property
    def text(self) -> str:
        return " ".join(self)


@dataclass(frozen=True)
class Frame:
    """One verb and its answers, in the sentence's own words.

    `who` is the grammatical subject and `verb` keeps its auxiliaries, so `who verb what` reads as
    the sentence did: "the bridge", "may not be closed", "by police". `head` is the verb alone.
    A frame is `asserted` unless it is a question or lies within another that does not report it.
    `sentence` counts the sentences before its own.
    """

    who: str | None
    verb: str
    what: str | None
    when: str | None
    where: str | None
    why: str | None
    how: str | None
    negated: bool
    head: str
    asserted: bool
    sentence: int = 0


def taggable(sentence: str) -> Iterator[Sentence]:
    """The sentence without its addressees and trailing tags, in pieces that the tagger can take."""
    whole = Sentence.of(trimmed(sentence))
    if len(whole.bounds) <= _MAX_WORDS:
        yield whole
        return
    for start in range(0, len(whole.bounds), _MAX_WORDS):
        yield Sentence.of(whole.quote(start, min(start + _MAX_WORDS, len(whole.bounds))))


def read_frames(sentence: Sentence, roles: Mapping[int, Roles]) -> list[Frame]:
    """A frame for each verb that has any answer."""
    words = [word.lower().replace("’", "'") for word in sentence.words]
    frames = (_read_frame(sentence, words, verb, roles) for verb in sorted(roles))
    return [frame for frame in frames if any(getattr(frame, slot) for slot in SLOTS)]


def _read_frame(
    sentence: Sentence, words: list[str], verb: int, all_roles: Mapping[int, Roles]
) -> Frame:
    roles = [span for span in all_roles[verb] if not span[1] <= verb < span[2]]
    core = [span for span in roles if span[0] in _CORE]
    agents = [span for span in core if span[0] == "agent" and words[span[1]] != "by"]
    subject = agents[:1] or [span for span in core if span[2] <= verb][-1:]
    objects = [span for span in core if span not in subject]
    phrase = _verb_phrase(words, verb, all_roles[verb])

    def quote(spans: Roles) -> str | None:
        places = [at for _, start, end in spans for at in range(start, end)]
        return _quote(sentence, places).strip(" ,;:-–—") or None

    def longest(role: str) -> str | None:
        return quote(sorted((s for s in roles if s[0] == role), key=lambda s: s[2] - s[1])[-1:])

    return Frame(
        who=quote(subject),
        verb=_quote(sentence, phrase),
        what=quote(objects),
        when=longest("when"),
        where=longest("where"),
        why=longest("why"),
        how=longest("how"),
        negated=any(role == "negation" for role, _, _ in roles)
        or any(words[at] in _NEGATORS for at in phrase)
        or any(words[start] in _NEGATIVE_OPENINGS for _, start, _ in core),
        head=words[verb],
        asserted="?" not in words[-1] and not _is_subordinate(words, verb, all_roles),
    )


def _verb_phrase(words: list[str], verb: int, roles: Roles) -> list[int]:
    """The positions of the verb, its particle, its auxiliaries and its negation."""
    role_at = {at: role for role, start, end in roles for at in range(start, end)}
    phrase = {verb} | {at for at, role in role_at.items() if role in ("verb", "modal", "negation")}
    for at in reversed(range(verb)):
        role = role_at.get(at)
        if words[at] in _AUXILIARIES and role not in _CORE:
            phrase.add(at)
        elif at not in phrase and (role is None or role in _CORE):
            break
    return sorted(phrase)


def _is_subordinate(words: list[str], verb: int, all_roles: Mapping[int, Roles]) -> bool:
    for other, roles in all_roles.items():
        is_denied = any(role == "negation" for role, _, _ in roles)
        is_report = words[other] in _REPORTING and not is_denied
        for role, start, end in roles:
            if other != verb and start <= verb < end and not (is_report and role == "patient"):
                return True
    return False


def _quote(sentence: Sentence, places: Sequence[int]) -> str:
    """Those words, with each unbroken run as it was written."""
    starts = [at for at in places if at - 1 not in places]
    ends = [at + 1 for at in places if at + 1 not in places]
    return " ".join(map(sentence.quote, starts, ends))


def read_triples(frames: Sequence[Frame]) -> list[tuple[Frame, Triple]]:
    """One sentence's triples. Of those that share a verb and overlap, the fullest is kept.

    A `what` that says little takes in the other answers: "five", "died", "in Croydon".
    """
    found = [
        (frame, Triple(frame.who, frame.verb, rest))
        for frame in frames
        if frame.who and (rest := _object(frame))
    ]
    kept: list[tuple[Frame, Triple]] = []
    for frame, triple in sorted(found, key=lambda pair: -len(pair[1].text)):
        if not any(
            frame.head == other.head
            and (triple.subject in full.text and triple.object in full.text)
            for other, full in kept
        ):
            kept.append((frame, triple))
    return sorted(kept, key=found.index)


def _object(frame: Frame) -> str:
    if frame.what and content_terms(frame.what):
        return frame.what
    return f"{frame.what or ''} {circumstances(frame)}".strip()


def circumstances(frame: Frame) -> str:
    return " ".join(filter(None, (frame.how, frame.where, frame.when, frame.why)))
