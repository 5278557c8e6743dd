"""Whether a sentence can stand in a brief, and how it is shown there."""

import re

from hubbub.text.clean import HANDLE, HASHTAG
from hubbub.text.words import split_words

# The end of a post that was cut off. Java, Python and RE2 all read this pattern.
CUT_OFF = "(?:…|\\.\\.\\.|\ufffd)\\s*(?:https?://\\S+)?$"
_OFFENSIVE = re.compile(
    r"""fuck|(?:\b|bull|horse|dip|bat)shit(?!ake)|bitch|nigg[aeu]|asshole|\bf\*+\w*|\bsh\*+t|\b(?:
    ass(?:es)?|bastards?|beaners?|bellends?|chinks?|cocks?|(?-i:coons?|dykes?|COONS?|DYKES?)|cunts?|dickheads?|
    fag(?:g\w+|s)?|fck\w*|gooks?|hoes?|kikes?|libtards?|niggs?|pakis?|
    piss(?:ed)?|porn\w*|presstitutes?|puss(?:y|ies)|putas?|ragheads?|retard(?:s|ed)?|
    sluts?|spics?|stfu|towelheads?|trann(?:y|ies)|twats?|wankers?|wetbacks?|whores?|
    wtf)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SPAM = re.compile(
    r"""\b(?:follow\ ?(?:me|us|back)|click\ (?:here|the\ link)|link\ in\ (?:my\ )?bio|subscribe|
    buy\ now|order\ now|promo\ code|use\ code|giveaway|(?:rt|retweet)\ (?:to\ win|if)|
    live\ ?stream(?:ing)?(?=\ ?:|\ (?:free|here|hd|link))|
    free\ (?:bets?|download|followers))\b|\d%\ off\b""",
    re.IGNORECASE | re.VERBOSE,
)
# Handles before a capital or a pronoun are whom a post answers; before "is" they are its subject.
_ADDRESSEES = re.compile(
    r"^(?:@[\w.@-]+[\s,:]+)++"
    r"(?!(?:is|are|was|were|has|have|had|will|said|and|should|must|to)\b|&"
    r"|(?!thanks|this|congrats|please|does|guys|sounds|looks|seems)[a-z]{3,}[^\Wsu]s\b|says)"
)
_DATELINE = re.compile(
    r"""(?: [A-Z][A-Z.'\ ]{2,25} (?:,\ [A-Z][\w.\ ]{1,20}?)? \ ? (?:\(\w+\)\ ?)?
            (?:[—―–]|--|(?P<hyphen>-\ ))
        | (?:[A-Z][\w\ ,]{2,30})? \((?:CNN|AP|AFP|UPI|Reuters)\) (?:\ ?(?:[—―–]|--?))?
    )\s*(?=[A-Z“"])""",
    re.VERBOSE,
)
# "FALSE — The bridge has fallen" has a dateline's shape, and without it says the opposite.
_VERDICT = re.compile(
    r"FALSE|FAKE|HOAX|MYTH|RUMOU?R|CLAIM|DEBUNK|SATIRE|PARODY|FICTION|MISLEAD|INCORRECT|ALLEGED"
    r"|\b(?:NOT?|NOPE|WRONG|LIES?|UN(?:TRUE|CONFIRMED|VERIFIED)|FACT.?CHECK)\b"
)
_TRAILING_TAGS = re.compile(r"(?<=[.!?…\"”)])(?:\s+(?:via\s+)?[#@]\w+)+$|\s+via\s+@\w+$")


def is_offensive(text: str) -> bool:
    """Holds a slur or strong profanity. The list is English."""
    return _OFFENSIVE.search(text) is not None


def is_spam(text: str) -> bool:
    """Asks for clicks, or is mostly tags."""
    tags = len(HASHTAG.findall(text)) + len(HANDLE.findall(text))
    return _SPAM.search(text) is not None or (tags >= 3 and 2 * tags > len(text.split()))


def is_cut_off(text: str) -> bool:
    return text.endswith(("…", "...", "\ufffd"))


def without_dateline(sentence: str, *, is_article: bool = False) -> str:
    """In a post, a plain hyphen ends none: "USA - England" is a match."""
    found = _DATELINE.match(sentence)
    if not found or _VERDICT.search(found[0]) or (found["hyphen"] and not is_article):
        return sentence
    return sentence[found.end() :]


def trimmed(sentence: str) -> str:
    """A sentence without its dateline, the handles that it answers and the tags that trail it."""
    sentence = without_dateline(sentence)
    return (
        _TRAILING_TAGS.sub(
            "",
            _ADDRESSEES.sub("", sentence.removeprefix(".") if sentence[:2] == ".@" else sentence),
        ).strip(" -–|:")
        or sentence
    )


def is_quotable(sentence: str, *, min_words: int = 4) -> bool:
    """Whole, civil and more than a fragment."""
    if is_cut_off(sentence) or is_offensive(sentence) or is_spam(sentence):
        return False
    return len(split_words(HANDLE.sub("", HASHTAG.sub("", sentence)))) >= min_words
