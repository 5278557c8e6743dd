"""ROUGE of the default summaries and the baselines, and the balance of news summaries."""

import argparse
import json
import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import summary_sets

from hubbub.evaluate.baselines import SUMY
from hubbub.evaluate.overlap import rouge
from hubbub.evaluate.summaries import as_quoted, as_table, score, summarise
from hubbub.models.claims import load_claim_reader
from hubbub.models.encoder import choose_encoder, load_encoder
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.summarize.news import Article, NewsOptions, find_arguments, summarise_story
from hubbub.summarize.select import count_words

PARTS = ("dutta", "opinosis", "neus", "basil", "fairsumm")
WORDS = 100
_VECTORS: dict[str, np.ndarray] = {}


@cache
def encoder():
    return load_encoder(choose_encoder(ENGLISH_ENCODER, "cpu", "auto"))


def encode(texts):
    new = [text for text in texts if text not in _VECTORS]
    _VECTORS.update(zip(new, encoder().encode(new), strict=True))
    return np.array([_VECTORS[text] for text in texts])


def margin(scores, cases=slice(None)) -> str:
    best = max(SUMY, key=lambda name: scores[name]["rouge1"][cases].mean())
    gaps = (scores["hubbub"]["rouge1"] - scores[best]["rouge1"])[cases]
    error = gaps.std(ddof=1) / np.sqrt(len(gaps))
    return (
        f"ROUGE-1 over {best} on {len(gaps)} cases: {gaps.mean():+.1f} (standard error {error:.1f})"
    )


def overlap(data: Path, name: str) -> None:
    cases = list(getattr(summary_sets, name)(data))
    scores = score(cases, encode)
    print(as_table(scores), margin(scores), sep="\n")
    if name == "opinosis":
        print("Without the topics used for tuning:", margin(scores, np.arange(len(cases)) % 3 > 0))
    if name == "neus":
        sided = (replace(case, sides=list(map(str, range(len(case.texts))))) for case in cases)
        print("With each lead as a side:", as_table(score(sided, encode, baselines=())), sep="\n")
        papers_method(cases)


def papers_method(cases) -> None:
    """The central sentence of each cluster, from all sentences, a mix, or arguments alone."""
    is_argument = cache(lambda texts: find_arguments(texts, load_claim_reader()))
    for aspects, share in (("kmeans", None), ("kmeans", 0.33), ("kmeans", 1), ("agglomerative", 1)):
        scores = []
        for case in cases:
            articles = [Article(str(at), text) for at, text in enumerate(case.texts)]
            options = NewsOptions(case.words, aspects, share, "centres")
            news = summarise_story(articles, encode, options, lambda t: is_argument(tuple(t)))
            scores.append(rouge(news.text, case.references)["rouge1"])
        print(f"The paper's method, {aspects}, arguments {share}: ROUGE-1 {np.mean(scores):.1f}")


def reworded(text: str, rng: random.Random) -> str:
    """Drops one word in twenty, and replaces as many with another word of the text."""
    words, stock = text.split(" "), text.split()
    draws = ((word, rng.random()) for word in words)
    return " ".join(
        rng.choice(stock) if draw < 0.1 else word for word, draw in draws if draw > 0.05
    )


def basil(data: Path) -> None:
    """The outlets take turns at being the loud one, with nine more copies of its article."""
    stories = defaultdict(list)
    for line in (data / "basil/basil.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)["article"]
        text = "\n\n".join(" ".join(paragraph) for paragraph in row["body-paragraphs"])
        stories[row["triplet-uuid"]].append(
            Article(row["source"].lower(), text, row["source"].lower())
        )

    # The post id keeps the outlet that wrote an article, whatever its source says.
    sources = {
        "copies under the same outlet": lambda article, copy: article.source,
        "copies under nine other outlets": lambda article, copy: article.source + "*" * copy,
        "no source column": lambda article, copy: None,
    }

    def spoken(articles) -> Counter:
        words = Counter()
        for quote in summarise_story(articles, encode, NewsOptions(WORDS)).quotes:
            words[quote.article.post_id] += count_words(quote.text)
        return words

    for setting, source in sources.items():
        rng, before, after, kept = random.Random(0), Counter(), Counter(), []
        for number, story in enumerate(stories.values()):
            loud = sorted(story, key=lambda article: article.post_id)[number % len(story)]
            plain = [replace(article, source=source(article, 0)) for article in story]
            copies = [
                replace(loud, text=reworded(loud.text, rng), source=source(loud, copy))
                for copy in range(1, 10)
            ]
            shares = []
            # Copies first, so that a reworded one is quoted and not the original.
            for totals, articles in ((before, plain), (after, copies + plain)):
                words = spoken(articles)
                totals.update(others=words.total() - words[loud.post_id], all=words.total())
                shares.append(1 - words[loud.post_id] / words.total())
            kept.append(shares[1] >= max(0.4, 0.8 * shares[0]))
        old, new = (totals["others"] / totals["all"] for totals in (before, after))
        print(
            f"{setting}: the other outlets have {old:.0%} of the words before and {new:.0%} after; "
            f"{sum(kept)} of {len(kept)} stories keep 80% of their share and 40% of the summary"
        )


def fairsumm(data: Path) -> None:
    for case in summary_sets.fairsumm(data):
        side_of = dict(zip(map(as_quoted, case.texts), case.sides, strict=True))
        print("posts:", dict(Counter(case.sides)))
        for words in (60, case.words):
            quotes = summarise(case, encode, words)
            print(f"  quotes in {words} words:", dict(Counter(map(side_of.get, quotes))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    for part in options.only:
        print(f"\n{part}")
        if part in ("basil", "fairsumm"):
            {"basil": basil, "fairsumm": fairsumm}[part](options.data)
        else:
            overlap(options.data, part)
