"""The sentences of a post as statements: how each is quoted, and how the models read it."""

import re

from hubbub.text.clean import HANDLE, as_displayed, words_only
from hubbub.text.quotable import is_quotable, trimmed
from hubbub.text.sentences import split_sentences
from hubbub.text.words import NEGATIONS, split_words

# Bounds the work on one text. An article makes its points well before this.
_MAX_SENTENCES = 60
_SHORT_POST = 280
_OPENS_MIDWAY = re.compile(
    r"(?:and|but|or|so|because|also|plus|then|yet|which|as|instead|however|he|she|his|her)\b",
    re.IGNORECASE,
)
_OPENS_VAGUELY = re.compile(
    r"(?:it|its|this|that|these|those|they|their|here|again|another|yes|yeah|well|oh|ok|wow)\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"\b(?:i|me|my)\b", re.IGNORECASE)
_ASKS = re.compile(r"^(?:what|why|how|where|who|can|could|do|does|is|are|any|please)\b(?!')", re.I)
_LABELLED = re.compile(r"\b(?:RT|ICYMI|BREAKING|VIDEO|via)\b|[:|]\s|\.\.|[…\u2190-\U0010ffff]")
_DATED = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|this morning|just|now)\b", re.IGNORECASE
)
_POINTS_AWAY = re.compile(
    r"""^(?:read|watch|listen|tune\ in|find\ out|check\ out|my\ (?:\w+\ )?(?:statement|take))\b|
    \b(?:more|info|details)\ here\b""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*")
_UNFINISHED = re.compile(r"(?:[:,;→=>&]|\b(?:via|here|the|of|a))\W*$", re.IGNORECASE)
_SUBJECT = r"(?:it|it's|they|there|this|we|you|people)\b"
_VERB = r"(?:is|are|was|were|should|can|could|will|would|must|has|have|needs?|makes?)\b"
_CLAUSE_BREAK = re.compile(
    rf""",?\ because\ (?!of\b) | ,\ (?:as|since|so)\ | \ (?:as|since)\ (?={_SUBJECT}) | ;\ |
    \ ?--\ ? | \ [-–—]\ | — | ,?\ (?=and\ (?:{_SUBJECT}|{_VERB})) |
    ,\ (?=(?:and|which)\b|{_SUBJECT}) | \ (?=which\ {_VERB}) |
    (?-i:^[A-Z]{{3,}}:\ ) | (?<=[\w%])\ (?=(?:\#\w+\ ?){{2,}}$)""",
    re.IGNORECASE | re.VERBOSE,
)
# In a sentence with one of these, a clause may be a condition or another's view, not a claim.
_DEPENDS = re.compile(
    r"""["“”]|\b(?:if|unless|when|whether|while|although|though|but|says?|said|claims?|thinks?|
    myth|false|(?:not|\w+n.t|never|just)\b.*\ because)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def statements(text: str) -> list[str]:
    """A post's distinct sentences. One of under three words counts only if there is no other."""
    # A full stop before a handle marks it as the subject, where a bare one is who is answered.
    has_subject = text.startswith(".@")
    sentences = split_sentences(text[has_subject:])[:_MAX_SENTENCES]
    kept = sentences[:has_subject] + [as_displayed(trimmed(s)) for s in sentences[has_subject:]]
    found = dict.fromkeys(kept)
    lengths = {sentence: len(split_words(as_read(sentence))) for sentence in found}
    longest = max(lengths.values(), default=0)
    return [sentence for sentence in found if lengths[sentence] >= max(1, min(3, longest))]


def in_context(sentences: list[str]) -> list[str]:
    """For each sentence, its whole post if that is short: "it" may be named elsewhere."""
    whole = " ".join(sentences)
    return [whole if len(whole) <= _SHORT_POST else sentence for sentence in sentences]


def as_read(statement: str) -> str:
    """Plain words. A handle inside a sentence is a name, and stays."""
    return words_only(HANDLE.sub(lambda handle: "#" + handle[0][1:], statement))


def clauses(statement: str) -> list[str]:
    """The parts of a sentence that could each be quoted as one claim, word for word."""
    if "?" in statement or _DEPENDS.search(statement):
        return []
    parts = [part.strip() for part in _CLAUSE_BREAK.split(statement)]
    return [part for part in parts if part != statement and len(part.split()) >= 4]


def is_negated(text: str) -> bool:
    return not NEGATIONS.isdisjoint(split_words(text.lower()))


def form(statement: str) -> float:
    """From 0 to 1, how well a sentence's shape suits a key point: short, whole and general."""
    words = len(split_words(as_read(statement)))
    if "?" in statement or _POINTS_AWAY.search(statement):
        return 0.0
    if words > 30 or not is_quotable(statement, min_words=2):
        return 0.0
    faults = (
        (words < 5, 0.5),
        (_ASKS.match(statement), 0.3),
        (_LABELLED.search(statement), 0.6),
        (_DATED.search(statement), 0.85),
        (words > 20, 0.3),
        (_OPENS_MIDWAY.match(statement), 0.4),
        (_OPENS_VAGUELY.match(statement), 0.6),
        (_UNFINISHED.search(statement), 0.5),
        (_PERSONAL.search(statement), 0.9),
        (2 * sum(map(str.isupper, statement)) > len(statement), 0.2),
        (statement[0].islower(), 0.8),
        (statement[-1] != ".", 0.9),
        (sum(map(statement.count, '"“”()')) % 2, 0.5),
    )
    details = len(_NUMBER.findall(statement)) + statement.count("@") + statement.count("#") / 2
    merit: float = 0.9**details * 0.97 ** max(0, words - 10)
    for is_present, factor in faults:
        merit *= factor if is_present else 1
    return merit
