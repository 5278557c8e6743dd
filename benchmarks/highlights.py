"""Highlights against the goals and red cards of football-2015 and the windows of munliv-2019."""

import argparse
import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from hubbub.cluster.peaks import Peak, bin_width, find_peaks, peaks_above_mean
from hubbub.config import Config
from hubbub.inputs.plan import plan_inputs
from hubbub.models.encoder import choose_encoder, load_encoder
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.summarize.highlights import Stream, find_highlights
from hubbub.text.clean import clean
from hubbub.text.language import detect_languages

# Model-labelled from the posts: the minute, in UTC, in which reports of each took off.
MATCHES = {
    "chears_*.csv": {"12:32": "Gabriel", "12:57": "Zouma", "13:24": "Cazorla", "13:35": "Hazard"},
    "swabou.csv": {"15:10": "King", "15:26": "Gosling", "15:28": "Ayew", "15:39": "Shelvey"},
    "swaeve.csv": {"15:54": "Mirallas"},
}
WINDOW = 120


def read_match(pattern: Path) -> Stream:
    plans = plan_inputs([str(pattern)], Config(time="created_at"))
    rows = (row for plan in plans for batch in plan.read("UTC") for row in batch.to_pylist())
    posts = {
        (int(row["created_at"].timestamp()), row["text"], row["author"] or "")
        for row in rows
        if row["reason"] is None and row["created_at"]
    }
    seconds, texts, voices = zip(*sorted(posts), strict=True)
    return Stream(np.array(seconds), texts, voices, detect_languages(list(map(clean, texts))))


def clock(second: int) -> str:
    return f"{datetime.fromtimestamp(second, UTC):%H:%M:%S}"


def football(folder: Path, show: bool) -> None:
    """An incident has its own highlight if one holds the middle of its minute, and no other's."""
    encoder = load_encoder(choose_encoder(ENGLISH_ENCODER, "cpu", "auto"))
    for pattern, incidents in MATCHES.items():
        stream = read_match(folder / pattern)
        for method in ("surge", "mean-std"):
            found = find_highlights(stream, encoder.encode, words=60, peaks=method)
            own = as_entity = quoted = 0
            for highlight in found:
                start, end = clock(highlight.peak.start), clock(highlight.peak.end)
                players = [name for at, name in incidents.items() if start <= f"{at}:30" < end]
                if len(players) == 1:
                    own += 1
                    as_entity += players[0] in (highlight.entity or "")
                    quoted += players[0].lower() in " ".join(highlight.quotes).lower()
                if show and method == "surge":
                    print(start, end, players, highlight.entity, *highlight.quotes, sep=" | ")
            longest = max((h.peak.end - h.peak.start for h in found), default=0) / 60
            print(
                f"{pattern} {method}: {own} of {len(incidents)} have their own highlight; the "
                f"player is the entity of {as_entity} and quoted in {quoted}; "
                f"{len(found)} highlights, the longest {longest} minutes"
            )


def munliv(folder: Path) -> None:
    """With no text, only volume can be scored. A peak belongs to the window of its fullest bin."""
    with gzip.open(folder / "tweet_ids.jsonl.gz", "rt") as lines:
        ids = [int(id_) for line in lines for id_ in json.loads(line)["ids"]]
    seconds = np.sort([((id_ >> 22) + 1288834974657) // 1000 for id_ in ids])
    width, no_terms = bin_width(seconds), csr_array((len(seconds), 0))
    methods: dict[str, list[Peak]] = {
        "surge": find_peaks(seconds, np.ones(len(seconds)), no_terms, width=width, limit=15),
        "mean-std": peaks_above_mean(seconds, width=width, limit=15),
    }
    truth = list(map(json.loads, (folder / "ground_truth.jsonl").read_text().splitlines()))
    for version in dict.fromkeys(row["version"] for row in truth):
        labelled = {
            datetime.strptime(row["window"] + "Z", "%Y_%m_%d_%H_%M%z").timestamp() // WINDOW
            for row in truth
            if row["version"] == version
        }
        print(
            f"munliv {version}: {len(labelled)} of {len(set(seconds // WINDOW))} windows labelled"
        )
        for method, peaks in methods.items():
            windows = [peak.peak_at // WINDOW for peak in peaks]
            precision = np.mean([window in labelled for window in windows])
            recall = len(labelled.intersection(windows)) / len(labelled)
            print(f"  {method}: {len(peaks)} peaks, precision {precision:.2f}, recall {recall:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--show", action="store_true", help="print each highlight")
    options = parser.parse_args()
    football(options.data / "football-2015", options.show)
    munliv(options.data / "munliv-2019")
