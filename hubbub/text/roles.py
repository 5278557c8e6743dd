"""A sentence's words, and the spans of them that play a role for a verb."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

# PropBank's roles, coarsened. "rest" completes the verb: "rose [5%]", "took [a walk]".
ROLES = (
    *("verb", "agent", "patient", "complement", "rest"),
    *("when", "where", "why", "how", "negation", "modal", "aside"),
)
TAGS = ("O", *(f"{edge}-{role}" for role in ROLES for edge in "BI"))

# Each span is a role, its first word, and the word after its last.
Roles = list[tuple[str, int, int]]

# Words as the treebank divides them: "do|n't", "it|'s", "well|-|known". Emoji are none.
_WORD = regex.compile(
    r"""\w+?(?=n['’]t\b) | n['’]t\b | (?<=\w)['’](?:s|m|d|re|ve|ll)\b
    | \b(?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should)(?=nt\b)
    | \bcan(?=not\b) | (?:\p{L}\.){2,}
    | [\#@]?(?![\ufe0f\u200d])\w+(?:(?<=\d)[.,:/]\d\w*|['’]\p{L}{3,})*
    | [.!?]+ | -+ | [\p{P}\p{Sc}+=]""",
    regex.IGNORECASE | regex.VERBOSE,
)


@dataclass(frozen=True)
class Sentence:
    """A text, and where each of its words starts and ends."""

    text: str
    bounds: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str) -> "Sentence":
        return cls(text, [found.span() for found in _WORD.finditer(text)])

    @classmethod
    def joined(cls, words: Sequence[str], space_after: Sequence[bool]) -> "Sentence":
        text, bounds = "", []
        for word, has_space in zip(words, space_after, strict=True):
            bounds.append((len(text), len(text) + len(word)))
            text += word + " " * has_space
        return cls(text, bounds)

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.bounds]

    def quote(self, start: int, end: int) -> str:
        """Those words as they were written."""
        return self.text[self.bounds[start][0] : self.bounds[end - 1][1]]


def tags_of(roles: Roles, words: int) -> list[str]:
    """The BIO tag of each word."""
    tags = ["O"] * words
    for role, start, end in roles:
        tags[start:end] = [f"B-{role}", *[f"I-{role}"] * (end - start - 1)]
    return tags


def roles_of(tags: Sequence[str]) -> Roles:
    """The spans of well-formed BIO tags."""
    roles: Roles = []
    for at, tag in enumerate(tags):
        if tag[0] == "B":
            roles.append((tag[2:], at, at + 1))
        elif tag[0] == "I":
            roles[-1] = (*roles[-1][:2], at + 1)
    return roles
