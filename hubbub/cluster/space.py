"""What finding events takes from the corpus as a whole: its centre and its scale."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np

from hubbub.text.words import split_words, stop_words
from hubbub.vectors import unit

# A corpus is centred as if it held this many unrelated texts too. Fully centred, a lone story
# of 100 texts would keep only the differences in their wording, and shatter.
_PRIOR_TEXTS, _PRIOR_FOREIGN = 300, 30
# A search word is in this share of the texts, and moves their mean vector only to this cosine.
_FREQUENT, _ALIKE = 0.25, 0.8
# A corpus that has search words has one in this share of its texts.
_ONE_SUBJECT = 0.4
_WORD_TEXTS, WORD_CHARACTERS = 4000, 300


def small_talk() -> list[str]:
    """Model-written posts about nothing. Their mean vector is what chatter has in common."""
    return files("hubbub.cluster").joinpath("small_talk.txt").read_text("utf-8").splitlines()


@dataclass(frozen=True)
class Texts:
    """`foreign` is a text's language if the encoder does not know it, and otherwise empty.

    To an English encoder all Spanish is alike. Less that accent, it tells texts by their words.
    """

    vectors: np.ndarray
    cleaned: Sequence[str]
    foreign: np.ndarray


@dataclass(frozen=True)
class Space:
    """`plain` tells whether texts are about one thing; `centred`, how a corpus's texts differ."""

    chatter: np.ndarray
    centre: np.ndarray
    ignored: np.ndarray  # orthonormal rows: directions in which a difference does not count
    accents: dict[str, np.ndarray]  # what the texts of each foreign language have in common

    @classmethod
    def fit(cls, sample: Texts, chatter: np.ndarray, texts: int) -> Self:
        """From a sample of a corpus of `texts` texts."""
        accents = {}
        for language in np.unique(sample.foreign[sample.foreign != ""]):
            own = sample.vectors[sample.foreign == language]
            accents[language] = own.sum(axis=0) / np.float32(len(own) + _PRIOR_FOREIGN)
        plain = _plain(sample, chatter, accents)
        centre = plain.mean(axis=0) * np.float32(texts / (texts + _PRIOR_TEXTS))
        step = len(plain) // _WORD_TEXTS + 1
        ignored = _search_word_directions(sample.cleaned[::step], plain[::step])
        return cls(chatter, centre, ignored, accents)

    def plain(self, texts: Texts) -> np.ndarray:
        return _plain(texts, self.chatter, self.accents)

    def centred(self, texts: Texts) -> np.ndarray:
        centred = self.plain(texts) - self.centre
        return unit(centred - centred @ self.ignored.T @ self.ignored)


def _plain(texts: Texts, chatter: np.ndarray, accents: dict[str, np.ndarray]) -> np.ndarray:
    vectors = texts.vectors.copy()
    for language, accent in accents.items():
        rows = texts.foreign == language
        vectors[rows] = unit(vectors[rows] - accent)
    return unit(vectors - chatter)


def _search_word_directions(cleaned: Sequence[str], plain: np.ndarray) -> np.ndarray:
    """How the words that a corpus was collected by move a vector.

    Left in, they part "Got my shot #Pfizer" from "Got my shot #Covid". Such a word is frequent,
    and the texts with it are on the whole like those without, which a story's own name is not.
    """
    nothing = plain[:0]
    if len(cleaned) < _PRIOR_TEXTS:
        return nothing
    lowered = [text[:WORD_CHARACTERS].lower() for text in cleaned]
    held = [set(split_words(text)) - stop_words("en") for text in lowered]
    counts = Counter(word for words in held for word in sorted(words))
    if max(counts.values(), default=0) < _ONE_SUBJECT * len(held):
        return nothing
    directions, letters = [], np.zeros(len(held))
    for word, count in counts.most_common(8):
        if _FREQUENT <= count / len(held) <= 0.97:
            has_it = np.array([word in words for words in held])
            with_it, without = plain[has_it].mean(axis=0), plain[~has_it].mean(axis=0)
            if unit(with_it) @ unit(without) >= _ALIKE:
                directions.append(with_it - without)
                letters += [text.count(word) * len(word) / (len(text) or 1) for text in lowered]
    if not directions:
        return nothing
    # One more direction: how much of a text is such words, as in a post that is mostly tags.
    directions.append((letters - letters.mean()) @ plain)
    return np.linalg.qr(np.transpose(directions))[0].T.astype(np.float32)


def smallest_event(texts: int) -> int:
    """The voices that an event needs. Paper 1 asks for ten, which a small corpus cannot."""
    if texts <= 10:
        return 1
    return 2 if texts < 100 else int(np.clip(texts / 1000, 3, 10))
