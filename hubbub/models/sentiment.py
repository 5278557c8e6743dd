"""Three-way sentiment from the token states that the English encoder computes anyway."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from hubbub.models.adapters import HEADS

WEIGHTS = HEADS / "sentiment.safetensors"
SENTIMENTS = ("negative", "neutral", "positive")
LAYERS = (2, 4, 6)
# Stored vectors, which carry their sentiment, are keyed by this. Raise it with new weights.
SENTIMENT_VERSION = 1


class SentimentHead:
    """Narrows each token, reads three at a time, and pools by mean and maximum."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._weights = {name: one.astype(np.float32) for name, one in load_file(weights).items()}
        self._narrow = np.split(np.ascontiguousarray(self._weights["narrow"]), len(LAYERS))

    def __call__(self, token_ids: np.ndarray, layers: Sequence[np.ndarray]) -> np.ndarray:
        """Probabilities of `SENTIMENTS` for `[texts, tokens]`, from the states of `LAYERS`."""
        weights = self._weights
        # Products keep the axis of texts, so NumPy takes each alone and batches round alike.
        tokens = weights["lexicon"][token_ids]
        for states, narrow in zip(layers, self._narrow, strict=True):
            tokens += states @ narrow
        size = tokens.shape[1]
        padded = np.zeros((len(tokens), size + 2, tokens.shape[2]), np.float32)
        padded[:, 1:-1] = tokens
        threes = np.concatenate([padded[:, start : start + size] for start in range(3)], axis=2)
        phrases = np.maximum(threes @ weights["phrase"] + weights["phrase_bias"], 0)
        pooled = np.concatenate([phrases.sum(axis=1) / size, phrases.max(axis=1)], axis=1)
        odds: np.ndarray = np.exp((pooled[:, None] @ weights["out"])[:, 0] + weights["out_bias"])
        odds /= odds.sum(axis=1, keepdims=True)
        return odds
