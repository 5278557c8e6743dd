"""Scores for matching posts to key points, against labels of 1, 0 or NaN (undecided)."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import average_precision_score


def average_precisions(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Strict and relaxed, as in the 2021 Key Point Analysis task, for one group.

    Each post goes with its best point and the better half is kept. Undecided pairs count as
    wrong (strict) or right (relaxed). The precision is scaled by the share that is right.
    """
    best = scores.max(axis=1)
    half = np.argsort(-best, kind="stable")[: len(best) // 2]
    found = labels[half, scores[half].argmax(axis=1)]

    def scaled(is_right: np.ndarray) -> float:
        if not is_right.any():
            return 0.0
        return float(average_precision_score(is_right, best[half]) * is_right.mean())

    return scaled(found == 1), scaled(found != 0)


def score_matches(
    scores: Sequence[np.ndarray], matched: Sequence[np.ndarray], labels: Sequence[np.ndarray]
) -> dict[str, float]:
    """Each argument holds a posts by points array for each group.

    The error of the counts compares each point's share of its group with the labels' share, in
    percentage points. Undecided pairs are left out of both, as of precision and recall.
    """
    strict, relaxed = np.mean(list(map(average_precisions, scores, labels)), axis=0)
    said = [made & ~np.isnan(known) for made, known in zip(matched, labels, strict=True)]
    true = [known == 1 for known in labels]
    right = sum((ours & theirs).sum() for ours, theirs in zip(said, true, strict=True))
    ours, theirs = (np.concatenate([m.mean(axis=0) for m in group]) for group in (said, true))
    return {
        "strict mAP": strict,
        "relaxed mAP": relaxed,
        "precision": right / max(1, sum(made.sum() for made in said)),
        "recall": right / max(1, sum(made.sum() for made in true)),
        "share error": 100 * np.abs(ours - theirs).mean(),
        "share bias": 100 * (ours - theirs).mean(),
    }
