"""Scores a run's matches against labelled pairs: mAP, precision, recall and the counts' error."""

import argparse
from collections.abc import Sequence

from hubbub.errors import InputError

_COLUMNS = ["post_id", "key_point", "label"]


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser("hubbub evaluate matching", description=__doc__)
    parser.add_argument("folder", metavar="DIR", help="a finished run")
    parser.add_argument(
        "--labels", required=True, metavar="FILE", help="CSV: post_id, key_point (its text), label"
    )
    given = parser.parse_args(argv)

    import pandas as pd

    from hubbub.evaluate.match_scores import score_matches
    from hubbub.folder import Folder

    try:
        labels = pd.read_csv(given.labels, usecols=_COLUMNS, dtype=str, keep_default_na=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {given.labels}: {error}. It needs {_COLUMNS}.") from None
    if not labels.label.isin(["0", "1"]).all() or labels.duplicated(_COLUMNS[:2]).any():
        raise InputError(f"Label each pair in {given.labels} once, 1 for a match and 0 for none.")
    labels = labels.assign(label=labels.label.astype(float), text=labels.key_point.str.strip())

    folder = Folder(given.folder)
    run = folder.last_run()
    points, matches = (folder.read(run, name).to_pandas() for name in ("key_points", "matches"))
    posts = folder.read(run, "posts", ["post_id", "group"]).to_pandas()
    pairs = (
        posts[posts.post_id.isin(labels.post_id)]
        .merge(points[["group", "key_point_id", "text"]])
        .merge(labels, how="left", on=["post_id", "text"])
        .merge(matches, how="left", on=["post_id", "key_point_id"])
        .fillna({"score": 0, "group": ""})
    )
    if pairs.label.isna().all():
        raise InputError(f"No pair in {given.labels} names a post and a key point of that run.")
    tables = [
        own.assign(matched=own.matched.eq(True)).pivot(index="post_id", columns="key_point_id")
        for _, own in pairs.groupby("group")
    ]
    scores = score_matches(
        *([t[name].to_numpy() for t in tables] for name in ("score", "matched", "label"))
    )
    print(pd.Series(scores).round(3).to_string())
