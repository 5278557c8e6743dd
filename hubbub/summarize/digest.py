"""The default extractive summary: the quotes that together say most of what most people said."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from hubbub.summarize.select import count_words
from hubbub.text.counts import count_table
from hubbub.text.words import NEGATIONS, split_words, stem, stop_words
from hubbub.vectors import unit

_STOP_WORD_WORTH = 0.5
# Taken off each term's count of texts, so that what one text alone says counts for little.
_DISCOUNT = 0.7
# Each quote is priced as if it had this many more words. At 0, fragments would win.
_OVERHEAD = 5
# The last few words are left empty before they are filled with a shorter text than this.
_FRAGMENT = 4
# Greedy choice wastes the end of a short summary, so it is tried from several first quotes.
_STARTS = 6


def digest(
    texts: Sequence[str],
    vectors: np.ndarray,
    weights: np.ndarray,
    *,
    words: int,
    sides: Sequence[str | None] | None = None,
    language: str = "en",
    repeat: float = 0.85,
) -> list[int]:
    """Positions of the quotes for a summary of at most `words` words, best first.

    `vectors` are unit rows, and `weights` the positive number of voices behind each text. The
    choice maximises the expected overlap with a summary drawn from the words of all voices. Sides
    take turns, with room by the square root of their voices: nine to one becomes three to one.
    A cosine of `repeat` to a quote rules a text out. No quote is cut: if none fits, the shortest
    stands alone. Ties go to the earlier text. Each quote costs one pass over the texts.
    """
    if not len(texts):
        return []
    lengths = np.array([max(1, count_words(text)) for text in texts])
    if lengths.min() > words:
        return [int(lengths.argmin())]

    numbers: dict[str | None, int] = {}
    named = [None] * len(texts) if sides is None else sides
    side = np.array([numbers.setdefault(name, len(numbers)) for name in named])
    room = np.sqrt(np.bincount(side, weights))
    weights = weights / room[side]

    counts, terms = count_stems(texts, language)
    rate = (weights @ counts) * (1 - _DISCOUNT / np.bincount(counts.indices))
    expected = words * rate / rate.sum()
    # Uses of a term are taken as geometric: a summary that has it k times has it again so often.
    again = expected / (1 + expected)
    worth = expected * [_STOP_WORD_WORTH if term in stop_words(language) else 1 for term in terms]
    gains = counts.copy()
    gains.data = worth[counts.indices] * (1 - again[counts.indices] ** counts.data)
    typical = np.sqrt(np.maximum(vectors @ unit(weights @ vectors), 0.01))
    negated = counts @ np.array([term in NEGATIONS for term in terms], int) > 0

    search = _Search(
        gains * typical[:, None], counts, again, vectors, negated, lengths, side, room / room.sum()
    )
    return search.best(words, repeat)


def count_stems(texts: Sequence[str], language: str) -> tuple[csr_array, list[str]]:
    """A text-by-term table of counts, and its terms. A text without words has the term ""."""
    common = stop_words(language)
    words = (split_words(text.lower()) or [""] for text in texts)
    return count_table(
        [[word if word in common else f"{stem(word)}-" for word in found] for found in words]
    )


@dataclass(frozen=True)
class _Search:
    """Greedy choice of texts whose terms lose worth each time they are said."""

    gains: csr_array
    counts: csr_array
    again: np.ndarray
    vectors: np.ndarray
    negated: np.ndarray
    lengths: np.ndarray
    side: np.ndarray
    room: np.ndarray

    def best(self, words: int, repeat: float) -> list[int]:
        order = np.argsort(-self.gains.sum(axis=1) / (self.lengths + _OVERHEAD), kind="stable")
        firsts = order[self.lengths[order] <= words][:_STARTS]
        tries = [self._from(int(first), words, repeat) for first in firsts]
        # The most sides heard, then the most gain.
        return max(tries, key=lambda found: (len(set(self.side[found[0]])), found[1]))[0]

    def _from(self, pick: int, words: int, repeat: float) -> tuple[list[int], float]:
        """The quotes that follow from a first one, and their total gain."""
        chosen, total = [], 0.0
        unsaid, spoken = np.ones(len(self.again)), np.zeros(len(self.room))
        is_open = self.lengths >= min(_FRAGMENT, np.median(self.lengths))
        gain = self.gains @ unsaid
        while True:
            chosen.append(pick)
            total += gain[pick]
            spoken[self.side[pick]] += self.lengths[pick]
            cells = slice(*self.counts.indptr[pick : pick + 2])
            said = self.counts.indices[cells]
            unsaid[said] *= self.again[said] ** self.counts.data[cells]

            # "It is safe" and "It is not safe" have close vectors, and neither repeats the other.
            is_close = self.vectors @ self.vectors[pick] >= repeat
            is_open &= ~(is_close & (self.negated == self.negated[pick]))
            is_open &= self.lengths <= words - spoken.sum()
            # A text whose every term has been said adds nothing.
            is_open &= self.counts @ (unsaid == 1) > 0
            if not is_open.any():
                return chosen, total
            gain = self.gains @ unsaid
            merit = np.where(
                self._whose_turn(is_open, spoken), gain / (self.lengths + _OVERHEAD), -1
            )
            pick = int(merit.argmax())

    def _whose_turn(self, is_open: np.ndarray, spoken: np.ndarray) -> np.ndarray:
        """The open texts of sides not yet heard, or else of sides that are behind."""
        for is_due in (spoken == 0, spoken < self.room * spoken.sum()):
            turn: np.ndarray = is_open & is_due[self.side]
            if turn.any():
                return turn
        return is_open
