"""CaRB's score for open information extraction, with its default matcher."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from hubbub.text.frames import Triple

_REPORTING = ("said", "told", "added", "adds", "says")
_FORMS_OF_BE = {"be", "is", "am", "are", "was", "were", "been", "being"}


def read_carb(path: Path) -> dict[str, list[Triple]]:
    """Each sentence's tuples. All arguments after the first are joined, bar the "C: " contexts."""
    gold = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        sentence, predicate, *arguments = (field.strip() for field in line.strip().split("\t"))
        subject, *rest = [one for one in arguments if "C: " not in one] or [""]
        gold[sentence].append(Triple(subject, predicate, " ".join(rest)))
    return dict(gold)


def match(gold: Triple, found: Triple) -> tuple[float, float]:
    """Precision and recall of the words, part by part. A reporting verb's sides may be swapped."""
    straight = _match(gold, found)
    if any(verb in gold.predicate for verb in _REPORTING):
        return max(straight, _match(gold, Triple(*reversed(found))))
    return straight


def _match(gold: Triple, found: Triple) -> tuple[float, float]:
    true, given = ([Counter(part.split()) for part in triple] for triple in (gold, found))
    shared = [(one & other).total() for one, other in zip(true, given, strict=True)]
    shared[1] += "be" in given[1] - true[1] and not _FORMS_OF_BE.isdisjoint(true[1])
    if not shared[1] or (gold.object and not found.object):
        return 0, 0
    parts = 3 if gold.object else 2
    return (
        sum(shared) / sum(part.total() for part in given[:parts]),
        sum(shared) / sum(part.total() for part in true),
    )


def score_triples(
    gold: Mapping[str, Sequence[Triple]], found: Mapping[str, Sequence[Triple]]
) -> dict[str, float]:
    """Recall takes each true tuple's best match; precision pairs them one to one, greedily."""
    precision = recall = 0.0
    for sentence, true in gold.items():
        if given := found.get(sentence):
            scores = np.array([[match(one, other) for other in given] for one in true], float)
            recall += scores[..., 1].max(axis=1).sum()
            unpaired = scores[..., 0]
            while unpaired.any():
                row, column = np.unravel_index(unpaired.argmax(), unpaired.shape)
                precision += unpaired[row, column]
                unpaired[row], unpaired[:, column] = 0, 0
    precision /= max(1, sum(len(found.get(sentence, ())) for sentence in gold))
    recall /= sum(map(len, gold.values()))
    harmonic = 2 * precision * recall / (precision + recall or 1)
    return {"precision": precision, "recall": recall, "F1": harmonic}
