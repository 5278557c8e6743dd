"""Score the shipped sentiment on SemEval's tweets or on a labelled table."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from hubbub.errors import InputError
from hubbub.text.clean import clean

# The 2013 files write commas and quotes as \u002c.
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")


def read_semeval(files: Sequence[Path]) -> dict[str, str]:
    """The label of each distinct cleaned text in files of id, label and text."""
    labels = {}
    for file in sorted(files):
        try:
            for line in file.read_text(encoding="utf-8").split("\n")[:-1]:
                _, label, text = line.split("\t")[:3]
                text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text).strip('"')
                labels[clean(text.replace('\\"', '"').replace('""', '"'))] = label
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {file} as id, label and text: {error}.") from None
    return labels


def score_labels(true: Sequence[str], found: Sequence[str]) -> dict[str, float]:
    from sklearn.metrics import accuracy_score, f1_score, recall_score

    return {
        "accuracy": accuracy_score(true, found),
        "macro-recall": recall_score(true, found, average="macro", zero_division=0),
        "macro-F1": f1_score(true, found, average="macro", zero_division=0),
    }


def format_scores(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {score:.3f}" for name, score in scores.items())


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="hubbub evaluate sentiment", description=__doc__)
    parser.add_argument("inputs", nargs="+", help="SemEval's files; with --label, any table")
    parser.add_argument("--text", metavar="COL")
    parser.add_argument("--label", metavar="COL", help="holds negative, neutral or positive")
    options = parser.parse_args(argv)

    from hubbub.evaluate.labelled import read_labelled
    from hubbub.models.views import SENTIMENT, load_view

    if options.label:
        texts, labels, _ = read_labelled(options.inputs, options.text, options.label).tolist()
    else:
        labelled = read_semeval(list(map(Path, options.inputs)))
        texts, labels = list(labelled), list(labelled.values())
    found, _ = load_view(SENTIMENT).classify(texts)
    print(f"{len(texts):,} texts: {format_scores(score_labels(labels, found))}")
