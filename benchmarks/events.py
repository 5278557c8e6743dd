"""The quality of events under the default settings, through `hubbub.run`."""

import tempfile
from pathlib import Path

import pandas as pd
from measure import assigned_posts, parser
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import hubbub

_SINGLE_SUBJECTS = {
    "demonetization": "demonetization/demonetization-tweets.csv",
    "vaccine": "vaccine-tweets/vaccination_tweets.csv",
    "airline": "airline-tweets/Tweets.csv",
    "politicians": "us-politicians/tweets",
}


def events_of(file: Path, out: Path) -> pd.DataFrame:
    hubbub.run(file, out, only="events", quiet=True)
    return assigned_posts(out)


def tweet89(data: Path, work: Path) -> None:
    tweets = pd.read_csv(data / "tweet89/tweets.tsv", sep="\t", names=["label", "text"])
    tweets.to_csv(work / "tweet89.csv", index=False)
    posts = events_of(work / "tweet89.csv", work / "tweet89")
    labels = posts["extra"].map(lambda extra: int(dict(extra)["label"]))
    for name, rows in (("all", labels >= 0), ("odd labels", labels % 2 == 1)):
        pair = labels[rows], posts["event_id"][rows]
        nmi, ari = normalized_mutual_info_score(*pair), adjusted_rand_score(*pair)
        print(f"Tweet89, {name}: NMI {nmi:.3f}, ARI {ari:.3f}")


def chatter(data: Path, work: Path) -> None:
    for file in sorted((data / "crisislex-t6").glob("*.csv")):
        posts = events_of(file, work / file.stem)
        labels = posts["extra"].map(lambda extra: dict(extra)["label"])
        left = (posts["event_id"] == "").groupby(labels).mean()
        print(
            f"{file.stem}: unassigned {left['off-topic']:.1%} off topic, {left['on-topic']:.1%} on"
        )


def single_subject(name: str, data: Path, work: Path) -> None:
    posts = events_of(data / _SINGLE_SUBJECTS[name], work / name)
    placed, texts = posts[posts["event_id"] != ""], posts["text_id"].nunique()
    sizes = placed.groupby("event_id")["text_id"].nunique()
    print(
        f"{name}: {len(sizes)} events, the largest with {sizes.max() / texts:.1%} of the texts; "
        f"{placed['text_id'].nunique() / texts:.1%} of texts and "
        f"{len(placed) / len(posts):.1%} of posts assigned"
    )
    events = pd.read_json(work / name / "brief.json", typ="series")["events"]
    print(*(f"  {event['voices']:>5} {event['title']['text']}" for event in events[:10]), sep="\n")


def main() -> None:
    options, names = parser(__doc__), ["tweet89", "chatter", *_SINGLE_SUBJECTS]
    options.add_argument("--only", nargs="+", choices=names, default=names)
    options.add_argument("--keep", type=Path, help="a folder in which to keep the briefs")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = arguments.keep or Path(folder)
        for name in arguments.only:
            if name in _SINGLE_SUBJECTS:
                single_subject(name, arguments.data, work)
            else:
                {"tweet89": tweet89, "chatter": chatter}[name](arguments.data, work)


if __name__ == "__main__":
    main()
