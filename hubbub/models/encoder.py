"""Texts to unit vectors, on the fastest path that the model and the hardware allow."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from hubbub.config import Device, Precision
from hubbub.errors import InputError
from hubbub.models.bert import Bert, head_precision
from hubbub.models.devices import (
    check_device,
    choose_device,
    equal_length_batches,
    has_bf16,
    in_halves,
    prepare_torch,
)
from hubbub.models.hub import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, fetch_model, read_settings
from hubbub.models.sentiment import LAYERS, SENTIMENT_VERSION, SENTIMENTS, SentimentHead
from hubbub.text.clean import CLEANING_VERSION
from hubbub.text.language import UNKNOWN
from hubbub.vectors import unit


@dataclass(frozen=True)
class EncoderSpec:
    """All that decides a text's vector. Small enough to send to each task."""

    name: str
    revision: str
    precision: str
    device: str

    @property
    def key(self) -> str:
        """What stored vectors are filed under."""
        return f"{self.revision}/{self.precision}/{CLEANING_VERSION}.{SENTIMENT_VERSION}"

    @property
    def gives_sentiment(self) -> bool:
        """Whether this is the encoder that the sentiment head fits."""
        return self.name == ENGLISH_ENCODER

    @property
    def english_codes(self) -> list[str]:
        """The languages that English-only heads read. Too short to tell is like its corpus."""
        return ["en"] if self.name == MULTILINGUAL_ENCODER else ["en", UNKNOWN]


def choose_encoder(name: str, device: Device, precision: Precision) -> EncoderSpec:
    """Fetch the model and settle what `auto` means on this machine."""
    files = fetch_model(name)
    if not any((files.folder / file).exists() for file in ("modules.json", "config.json")):
        raise InputError(f"{name} is not a sentence-transformers model. Name one with --encoder.")
    chosen = choose_device(device)
    has_int8 = chosen == "cpu" and _is_plain_bert(files.folder)
    if precision == "int8" and not has_int8:
        raise InputError(
            f"--precision int8 needs a CPU and a mean-pooled BERT model, not {name} on {chosen}. "
            "Leave the option out."
        )
    if precision == "auto":
        precision = "int8" if has_int8 else _fastest_float(chosen)
    return EncoderSpec(files.name, files.revision, precision, chosen)


def _fastest_float(device: str) -> Precision:
    return "fp16" if device == "cuda" else "bf16" if has_bf16() else "fp32"


def _is_plain_bert(folder: Path) -> bool:
    """Whether the model is no more than BERT and a mean over the tokens."""
    model, pooling = (
        read_settings(folder / "config.json"),
        read_settings(folder / "1_Pooling/config.json"),
    )
    modules = [
        module["type"].rsplit(".", 1)[-1] for module in read_settings(folder / "modules.json")
    ]
    pools = {key for key, on in pooling.items() if key.startswith("pooling_mode_") and on}
    return (
        modules in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        and (pools == {"pooling_mode_mean_tokens"} or pooling.get("pooling_mode") == "mean")
        and (model.get("model_type"), model.get("hidden_act")) == ("bert", "gelu")
        and model.get("position_embedding_type", "absolute") == "absolute"
        and not read_settings(folder / "sentence_bert_config.json").get("do_lower_case")
        and not read_settings(folder / "config_sentence_transformers.json").get(
            "default_prompt_name"
        )
        and all((folder / file).exists() for file in ("model.safetensors", "tokenizer.json"))
    )


@dataclass(frozen=True)
class _Window:
    """As much of a text as the model reads at once."""

    owner: int
    tokens: int
    content: Any


_Pool = Callable[[list[_Window]], Iterator[tuple[list[int], np.ndarray]]]


class Encoder(ABC):
    """A loaded model. A text's vector does not depend on the texts that come with it."""

    width: int

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 unit row for each text. A long text is the mean of its windows."""
        return unit(self._sum_windows(texts, self._pool, self.width))

    def encode_with_sentiment(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The vectors, and from the same pass each text's probabilities of `SENTIMENTS`."""
        raise ValueError(f"The sentiment head fits only {ENGLISH_ENCODER}.")

    def _sum_windows(self, texts: Sequence[str], pool: _Pool, width: int) -> np.ndarray:
        windows = list(self._windows(texts)) if len(texts) else []
        pooled = np.empty((len(windows), width), np.float32)
        for positions, rows in pool(windows):
            pooled[positions] = rows
        sums = np.zeros((len(texts), width), np.float32)
        for window, row in zip(windows, pooled, strict=True):
            sums[window.owner] += window.tokens * row
        return sums

    @abstractmethod
    def _windows(self, texts: Sequence[str]) -> Iterator[_Window]: ...

    @abstractmethod
    def _pool(self, windows: list[_Window]) -> Iterator[tuple[list[int], np.ndarray]]: ...


class _BertEncoder(Encoder):
    """A mean over BERT's tokens. In int8 it spares the worker from importing torch."""

    def __init__(self, folder: Path, spec: EncoderSpec, threads: int) -> None:
        layers = LAYERS if spec.gives_sentiment else None
        self._bert = Bert(
            folder, precision=spec.precision, device=spec.device, threads=threads, layers=layers
        )
        self.width = self._bert.width

    def _windows(self, texts: Sequence[str]) -> Iterator[_Window]:
        for owner, encoding in enumerate(self._bert.tokenizer.encode_batch_fast(list(texts))):
            for window in self._bert.windows(encoding.ids):
                yield _Window(owner, len(window), window)

    def _pool(self, windows: list[_Window]) -> Iterator[tuple[list[int], np.ndarray]]:
        for positions, layers in self._bert.states([window.content for window in windows]):
            yield positions, layers[-1].mean(axis=1)


class _EnglishEncoder(_BertEncoder):
    """The default encoder, whose inner layers also feed the sentiment head."""

    def __init__(self, folder: Path, spec: EncoderSpec, threads: int) -> None:
        super().__init__(folder, spec, threads)
        self._head = SentimentHead()

    def encode_with_sentiment(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        sums = self._sum_windows(texts, self._pool_both, self.width + len(SENTIMENTS))
        vectors, odds = np.hsplit(sums, [self.width])
        return unit(vectors), odds / odds.sum(axis=1, keepdims=True)

    def _pool_both(self, windows: list[_Window]) -> Iterator[tuple[list[int], np.ndarray]]:
        for positions, layers in self._bert.states([window.content for window in windows]):
            token_ids = np.array([windows[position].content for position in positions])
            yield positions, np.hstack([layers[-1].mean(axis=1), self._head(token_ids, layers)])


class _AnyEncoder(Encoder):
    """Any other sentence-transformers model."""

    def __init__(self, folder: Path, spec: EncoderSpec, threads: int) -> None:
        from sentence_transformers import SentenceTransformer

        check_device(spec.device)
        dtype = prepare_torch(spec.precision, threads)
        self._model = SentenceTransformer(str(folder), device=spec.device).to(dtype)
        self._device = spec.device
        self.width = self._model.get_embedding_dimension()

    def _windows(self, texts: Sequence[str]) -> Iterator[_Window]:
        tokenizer = self._model.tokenizer
        if not getattr(tokenizer, "is_fast", False):
            # Static word vectors, which read any length and ignore padding.
            yield from (_Window(owner, 1, text) for owner, text in enumerate(texts))
            return
        span = self._model.max_seq_length - tokenizer.num_special_tokens_to_add()
        found = tokenizer(
            list(texts), add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        for owner, (text, offsets) in enumerate(zip(texts, found["offset_mapping"], strict=True)):
            cuts = [0, *(start for start, _ in offsets[span::span]), len(text)]
            for index in range(len(cuts) - 1):
                tokens = max(1, min(span, len(offsets) - index * span))
                yield _Window(owner, tokens, text[cuts[index] : cuts[index + 1]])

    def _pool(self, windows: list[_Window]) -> Iterator[tuple[list[int], np.ndarray]]:
        lengths = [window.tokens for window in windows]
        for positions, filled in equal_length_batches(lengths, self._device):
            parts = in_halves(self._embed, [windows[position].content for position in filled])
            yield positions, np.concatenate(parts)[: len(positions)]

    def _embed(self, texts: Sequence[str]) -> Any:
        vectors = self._model.encode(
            texts, batch_size=len(texts), convert_to_tensor=True, show_progress_bar=False
        )
        return vectors.float().cpu().numpy()


@lru_cache(maxsize=2)
def load_encoder(spec: EncoderSpec, threads: int = 1) -> Encoder:
    """The process's one copy of the model."""
    folder = fetch_model(spec.name, spec.revision).folder
    if spec.gives_sentiment:
        return _EnglishEncoder(folder, spec, threads)
    return (_BertEncoder if _is_plain_bert(folder) else _AnyEncoder)(folder, spec, threads)


@lru_cache(maxsize=2)
def english_spec(device: str = "cpu") -> EncoderSpec:
    """The default encoder on a device that has been chosen, such as "cuda:1"."""
    files = fetch_model(ENGLISH_ENCODER)
    return EncoderSpec(files.name, files.revision, head_precision(device), device)
