"""Views give each text one label: shipped sentiment, zero-shot labels, or a classifier."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from scipy.special import expit, softmax

from hubbub.errors import InputError
from hubbub.models.devices import check_device, equal_length_batches, in_halves, prepare_torch
from hubbub.models.encoder import english_spec, load_encoder
from hubbub.models.hub import fetch_model, read_settings
from hubbub.models.judge import MAKES, Judge
from hubbub.models.sentiment import SENTIMENTS
from hubbub.models.trained_view import SETTINGS_FILE, TrainedView
from hubbub.text.clean import as_displayed, clean

# The label of a text that a view cannot read: one with no words, or in another language.
UNREAD = "unknown"
_ZERO_SHOT = "zero-shot:"
_NAME = re.compile(r"[^\W\d][\w-]*")


@dataclass(frozen=True)
class ViewSpec:
    """All that decides a view's labels. Small enough to send to each task."""

    name: str
    kind: Literal["sentiment", "zero-shot", "trained", "classifier"]
    model: str = ""
    revision: str | None = None
    labels: tuple[str, ...] = ()
    english_only: bool = True


SENTIMENT = ViewSpec("sentiment", "sentiment")


def choose_views(options: Sequence[str]) -> list[ViewSpec]:
    """Sentiment and each `--view NAME=MODEL`, fetched and checked. One may replace sentiment."""
    chosen = [_choose_view(option) for option in options]
    names = [spec.name.lower() for spec in chosen]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"Two views are named {twice}. Give each --view its own name.")
    return chosen if SENTIMENT.name in names else [SENTIMENT, *chosen]


def _choose_view(option: str) -> ViewSpec:
    name, _, model = (part.strip() for part in option.partition("="))
    if not _NAME.fullmatch(name) or not model:
        raise InputError(
            f"--view cannot be {option!r}. Write NAME=MODEL, where MODEL is a folder from hubbub "
            f"train view, a Hugging Face classifier, or {_ZERO_SHOT}delays,refunds,staff."
        )
    if model.startswith(_ZERO_SHOT):
        listed = (label.strip() for label in model.removeprefix(_ZERO_SHOT).split(","))
        if len(labels := tuple(dict.fromkeys(filter(None, listed)))) < 2:
            raise InputError(f"--view {name} needs two or more labels, with commas between them.")
        return ViewSpec(name, "zero-shot", labels=labels)

    files = fetch_model(model)
    if (files.folder / SETTINGS_FILE).exists():
        english_only = TrainedView.load(files.folder).english_only
        return ViewSpec(name, "trained", files.name, files.revision, english_only=english_only)
    settings = read_settings(files.folder / "config.json")
    kinds = settings.get("architectures") or []
    if not any(kind.endswith("ForSequenceClassification") for kind in kinds):
        raise InputError(
            f"{model} is neither a text classifier nor a folder from hubbub train view. "
            f"Name one with --view {name}=MODEL."
        )
    if len(settings.get("id2label", "01")) < 2:
        raise InputError(f"{model} gives a score, not a label. Name a classifier with --view.")
    if not any(files.folder.glob("*.safetensors")):
        raise InputError(
            f"{model} has its weights only as a pickle, which can run code. If you trust it, load "
            "it with transformers, call save_pretrained, and name that folder."
        )
    return ViewSpec(name, "classifier", files.name, files.revision, english_only=False)


def likeliest(labels: Sequence[str], chances: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Each row's most probable label, and its probability."""
    return [labels[at] for at in chances.argmax(axis=1)], chances.max(axis=1).astype(np.float32)


class View(ABC):
    labels: Sequence[str]

    def classify(self, texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
        """The label of each post, as it was written, and the label's probability."""
        chances = self._chances(texts) if len(texts) else np.empty((0, len(self.labels)))
        return likeliest(self.labels, chances)

    @abstractmethod
    def _chances(self, texts: Sequence[str]) -> np.ndarray: ...


class _Sentiment(View):
    labels = SENTIMENTS

    def __init__(self, spec: ViewSpec, device: str, threads: int) -> None:
        self._encoder = load_encoder(english_spec(device), threads)

    def _chances(self, texts: Sequence[str]) -> np.ndarray:
        return self._encoder.encode_with_sentiment(list(map(clean, texts)))[1]


class _ZeroShot(View):
    """The label that a text best entails. Each label costs one pass of the inference model."""

    def __init__(self, spec: ViewSpec, device: str, threads: int) -> None:
        self.labels = spec.labels
        self._judge = Judge(None, device, threads)
        self._claims = [
            one if one.endswith(".") else f"This is about {one}." for one in self.labels
        ]

    def _chances(self, texts: Sequence[str]) -> np.ndarray:
        verdicts = self._judge(
            [(text, claim) for text in map(clean, texts) for claim in self._claims]
        )
        chances: np.ndarray = softmax(verdicts[:, MAKES].reshape(len(texts), -1), axis=1)
        return chances


class _Trained(View):
    def __init__(self, spec: ViewSpec, device: str, threads: int) -> None:
        self._model = TrainedView.load(fetch_model(spec.model, spec.revision).folder)
        self._encoder = self._model.load_encoder(device, threads)
        self.labels = self._model.labels

    def _chances(self, texts: Sequence[str]) -> np.ndarray:
        return self._model.chances(texts, self._encoder.encode(list(map(clean, texts))))


class _Classifier(View):
    """Any Hugging Face sequence classifier that has safetensors. It reads the start of a text."""

    def __init__(self, spec: ViewSpec, device: str, threads: int) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        folder = fetch_model(spec.model, spec.revision).folder
        check_device(device)
        dtype = prepare_torch("fp32" if device == "cpu" else "fp16", threads)
        self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._model = AutoModelForSequenceClassification.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False
        ).to(device, dtype)
        self._device = device
        names = self._model.config.id2label
        self.labels = [str(names[number]).lower() for number in sorted(names)]

    def _chances(self, texts: Sequence[str]) -> np.ndarray:
        import torch

        most = min(self._tokenizer.model_max_length, 512)
        shown = list(map(as_displayed, texts))
        sequences = self._tokenizer(shown, truncation=True, max_length=most)["input_ids"]
        scores = np.empty((len(texts), len(self.labels)))

        @torch.inference_mode()
        def logits(rows: Sequence[list[int]]) -> np.ndarray:
            return np.asarray(self._model(torch.tensor(rows).to(self._device)).logits.float().cpu())

        for positions, filled in equal_length_batches(list(map(len, sequences)), self._device):
            found = in_halves(logits, [sequences[at] for at in filled])
            scores[positions] = np.concatenate(found)[: len(positions)]
        is_multiple = self._model.config.problem_type == "multi_label_classification"
        chances: np.ndarray = expit(scores) if is_multiple else softmax(scores, axis=1)
        return chances


@lru_cache(maxsize=4)
def load_view(spec: ViewSpec, device: str = "cpu", threads: int = 1) -> View:
    """The process's one copy of the model."""
    kinds: dict[str, type[_Sentiment | _ZeroShot | _Trained | _Classifier]] = {
        "sentiment": _Sentiment,
        "zero-shot": _ZeroShot,
        "trained": _Trained,
        "classifier": _Classifier,
    }
    return kinds[spec.kind](spec, device, threads)
