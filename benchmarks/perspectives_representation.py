"""Events from paper 1's text + 5W1H + verb vectors, against those from the text alone.

NMI and ARI are against each post's true event. Posts in no event count as one more cluster.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from hubbub.cluster.events import Clusters, find_events, find_subevents
from hubbub.cluster.space import Space, Texts, small_talk, smallest_event
from hubbub.models.encoder import english_spec, load_encoder
from hubbub.models.framed import blend, frame_vectors
from hubbub.models.tagger import load_tagger
from hubbub.text.clean import clean
from hubbub.text.language import detect_languages
from hubbub.vectors import unit


def read_sets(data: Path, posts: int) -> Iterator[tuple[str, pd.DataFrame]]:
    (tweet89,) = (data / "tweet89").iterdir()
    yield "Tweet89", pd.read_csv(tweet89, sep="\t", names=["event", "text"])
    tables = []
    for file in sorted((data / "crisislex-t26").glob("*_labeled.csv")):
        table = pd.read_csv(file, skipinitialspace=True)
        related = table[table["Informativeness"].str.startswith("Related")]
        tables.append(pd.DataFrame({"event": file.name, "text": related["Tweet Text"].map(clean)}))
    crises = pd.concat(tables).drop_duplicates("text")
    english = crises[np.array(detect_languages(crises["text"].tolist())) == "en"]
    yield "CrisisLexT26", english.sample(posts, random_state=0)


def cluster(cleaned: list[str], vectors: np.ndarray, chatter: np.ndarray) -> np.ndarray:
    size, smallest = len(vectors), smallest_event(len(vectors))
    corpus = Texts(vectors, cleaned, np.full(size, ""))
    space = Space.fit(corpus, chatter, size)
    texts = Clusters.of_texts(corpus, np.ones(size), np.full(size, np.nan), space)
    subevents = find_subevents(texts, smallest)
    return np.append(find_events(texts.merged(subevents), smallest), -1)[subevents]


def represent(texts: list[str]) -> dict[str, np.ndarray]:
    encoder = load_encoder(english_spec())
    parts = [encoder.encode(texts), *frame_vectors(load_tagger().tag_texts(texts), encoder)]
    return {"text": parts[0], "summed": blend(*parts), "end to end": unit(np.hstack(parts))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--posts", type=int, default=4000, help="the sample of CrisisLexT26")
    options = parser.parse_args()
    chatter = represent(small_talk())
    for name, table in read_sets(options.data, options.posts):
        for kind, vectors in represent(table["text"].tolist()).items():
            # The stage leaves the chatter's vector as it is.
            usual = chatter["text" if kind == "summed" else kind].mean(axis=0)
            found = cluster(table["text"].tolist(), vectors, usual)
            print(
                f"{name:<14}{kind:<12}NMI {normalized_mutual_info_score(table['event'], found):.3f}"
                f"  ARI {adjusted_rand_score(table['event'], found):.3f}"
                f"  in no event {(found < 0).mean():.0%}"
            )


if __name__ == "__main__":
    main()
