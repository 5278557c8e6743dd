"""The tagger's speed and the cost of sentiment, in CPU time on one core, on CrisisLexT6's posts.

Run it with OMP_NUM_THREADS=1. With --write, it makes the input for timing `hubbub summarize`.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from hubbub.models.encoder import english_spec, load_encoder
from hubbub.models.tagger import load_tagger
from hubbub.text.clean import clean


def seconds(work: Callable[[list[str]], object], texts: list[str]) -> float:
    start = time.process_time()
    work(texts)
    return time.process_time() - start


def read_posts(folder: Path) -> pd.Series:
    tables = (pd.read_csv(file, skipinitialspace=True) for file in sorted(folder.glob("*.csv")))
    return pd.concat(table.iloc[:, 1] for table in tables).dropna()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--posts", type=int, default=4000)
    parser.add_argument("--write", type=Path, metavar="CSV", help="write 100,000 posts and stop")
    options = parser.parse_args()
    everything = read_posts(options.data / "crisislex-t6")
    if options.write:
        many = everything.sample(100_000, replace=True, random_state=0).to_frame("text")
        many.assign(followers=range(100_000), party=["D", "R"] * 50_000).to_csv(
            options.write, index=False
        )
        return

    posts = everything.drop_duplicates().sample(options.posts, random_state=0).tolist()
    print(f"Frames: {len(posts) / seconds(load_tagger().tag_texts, posts):,.0f} posts/s")

    encoder, texts = load_encoder(english_spec()), list(map(clean, posts))
    plain = both = 0.0
    # In turns, so that other work on the machine slows both alike.
    for start in [*range(0, len(texts), 250)] * 2:
        plain += seconds(encoder.encode, texts[start : start + 250])
        both += seconds(encoder.encode_with_sentiment, texts[start : start + 250])
    print(
        f"Embedding: {2 * len(texts) / plain:,.0f} posts/s; sentiment adds {both / plain - 1:.1%}"
    )


if __name__ == "__main__":
    main()
