"""Paper 3's Table 3: ROUGE on BBC business articles at 300 words.

Extracts are put in the article's order, as a reader would have them. The social method is left
out, as in the paper: articles have no followers or reposts.
"""

import argparse
import gzip
import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from hubbub.evaluate.baselines import baseline_summary
from hubbub.evaluate.overlap import rouge
from hubbub.models.encoder import english_spec, load_encoder
from hubbub.models.tagger import load_tagger
from hubbub.models.views import SENTIMENT, load_view
from hubbub.summarize.perspective import Candidate, Summarizer
from hubbub.summarize.select import count_words
from hubbub.text.statements import statements


def extracts(article: str, words: int) -> dict[str, str]:
    sentences = statements(article)
    models = load_tagger(), load_encoder(english_spec()), load_view(SENTIMENT)
    summarizer = Summarizer(*models, sentences=1000)
    whole = [Candidate("", article, True, 1, 1, 0)]
    chosen = {name: baseline_summary(name, sentences, words) for name in ("lead", "lexrank")}
    for method in ("entity", "triple"):
        chosen[method] = [one.text for one in summarizer.summarize(whole, method, words=words)[0]]
    return {name: " ".join(s for s in sentences if s in own) for name, own in chosen.items()}


def write_by_bart(articles: list[str]) -> list[str]:
    """With the model's own settings: four beams and at most 142 tokens."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    name = "facebook/bart-large-cnn"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.bfloat16)
    written = [
        model.generate(**tokenizer(article, truncation=True, max_length=1024, return_tensors="pt"))
        for article in articles
    ]
    return [tokenizer.decode(one[0], skip_special_tokens=True) for one in written]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--articles", type=int, default=20, help="the first so many")
    parser.add_argument("--category", default="business")
    parser.add_argument("--words", type=int, default=300)
    parser.add_argument("--bart", action="store_true", help="also run bart-large-cnn (slow)")
    options = parser.parse_args()
    with gzip.open(options.data / "bbc-news-summary/bbc.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if row["category"] == options.category]
    rows = rows[: options.articles]

    summaries = defaultdict(list)
    for row in rows:
        for name, summary in extracts(row["article"], options.words).items():
            summaries[name].append(summary)
    if options.bart:
        summaries["bart-large-cnn"] = write_by_bart([row["article"] for row in rows])
    print(f"{len(rows)} articles of {fmean(count_words(r['article']) for r in rows):.0f} words")
    for name, own in summaries.items():
        scores = [rouge(text, [row["summary"]]) for text, row in zip(own, rows, strict=True)]
        means = "  ".join(f"{key} {fmean(one[key] for one in scores):.1f}" for key in scores[0])
        print(f"{name:<15}{means}  words {fmean(map(count_words, own)):.0f}")


if __name__ == "__main__":
    main()
