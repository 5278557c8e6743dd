"""Sentences with PropBank's semantic roles, and a tagger's score against them."""

import gzip
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hubbub.errors import InputError
from hubbub.text.roles import Roles, Sentence, tags_of

_ROLES = {
    "ARG0": "agent",
    "ARG1": "patient",
    **dict.fromkeys(("ARG2", "ARG3", "ARG4", "ARG5"), "complement"),
    "ARGM-TMP": "when",
    "ARGM-LOC": "where",
    "ARGM-CAU": "why",
    "ARGM-PRP": "why",
    "ARGM-MNR": "how",
    "ARGM-NEG": "negation",
    "ARGM-MOD": "modal",
    **dict.fromkeys(("V", "C-V"), "verb"),
    **dict.fromkeys(("C-ARG1", "C-ARG2", "ARGM-PRR", "ARGM-DIR", "ARGM-GOL", "ARGM-EXT"), "rest"),
    **dict.fromkeys(("ARGM-ADV", "ARGM-DIS", "ARGM-PRD", "ARGM-COM"), "aside"),
}
_AUXILIARIES = {"be.03", "have.01", "have.02", "do.01", "get.03", "go.04", "use.03"}
_SLOTS = {"agent": "who", "patient": "what", "complement": "what"} | {
    slot: slot for slot in ("when", "where", "why", "how")
}


@dataclass(frozen=True)
class Labelled:
    """A sentence's words, their parts of speech, and the roles of the verb at each position."""

    words: list[str]
    space_after: list[bool]
    parts: list[str]
    roles: dict[int, Roles]

    @property
    def sentence(self) -> Sentence:
        return Sentence.joined(self.words, self.space_after)

    def without(self, dropped: Sequence[bool]) -> "Labelled":
        """The same with some words gone. Verbs stay."""
        kept = [at for at, drop in enumerate(dropped) if not drop or at in self.roles]
        moved = [sum(at < old for at in kept) for old in range(len(self.words) + 1)]
        return Labelled(
            [self.words[at] for at in kept],
            [self.space_after[at] or at + 1 not in kept for at in kept],
            [self.parts[at] for at in kept],
            {
                moved[verb]: [(r, moved[a], moved[b]) for r, a, b in roles if moved[a] < moved[b]]
                for verb, roles in self.roles.items()
            },
        )

    def unpunctuated(self) -> "Labelled":
        return self.without([not any(map(str.isalnum, word)) for word in self.words])


def read_propbank(path: Path) -> list[Labelled]:
    """Gzipped JSON lines with `words`, `space_after`, `tags` and `frames`. Takes full verbs."""
    try:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            rows = [json.loads(line) for line in file]
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path} as gzipped JSON lines: {error}.") from None
    return [
        Labelled(
            row["words"],
            row["space_after"],
            row["tags"],
            {
                frame["predicate"]: [
                    (_ROLES[label], start, end)
                    for label, start, end in frame["spans"]
                    if label in _ROLES
                ]
                for frame in row["frames"]
                if row["tags"][frame["predicate"]].startswith("VB")
                and frame["roleset"] not in _AUXILIARIES
            },
        )
        for row in rows
    ]


def score_roles(gold: Sequence[Labelled], found: Sequence[Mapping[int, Roles]]) -> dict[str, float]:
    """Exact-span F1 over the six slots and for each, and the accuracy of the words' BIO tags.

    Verbs, negations and modals are easy and do not count. Accuracy is over the true verbs.
    """
    right, given = Counter[str](), Counter[str]()
    right_tags = all_tags = 0
    for labelled, guessed in zip(gold, found, strict=True):
        for verb in labelled.roles.keys() | guessed.keys():
            true, guess = (
                [(_SLOTS[role], a, b) for role, a, b in roles.get(verb, []) if role in _SLOTS]
                for roles in (labelled.roles, guessed)
            )
            right.update(slot for slot, _, _ in set(true) & set(guess))
            given.update(slot for slot, _, _ in true + guess)
            if verb in labelled.roles:
                size = len(labelled.words)
                right_tags += sum(map(str.__eq__, tags_of(true, size), tags_of(guess, size)))
                all_tags += size
    return {
        "span F1": 2 * right.total() / max(1, given.total()),
        "token accuracy": right_tags / max(1, all_tags),
    } | {slot: 2 * right[slot] / given[slot] for slot in _SLOTS.values() if given[slot]}
