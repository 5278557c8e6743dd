"""The language of short texts, by CLD2."""

from collections.abc import Sequence

import pycld2
import regex

from hubbub.errors import InputError

UNKNOWN = "und"

# CLD2 refuses a text that holds any of these.
_REFUSED = regex.compile(r"[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]")
# CLD2's codes that ISO 639-1 has withdrawn or never had.
_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sr-ME": "sr", "un": UNKNOWN}
# From a few words, CLD2's guess at one of these is mostly right; at Tongan or Gaelic, mostly not.
_WIDESPREAD = frozenset(
    ("ar", "de", "en", "es", "fa", "fr", "he", "hi", "it", "ja", "ko", "pt", "ru", "tr", "uk", "zh")
)


def detect_languages(texts: Sequence[str]) -> list[str]:
    """An ISO 639-1 code for each cleaned text, or "und" where it cannot be told."""
    return [_detect(text) for text in texts]


def kept_languages(commonest_first: Sequence[str], wanted: str | None) -> list[str]:
    """A text too short to tell is taken to be in the corpus's commonest language."""
    if wanted is None:
        return list(commonest_first)
    known = [code for code in commonest_first if code != UNKNOWN]
    if wanted not in known:
        raise InputError(
            f"No post is in the language {wanted}. The commonest are: "
            f"{', '.join(known[:5]) or 'none that can be told'}. Name one with --language."
        )
    return [wanted, UNKNOWN] if wanted == known[0] else [wanted]


def _detect(text: str) -> str:
    plain = text if text.isprintable() else _REFUSED.sub(" ", text)
    if (sure := _ask(plain, guess=False)) != UNKNOWN:
        return sure
    guessed = _ask(plain, guess=True)
    return guessed if guessed in _WIDESPREAD else UNKNOWN


def _ask(text: str, *, guess: bool) -> str:
    _, _, languages = pycld2.detect(text, isPlainText=True, bestEffort=guess)
    code: str = languages[0][1]
    return _CODES.get(code, code if len(code) == 2 else UNKNOWN)
