"""A view learnt from a user's labels: a linear model over n-grams and the text's vector."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array, hstack
from scipy.special import softmax

from hubbub.errors import InputError
from hubbub.models.encoder import Encoder, choose_encoder, load_encoder
from hubbub.models.hub import ENGLISH_ENCODER, read_settings
from hubbub.text.clean import LINK, as_displayed

SETTINGS_FILE = "view.json"
_WEIGHTS_FILE = "view.safetensors"
_FORMAT = 1
# N-grams are hashed, so the folder holds none of the training texts' words.
_BUCKETS = 2**18
_MAX_CHARS = 5000
_VECTOR_WEIGHT = 0.7


def count_ngrams(texts: Sequence[str]) -> list[csr_array]:
    """Words and pairs in lower case; and runs of characters, which also catch a source's style."""
    from sklearn.feature_extraction.text import HashingVectorizer

    def site(link: Any) -> str:
        return "/".join(link[0].split("/")[:3])

    shown = [LINK.sub(site, as_displayed(text[:_MAX_CHARS])) for text in texts]
    kinds = (
        {"ngram_range": (1, 2), "token_pattern": r"\w+|[^\w\s]"},
        {"ngram_range": (2, 5), "analyzer": "char", "lowercase": False},
    )
    shared = {"n_features": _BUCKETS, "alternate_sign": False, "norm": None, "dtype": np.float32}
    return [csr_array(HashingVectorizer(**kind, **shared).transform(shown)) for kind in kinds]


def features(counts: Sequence[csr_array], rarity: np.ndarray, vectors: np.ndarray) -> csr_array:
    """Unit TF-IDF rows of each kind of n-gram, then the vector."""
    from sklearn.preprocessing import normalize

    blocks = [normalize(one.log1p() * idf) for one, idf in zip(counts, rarity, strict=True)]
    return csr_array(hstack([*blocks, csr_array(_VECTOR_WEIGHT * vectors)], format="csr"))


@dataclass(frozen=True)
class TrainedView:
    labels: list[str]
    encoder: str
    rarity: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @property
    def english_only(self) -> bool:
        return self.encoder == ENGLISH_ENCODER

    def load_encoder(self, device: str, threads: int) -> Encoder:
        spec = choose_encoder(self.encoder, "cpu" if device == "cpu" else "cuda", "auto")
        return load_encoder(replace(spec, device=device), threads)

    def chances(self, texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        scores = features(count_ngrams(texts), self.rarity, vectors) @ self.weights + self.bias
        chances: np.ndarray = softmax(scores, axis=1)
        return chances

    def save(self, folder: Path, held_out: dict[str, float]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {"rarity": self.rarity, "weights": self.weights, "bias": self.bias}
        save_file(
            {name: np.ascontiguousarray(one, np.float32) for name, one in arrays.items()},
            folder / _WEIGHTS_FILE,
        )
        settings = {"format": _FORMAT, "labels": self.labels, "encoder": self.encoder}
        text = json.dumps(settings | {"held_out": held_out}, indent=2)
        (folder / SETTINGS_FILE).write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            settings = read_settings(folder / SETTINGS_FILE)
            if settings["format"] != _FORMAT:
                raise ValueError(f"it has format {settings['format']}, not {_FORMAT}")
            return cls(settings["labels"], settings["encoder"], **load_file(folder / _WEIGHTS_FILE))
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(
                f"Cannot read the view in {folder}: {error}. Make it again with: hubbub train view"
            ) from None
