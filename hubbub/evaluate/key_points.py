"""Scores a run's key points against reference ones: ROUGE, BERTScore and paired similarity."""

import argparse
from collections.abc import Sequence

from hubbub.errors import InputError


def score_points(points: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """ROUGE (unstemmed) and BERTScore read each list as one text, as the key point paper does."""
    from hubbub.evaluate.overlap import rouge
    from hubbub.evaluate.similarity import bert_score, paired_similarity

    counts = {"points": len(points), "references": len(references)}
    if not points:
        return dict.fromkeys(score_points(references, references), 0.0) | counts
    ours, theirs = (
        " ".join(text.rstrip(".") + "." for text in own) for own in (points, references)
    )
    return {
        "paired similarity": paired_similarity(points, references),
        **rouge(ours, [theirs], stem=False),
        **bert_score(ours, theirs),
        **counts,
    }


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser("hubbub evaluate key-points", description=__doc__)
    parser.add_argument("folder", metavar="DIR", help="a finished run")
    parser.add_argument("--references", required=True, metavar="FILE", help="CSV: text, group")
    given = parser.parse_args(argv)

    import pandas as pd

    from hubbub.folder import Folder
    from hubbub.inputs.key_points import read_key_points

    references, folder = read_key_points(given.references), Folder(given.folder)
    run = folder.last_run()
    found = folder.read(run, "key_points").sort_by("rank").to_pylist()
    groups = set(folder.read(run, "posts", ["group"])["group"].unique().to_pylist())
    scores = []
    for group in dict.fromkeys(group for group, _ in references):
        if group is not None and group not in groups:
            raise InputError(f"A reference is for {group}, which is no group of {given.folder}.")
        points = [point["text"] for point in found if group in (None, point["group"])]
        scores.append(score_points(points, [text for own, text in references if own == group]))
    print(pd.DataFrame(scores).mean().round(3).to_string())
