"""Which texts are copies of each other.

Copies have the same key, or one's key begins the other's: it was cut off, or tags were added.
No similarity score is involved, so a changed negation, number or name always keeps texts apart.
"""

import re
from dataclasses import dataclass

import regex

from hubbub.text.clean import HASHTAG, hashtags_as_words
from hubbub.text.words import NEGATIONS

# Numbers keep their sign and separators; "?", symbols and emoji count as words.
_TOKENS = r"(?:(?<!\w)-)?\d+(?:[.,:/-]\d+)*|@?\w+|[?%<>+{symbols}]"
_ASCII_TOKEN = re.compile(_TOKENS.format(symbols="$"), re.ASCII)
_TOKEN = regex.compile(_TOKENS.format(symbols=r"\p{Sc}\p{So}"))
_EMOJI = regex.compile(r"[\p{So}\p{Sk}\u200d\ufe0f]+")
_CREDIT = re.compile(r"[\s(]+(?:via|h/t|cc)[ :]+@\w+\)?", re.IGNORECASE)
_FILLERS = frozenset(("a", "an", "the", "rt", "wow", "omg", "please", "pls", "plz", "icymi"))
_OPENERS = frozenset(("breaking", "update", "video", "watch", "photo"))
# A key's first characters. Only texts that share this many can be cut or tagged copies.
BLOCK = 30


@dataclass(frozen=True, slots=True)
class Fingerprint:
    key: str
    body: int  # the length of the key without the tags that trail it
    cut: bool


def fingerprint(text: str) -> Fingerprint:
    """Of a text that has been through `as_displayed` and `without_links`."""
    if "@" in text:
        text = _CREDIT.sub("", text)
    cut = text.endswith("…")
    words = text.split()
    end = len(words)
    while end and not cut and _is_decoration(words[end - 1]):
        end -= 1
    body = _tokens(" ".join(words[:end]))
    if len(body) > 5 and body[0] in _OPENERS and words[0].endswith(":"):
        del body[0]
    if cut and body and any(filler.startswith(body[-1]) for filler in _FILLERS):
        del body[-1]  # "th…" may be the start of a word that the full text's key lacks.
    key = " ".join(body)
    tail = _tokens(" ".join(words[end:])) if end < len(words) else []
    return Fingerprint(" ".join(body + tail), len(key), cut)


def _is_decoration(word: str) -> bool:
    """Emoji, or a hashtag that neither negates nor counts."""
    if word[0] != "#" or not HASHTAG.fullmatch(word):
        return not word.isascii() and _EMOJI.fullmatch(word) is not None
    parts = hashtags_as_words(word).lower().split()
    return NEGATIONS.isdisjoint(parts) and not any(char.isdigit() for char in word)


def _tokens(text: str) -> list[str]:
    text = hashtags_as_words(text).casefold().replace("'", "").replace("’", "")
    found: list[str] = (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)
    return [token for token in found if token not in _FILLERS]


class Folding:
    """Takes distinct keys in descending order, in which a key follows all that extend it."""

    def __init__(self) -> None:
        self._last_two: list[Fingerprint] = []

    def fullest(self, text: Fingerprint) -> str:
        """The key of the text that this is a copy of, or its own.

        A key that two different texts extend stays alone, since it could be a copy of either.
        """
        longer = [full for full in self._last_two if full.key.startswith(text.key)]
        if len(longer) == 1 and _is_copy(text, longer[0]):
            return longer[0].key
        self._last_two = [*self._last_two[-1:], text]
        return text.key


def _is_copy(short: Fingerprint, full: Fingerprint) -> bool:
    if len(short.key) < BLOCK:
        return False
    only_tags_added = full.body <= len(short.key) and full.key[len(short.key)] == " "
    return short.cut or only_tags_added
