"""The encoder, with its cleaning, beside sentence-transformers' defaults on the same raw posts."""

import os
import time

import pandas as pd
from measure import parser
from sentence_transformers import SentenceTransformer

from hubbub.models.encoder import choose_encoder, load_encoder
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.text.clean import clean


def main() -> None:
    file = (
        parser(__doc__).parse_args().data / "crisislex-t6/2013_Alberta_Floods-ontopic_offtopic.csv"
    )
    posts = pd.read_csv(file, skipinitialspace=True)["tweet"][:4000].tolist()
    spec = choose_encoder(ENGLISH_ENCODER, "auto", "auto")
    ours, theirs = load_encoder(spec, os.cpu_count() or 1), SentenceTransformer(ENGLISH_ENCODER)

    for model in (ours, theirs):
        model.encode(posts[:200])
    started = time.perf_counter()
    cleaned = [clean(post) for post in posts]
    vectors = ours.encode(cleaned)
    middle = time.perf_counter()
    theirs.encode(posts)
    our_rate, their_rate = (
        len(posts) / s for s in (middle - started, time.perf_counter() - middle)
    )

    cosine = (vectors * theirs.encode(cleaned)).sum(axis=1).mean()
    print(f"{spec.precision} on {spec.device}: {our_rate:,.0f} posts/s")
    print(f"sentence-transformers: {their_rate:,.0f} posts/s")
    print(f"{our_rate / their_rate:.1f}x faster; mean cosine to fp32 {cosine:.4f}")


if __name__ == "__main__":
    main()
