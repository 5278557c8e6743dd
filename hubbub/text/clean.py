"""Turns a post into the words that the models read. The original stays as it is, for quoting."""

import html
import re
import unicodedata

# Stored vectors are keyed by this. Raise it with any change to what `clean` returns.
CLEANING_VERSION = 1

LINK = re.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S*", re.IGNORECASE)
HANDLE = re.compile(r"(?<![\w.])@\w+(?:[.@-]\w+)*|(?<=\s\.)@\w+|(?<=^\.)@\w+", re.ASCII)
HASHTAG = re.compile(r"(?<!\w)#([^\W\d]\w*|\d+[^\W\d]\w*)")
_REPOST_PREFIX = re.compile(
    r"^(?:[\s\"'“]*(?:RT|MT)\b[\s:]*[\"“]?@[\w.@-]+\s*:?\s*|\s*RT:\s+)+", re.IGNORECASE
)
# `html.unescape` alone also reads "&para" in "R&D&parade", which has no semicolon.
_ENTITY = re.compile(r"&(?:amp;)*#?\w+;")
# R writes what it cannot encode as <U+20B9>, and half of an emoji as <ed><U+00A0><U+00BD>.
_R_ESCAPE = re.compile(
    r"<ed>(?:<U\+00[0-9A-F]{2}>|<[0-9a-f]{2}>){0,2}|<U\+(?:000)?((?!D[89A-F])[0-9A-F]{4,5})>"
)
# Punctuation that was encoded as JSON twice.
_JSON_ESCAPE = re.compile(r"\\u(002[0-9a-f]|20[12][0-9a-f])")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m"  # a terminal's colours
    "|[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2066-\u2069\ufeff]"
)
_CUT_LINK = re.compile(r"\s(?:h|ht|htt|https?:?/?)\s?(?=(?:…|\.\.\.)$)")
_WORD_BREAK = re.compile(
    r"""_+ | (?<=[a-z]{3})(?=\d)
    | (?<=[a-z]{2})(?=[A-Z])(?![B-HJ-Z][A-Z][a-z])       # CarFree, but not BioNTech
    | (?:(?<=[A-Z]{2})|(?<=[AI]))(?=[A-Z][a-z]{2})       # NHSStaff, WhatADay""",
    re.VERBOSE,
)


def is_marked_repost(text: str) -> bool:
    return _REPOST_PREFIX.match(text) is not None


def as_displayed(text: str) -> str:
    """The post as its readers saw it: one line, with no repost prefix and no export escapes."""
    if "&" in text:
        text = _ENTITY.sub(lambda found: html.unescape(found[0].replace("&amp;", "&")), text)
    if "<" in text:
        text = _R_ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else "", text)
    if "\\u" in text:
        text = _JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    text = unicodedata.normalize("NFC", text)
    return " ".join(_INVISIBLE.sub("", _REPOST_PREFIX.sub("", text)).split())


def without_links(text: str) -> str:
    """Drop the links. One that a cut went through leaves its ellipsis."""
    if text.endswith(("…", "...")):
        return LINK.sub("", _CUT_LINK.sub(" ", text)).rstrip(" .…") + "…"
    return " ".join(LINK.sub("", text).split())


def hashtags_as_words(text: str) -> str:
    """#HarbourBridge becomes Harbour Bridge."""
    if "#" not in text:
        return text
    return HASHTAG.sub(lambda tag: _WORD_BREAK.sub(" ", tag[1]), text)


def words_only(displayed: str) -> str:
    """What `clean` makes of a text that has been through `as_displayed` and `without_links`."""
    text = HANDLE.sub("", displayed) if "@" in displayed else displayed
    text = unicodedata.normalize("NFKC", hashtags_as_words(text).rstrip("…"))
    return " ".join(text.split()).strip(" :-|,").removeprefix(". ")


def clean(text: str) -> str:
    """The words of a post, without its links, handles, repost prefix and HTML entities."""
    return words_only(without_links(as_displayed(text)))
