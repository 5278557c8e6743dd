"""Sentences as people post them, from SemEval's tweets and the English Web Treebank."""

import gzip
import hashlib
import json
import re
from pathlib import Path

from hubbub.errors import InputError
from hubbub.text.quotable import trimmed
from hubbub.text.sentences import split_sentences

_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")
_LOOSE_CLITIC = re.compile(r" (?=(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b)")
_TONES = {"negative": -1, "neutral": 0, "positive": 1}


def fingerprint(text: str) -> str:
    """Names a sentence in a file of labels without publishing it."""
    return hashlib.sha1(text.encode(errors="replace")).hexdigest()[:10]


def _files(folder: Path, pattern: str) -> list[Path]:
    if found := sorted(folder.glob(pattern)):
        return found
    raise InputError(f"{folder} has no {pattern}. Name the folder that holds it with --data.")


def read_tweets(data: Path) -> dict[str, int]:
    """Each tweet's tone, from -1 to 1. The test sets are left for those who report on them."""
    tweets = {}
    for path in _files(data / "semeval-sentiment", "*.tsv"):
        if "2016test" in path.name:
            continue
        for line in path.read_text(encoding="utf-8").split("\n"):
            if len(fields := line.split("\t")) >= 3:
                text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), fields[2].strip('"'))
                tweets[text.encode(errors="ignore").decode()] = _TONES[fields[1]]
    return dict(sorted(tweets.items(), key=lambda tweet: fingerprint(tweet[0])))


def sentences_of(tweet: str) -> list[str]:
    return [trimmed(sentence) for sentence in split_sentences(tweet)]


def read_web_sentences(data: Path) -> list[str]:
    """From reviews, answers, blogs, newsgroups and e-mail."""
    with gzip.open(
        _files(data / "propbank-ewt", "train.jsonl.gz")[0], "rt", encoding="utf-8"
    ) as file:
        records = [json.loads(line) for line in file]
    spaced = (zip(record["words"], record["space_after"], strict=True) for record in records)
    texts = ("".join(word + " " * space for word, space in words) for words in spaced)
    return [_LOOSE_CLITIC.sub("", text).strip() for text in texts]
