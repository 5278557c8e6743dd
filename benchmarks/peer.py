"""Hubbub's events beside BERTopic's defaults: whole processes, one after the other, on one file.

Needs the `benchmark` extra, and an otherwise idle machine.
"""

import tempfile
from pathlib import Path

import pandas as pd
from measure import assigned_posts, measured, parser

_BERTOPIC = """
import sys, pandas
from bertopic import BERTopic
posts = pandas.read_csv(sys.argv[1])
posts["topic"] = BERTopic().fit_transform(posts["text"].tolist())[0]
posts.to_csv(sys.argv[2])
"""


def crisislex(data: Path) -> pd.DataFrame:
    files = sorted((data / "crisislex-t26").glob("*.csv"))
    texts = (pd.read_csv(file, skipinitialspace=True)["Tweet Text"] for file in files)
    return pd.concat(
        pd.DataFrame({"text": text, "crisis": file.name.partition("-tweets")[0]})
        for file, text in zip(files, texts, strict=True)
    )


def describe_clusters(truth: pd.Series, found: pd.Series, none: object) -> str:
    placed = found != none
    purity = pd.crosstab(found[placed], truth[placed]).max(axis=1).sum() / placed.sum()
    return f"{found[placed].nunique()} clusters, {placed.mean():.1%} assigned, purity {purity:.3f}"


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--full", action="store_true", help="also time the full default brief")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file, topics, out = (Path(folder, name) for name in ("posts.csv", "topics.csv", "out"))
        crisislex(arguments.data).to_csv(file, index=False)
        run = ("-m", "hubbub", "run", file, "--out")
        ours = measured(*run, out, "--only", "events")
        full = measured(*run, Path(folder, "full")) if arguments.full else None
        theirs = measured("-c", _BERTOPIC, file, topics)

        posts, peer = assigned_posts(out), pd.read_csv(topics)
        crises = posts["extra"].map(lambda extra: dict(extra)["crisis"])
        print(f"BERTopic: {theirs}; {describe_clusters(peer['crisis'], peer['topic'], -1)}")
        print(f"Hubbub, events: {ours}; {describe_clusters(crises, posts['event_id'], '')}")
        print(f"Events are {theirs.seconds / ours.seconds:.1f}x faster")
        if full:
            print(f"Hubbub, full brief: {full}; {theirs.seconds / full.seconds:.1f}x faster")


if __name__ == "__main__":
    main()
