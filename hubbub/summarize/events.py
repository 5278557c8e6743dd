"""An event's title and summary, in the words of its own posts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hubbub.summarize.digest import digest
from hubbub.text.clean import HANDLE, HASHTAG, clean
from hubbub.text.privacy import without_addresses
from hubbub.text.quotable import is_cut_off, is_offensive, is_quotable, is_spam, trimmed
from hubbub.text.sentences import split_sentences
from hubbub.text.terms import Term, count_terms, distinctive, terms_in
from hubbub.text.words import split_words
from hubbub.vectors import unit

# Paper 1's test: a cluster holds if over half of its texts have this cosine to its centre.
COHESIVE = 0.7
_TERM_TEXTS, _TITLE_TEXTS, _SUMMARY_TEXTS, _SUBEVENT_TITLE_TEXTS = 600, 80, 120, 10
_LEAD_SENTENCES, _WHOLE_POST_WORDS = 4, 45


@dataclass
class Text:
    """A sampled text. Its `weight` is the voices that it stands for, its own and unsampled ones."""

    post_id: str
    original: str
    clean: str
    language: str
    voices: int
    weight: float
    subevent_id: str

    @cached_property
    def terms(self) -> dict[str, str]:
        return terms_in(without_addresses(self.clean[:2000]), self.language)

    @cached_property
    def sentences(self) -> list[str]:
        return split_sentences(self.original[:5000], self.language)

    @cached_property
    def passage(self) -> str:
        """A short post without its cut-off end, or the opening of a long one."""
        kept: list[str] = []
        for sentence in self.sentences:
            too_long = sum(len(part.split()) for part in (*kept, sentence)) > _WHOLE_POST_WORDS
            # A headline has no full stop, and would run into the sentence after it.
            after_headline = bool(kept) and kept[-1][-1].isalnum()
            if kept and (too_long or after_headline or is_cut_off(sentence)):
                break
            kept.append(sentence)
        return trimmed(" ".join(kept))


@dataclass(frozen=True)
class Quote:
    post_id: str
    text: str


@dataclass(frozen=True)
class Description:
    """`title` has no post where no sentence was fit and the commonest terms stand in."""

    title: str
    title_post_id: str | None
    terms: dict[str, Term]
    centre: np.ndarray
    cohesion: float


def describe(texts: Sequence[Text], vectors: np.ndarray, *, is_subevent: bool) -> Description:
    weights = np.array([text.weight for text in texts])
    centre = unit(weights @ vectors).astype(np.float32)
    closeness = vectors @ centre
    sampled = texts[: _TERM_TEXTS // 10 if is_subevent else _TERM_TEXTS]
    terms = count_terms([text.terms for text in sampled], (text.weight for text in sampled))
    best = _best(texts, closeness, _SUBEVENT_TITLE_TEXTS if is_subevent else _TITLE_TEXTS)
    title = _title([texts[at] for at in best], closeness[best], terms)
    cohesion = float(np.average(closeness >= COHESIVE, weights=weights))
    if title:
        return Description(title.text, title.post_id, terms, centre, cohesion)
    return Description(
        ", ".join(distinctive(terms, {}, 4)) or "Untitled", None, terms, centre, cohesion
    )


def summarise(
    texts: Sequence[Text], vectors: np.ndarray, event: Description, words: int
) -> list[Quote]:
    """Quotes that cover the event and do not repeat each other."""
    closeness = vectors @ event.centre
    # The best of each sub-event first, so that the summary can reach beyond the event's core.
    rank, seen = {}, dict.fromkeys((text.subevent_id for text in texts), 0)
    totals = dict.fromkeys(seen, 0.0)
    for text in texts:
        totals[text.subevent_id] += text.weight
    for at in _best(texts, closeness, len(texts)):
        seen[texts[at].subevent_id] += 1
        rank[at] = seen[texts[at].subevent_id] / totals[texts[at].subevent_id]
    offered = sorted(rank, key=rank.__getitem__)[:_SUMMARY_TEXTS]
    fit = [at for at in offered if is_quotable(texts[at].passage)]
    fit = [at for at in fit if texts[at].post_id != event.title_post_id] or fit
    fit = fit or [at for at in offered if _is_civil(texts[at].passage)]
    if not fit:
        return []
    weights = np.array([texts[at].voices for at in fit], float)
    chosen = digest([texts[at].passage for at in fit], vectors[fit], weights, words=words)
    return [Quote(texts[fit[at]].post_id, texts[fit[at]].passage) for at in chosen]


def _is_civil(sentence: str) -> bool:
    return bool(sentence) and not is_offensive(sentence) and not is_spam(sentence)


def _best(texts: Sequence[Text], closeness: np.ndarray, count: int) -> np.ndarray:
    voices = np.array([text.voices for text in texts])
    return np.argsort(-(closeness + 0.02 * np.log(voices)), kind="stable")[:count]


def _title(texts: Sequence[Text], closeness: np.ndarray, terms: Mapping[str, Term]) -> Quote | None:
    """The sentence that best holds the event's words, reads like a headline and is central."""
    # The commonest word or two are in every text, and tell no sentence from another.
    worth = {key: math.sqrt(term.share) for key, term in terms.items() if " " not in key}
    full = sum(sorted(worth.values())[-6:]) or 1.0
    scored = []
    for text, close in zip(texts, closeness, strict=True):
        if is_offensive(text.original) or is_spam(text.original):
            continue
        # An article says what it is about at once; its later sentences lean on that.
        is_article = len(text.sentences) > 2 * _LEAD_SENTENCES
        for sentence in map(trimmed, text.sentences[: 1 if is_article else _LEAD_SENTENCES]):
            held = sorted(worth.get(key, 0) for key in terms_in(clean(sentence), text.language))
            merit = 0.6 * sum(held[-6:]) / full + close + 0.035 * math.log(text.voices)
            scored.append((merit - _faults(sentence), Quote(text.post_id, sentence)))
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def _faults(sentence: str) -> float:
    words = split_words(sentence)
    letters = [char for char in sentence if char.isalpha()]
    return (
        0.6 * (not is_quotable(sentence))
        + 0.03 * max(0, 7 - len(words))
        + 0.015 * max(0, len(words) - 14)
        + 0.03 * len(HASHTAG.findall(sentence))
        + 0.06 * len(HANDLE.findall(sentence))
        + 0.06 * sentence.endswith("?")
        + 0.08 * sentence.endswith(":")
        + 0.08 * (sum(map(sentence.count, '"“”')) % 2)
        + 0.04 * sentence[:1].islower()
        + 0.08 * (" RT " in sentence or "|" in sentence or "\ufffd" in sentence)
        + 0.1 * (2 * sum(map(str.isupper, letters)) > len(letters))
    )
