"""How near in meaning two lists of key points are."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.optimize import linear_sum_assignment

from hubbub.models.bert import Bert
from hubbub.models.encoder import choose_encoder, load_encoder
from hubbub.models.hub import fetch_model
from hubbub.vectors import unit

_PAIRING_MODEL = "sentence-transformers/all-mpnet-base-v2"
# The layer that the bert-score package reads for this model.
_BERTSCORE_MODEL, _BERTSCORE_LAYER = "FacebookAI/roberta-base", 10


def pair_up(cosines: np.ndarray) -> float:
    """Twice the greatest total of a one-to-one pairing, over the length of both lists."""
    return float(2 * cosines[linear_sum_assignment(-cosines)].sum() / sum(cosines.shape))


def paired_similarity(points: Sequence[str], references: Sequence[str]) -> float:
    encoder = load_encoder(choose_encoder(_PAIRING_MODEL, "cpu", "fp32"))
    return pair_up(encoder.encode(points) @ encoder.encode(references).T)


def match_tokens(ours: np.ndarray, theirs: np.ndarray) -> dict[str, float]:
    """BERTScore of two texts' token states. The first and last are matched, but do not count."""
    cosines = unit(ours) @ unit(theirs).T
    precision, recall = cosines[1:-1].max(axis=1).mean(), cosines[:, 1:-1].max(axis=0).mean()
    f1 = 2 * precision * recall / (precision + recall)
    return {
        "BERTScore P": float(precision),
        "BERTScore R": float(recall),
        "BERTScore F1": float(f1),
    }


@lru_cache(maxsize=1)
def _token_model() -> Bert:
    folder = fetch_model(_BERTSCORE_MODEL).folder
    model = Bert(folder, precision="fp32", device="cpu", threads=1, layers=[_BERTSCORE_LAYER])
    model.tokenizer.enable_truncation(510)
    return model


def bert_score(summary: str, reference: str) -> dict[str, float]:
    """Zhang et al. (2020), with no weighting by rarity and no rescaling."""
    model = _token_model()
    ids = (model.tokenizer.encode(" " + text.strip()).ids for text in (summary, reference))
    return match_tokens(*(next(model.states([own]))[1][0][0] for own in ids))
