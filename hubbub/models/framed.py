"""Paper 1's representation of a post: its text, its 5W1H answers and its verbs."""

from collections.abc import Sequence

import numpy as np

from hubbub.models.encoder import Encoder
from hubbub.text.frames import SLOTS, Frame
from hubbub.vectors import unit

_ANSWERS_WEIGHT, _VERBS_WEIGHT = 0.5, 0.25


def frame_vectors(frames: Sequence[Sequence[Frame]], encoder: Encoder) -> list[np.ndarray]:
    """The vectors of each text's answers and of its verbs: zeros where it has no frame."""
    answers = [
        " ".join(dict.fromkeys(filter(None, (getattr(f, slot) for f in own for slot in SLOTS))))
        for own in frames
    ]
    verbs = [" ".join(frame.verb for frame in own) for own in frames]
    has_frame = np.array([bool(own) for own in frames])[:, None]
    return [encoder.encode(part) * has_frame for part in (answers, verbs)]


def blend(vectors: np.ndarray, answers: np.ndarray, verbs: np.ndarray) -> np.ndarray:
    """The paper joins the three end to end. A sum keeps the width that the thresholds fit."""
    return unit(vectors + _ANSWERS_WEIGHT * answers + _VERBS_WEIGHT * verbs)
