"""Each model and clusterer on a GPU beside the CPU, with how well they agree. Needs no Spark."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from hubbub.cluster.affinity import find_exemplars
from hubbub.cluster.arrays import on_device, on_host
from hubbub.cluster.classic import SAMPLE_TEXTS, cluster, kmeans
from hubbub.cluster.neighbours import nearest_neighbours
from hubbub.errors import InputError
from hubbub.models.devices import choose_device
from hubbub.models.encoder import english_spec, load_encoder
from hubbub.models.tagger import load_tagger
from hubbub.text.clean import clean

THREADS = os.cpu_count() or 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a CSV file of English posts")
    parser.add_argument("--text", default="text", help="their column")
    parser.add_argument("--posts", type=int, default=16_000)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    arguments = parser.parse_args()
    device = choose_device(arguments.device)
    posts = pd.read_csv(arguments.file)[arguments.text].dropna().astype(str)[: arguments.posts]
    texts = sorted(set(map(clean, posts)))

    def compare(name: str, work: Callable[[str], Any], agreement: Callable[..., float]) -> Any:
        found, seconds = [], []
        for where in ("cpu", device):
            work(where)  # Loads the model and compiles the kernels.
            started = time.perf_counter()
            found.append(work(where))
            seconds.append(time.perf_counter() - started)
        said = f"cpu {seconds[0]:7.2f} s  {device} {seconds[1]:7.2f} s"
        print(f"{name:<32}{said}  agreement {agreement(*found):.3f}")
        return found[0]

    def exemplars(where: str) -> np.ndarray:
        graph = nearest_neighbours(on_device(vectors, where), 32)
        return on_host(find_exemplars(*graph, preference=0.0))

    print(f"{len(texts):,} texts; cuML is {'' if find_spec('cuml') else 'not '}installed")
    vectors = compare(
        "encoder (cosine)",
        lambda where: load_encoder(english_spec(where), THREADS).encode(texts),
        lambda one, other: (one * other).sum(axis=1).mean(),
    )
    compare(
        "tagger (same frames)",
        lambda where: load_tagger(where, THREADS).tag_texts(texts[:SAMPLE_TEXTS]),
        lambda one, other: np.mean([a == b for a, b in zip(one, other, strict=True)]),
    )
    compare("neighbours and affinity (ARI)", exemplars, adjusted_rand_score)
    if find_spec("cuml"):
        compare("k-means (ARI)", lambda where: kmeans(vectors, 20, where)[0], adjusted_rand_score)
    if find_spec("cuml") and find_spec("umap"):
        compare(
            "UMAP and HDBSCAN (ARI)",
            lambda where: cluster(vectors[:SAMPLE_TEXTS], "hdbscan", 5, where),
            adjusted_rand_score,
        )


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
