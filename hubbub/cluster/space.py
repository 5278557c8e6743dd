"""What finding events takes from the corpus as a whole: its centre and its scale."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np

from hubbub.vectors import unit

# A corpus is centred as if it held this many unrelated texts too. Fully centred, a lone story
# of 100 texts would keep only the differences in their wording, and shatter.
_PRIOR_TEXTS = 300


def small_talk() -> list[str]:
    """Model-written posts about nothing. Their mean vector is what chatter has in common."""
    return files("hubbub.cluster").joinpath("small_talk.txt").read_text("utf-8").splitlines()


@dataclass(frozen=True)
class Space:
    """`plain` tells whether texts are about one thing; `centred`, how a corpus's texts differ."""

    chatter: np.ndarray
    centre: np.ndarray

    @classmethod
    def fit(cls, sample: np.ndarray, chatter: np.ndarray, texts: int) -> Self:
        """From a sample of the vectors of a corpus of `texts` texts."""
        mean = unit(sample - chatter).mean(axis=0)
        return cls(chatter, mean * np.float32(texts / (texts + _PRIOR_TEXTS)))

    def plain(self, vectors: np.ndarray) -> np.ndarray:
        return unit(vectors - self.chatter)

    def centred(self, vectors: np.ndarray) -> np.ndarray:
        return unit(self.plain(vectors) - self.centre)


def smallest_event(texts: int) -> int:
    """The voices that an event needs. Paper 1 asks for ten, which a small corpus cannot."""
    if texts <= 10:
        return 1
    return 2 if texts < 100 else int(np.clip(texts / 1000, 3, 10))
