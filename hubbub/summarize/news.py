"""One summary of a story's articles in which every outlet is heard, and who covers what."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import norm

from hubbub.cluster.contexts import SAME_ASPECT, Aspects, find_aspects
from hubbub.config import NEWS_WORDS, Quotes
from hubbub.models.claims import ClaimReader
from hubbub.summarize.digest import count_stems, digest
from hubbub.summarize.select import count_words, select_quotes
from hubbub.text.clean import words_only
from hubbub.text.quotable import is_quotable, without_dateline
from hubbub.text.sentences import split_sentences
from hubbub.text.syndication import find_reports
from hubbub.vectors import unit

# From sentences and a count to the positions of so many, the best first.
Extract = Callable[[Sequence[str], int], list[int]]
# The opening sentences of an article and of a story. Encoding them is nearly all of the cost.
_PER_ARTICLE, _PER_STORY = 12, 240
# The TF-IDF cosine from which a later sentence may say the same as one of those.
_ECHO = 0.15
# A sentence's weight falls with its place in the article to this power.
_LEAD = 0.5
_SENTENCE_WORDS, _REPEAT = 25, 0.8
# One side alone reports an aspect only if no other's sentence has even this plain cosine to it.
_TOUCHES = 0.5
# A story is centred as if it had this many unrelated sentences too, so a short one hardly is.
_PRIOR_SENTENCES = 30
# Listed of a story: aspects that several report, and for each side those that it alone reports.
_SHARED_ASPECTS, _OWN_ASPECTS = 10, 3
# An extractor reads 512 tokens. As in the paper, it gets some 100 words of each of five articles.
_EXTRACTED_REPORTS, _EXTRACTED_SENTENCES = 5, 4

# The two halves of a sentence that was split within "R-S.C., would" or after "Ms.".
_BROKEN = re.compile(r"^[A-Z]\.[,)]|(?:-[A-Z]|\bM(?:r|s|rs))\.$")
# English words that point to an earlier sentence, which the summary's reader has not seen.
_LEANS_BACK = re.compile(
    r"^\W*(?:and|but|or|so|yet|still|also|then|instead|however|meanwhile|he|she|his|her|they|"
    r"their|it|its|that|this|these|those|such|both|other|another)\b"
    r"|[,”\"] (?:he|she|they) (?:said|added|wrote|told|went on)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Article:
    post_id: str
    text: str
    source: str | None = None
    side: str | None = None
    language: str = "en"
    sentences: Sequence[str] | None = field(default=None, compare=False)

    @property
    def camp(self) -> str | None:
        """Who takes turns in the summary: the sides if there are any, and else the outlets."""
        return self.side or self.source


@dataclass(frozen=True)
class NewsOptions:
    """`arguments` is the share of the words that go to arguments; None makes no distinction.

    With `quotes="centres"` the summary is the paper's: the central sentence of each aspect.
    """

    words: int = NEWS_WORDS
    aspects: Aspects = "agglomerative"
    arguments: float | None = None
    quotes: Quotes = "digest"


@dataclass(frozen=True)
class Sentence:
    text: str
    article: Article
    report: int
    place: int
    weight: float


@dataclass(frozen=True)
class Aspect:
    """`only` is the one side, or else outlet, that covers it, in a story that has several."""

    quote: Sentence
    reports: int
    outlets: list[str]
    sides: list[str]
    only: str | None


@dataclass(frozen=True)
class News:
    """`reports` counts the articles, with syndicated copies as one."""

    quotes: list[Sentence]
    aspects: list[Aspect]
    reports: int

    @property
    def text(self) -> str:
        """A sentence a line, each with its outlet."""
        return "\n".join(
            f"{quote.text} ({quote.article.source})" if quote.article.source else quote.text
            for quote in self.quotes
        )


def summarise_story(
    articles: Sequence[Article],
    encode: Callable[[Sequence[str]], np.ndarray],
    options: NewsOptions,
    is_argument: Callable[[Sequence[str]], np.ndarray] | None = None,
    extract: Extract | None = None,
) -> News:
    """Of syndicated copies the first is quoted, so give the earliest articles first.

    `options.arguments` takes effect only with `is_argument`, which gives a flag for each sentence.
    With `extract`, a trained model chooses the quotes.
    """
    copies: defaultdict[int, list[Article]] = defaultdict(list)
    for label, article in zip(find_reports([a.text for a in articles]), articles, strict=True):
        copies[label].append(article)
    reports = list(copies.values())
    sentences = _read([carried[0] for carried in reports])
    if not sentences:
        return News([], [], len(reports))
    story = _Story(
        sentences, encode([words_only(found.text) for found in sentences]), options, extract
    )

    rows = np.arange(len(sentences))
    if options.arguments is None or is_argument is None:
        chosen = story.choose(rows, options.words)
    else:
        chosen = story.mix(is_argument([found.text for found in sentences]), options.arguments)
    # Leads before details, as in an article.
    quotes = sorted((sentences[at] for at in chosen), key=lambda quote: quote.place)
    return News(quotes, story.aspects(reports) if len(reports) > 1 else [], len(reports))


def find_arguments(sentences: Sequence[str], reader: ClaimReader) -> np.ndarray:
    """Whether each English sentence makes a claim, by the head that key points use."""
    return reader(sentences).clarity >= 0.5


def _read(originals: Sequence[Article]) -> list[Sentence]:
    """The sentences worth encoding: each article's opening, and its echoes further down others.

    Each outlet's opening sentences weigh 1 in all, however much it wrote. An echo weighs nothing.
    """
    depth = min(_PER_ARTICLE, max(2, _PER_STORY // max(1, len(originals))))
    written = Counter(article.source for article in originals if article.source)
    sentences = []
    for report, article in enumerate(originals):
        found = article.sentences or split_sentences(article.text, article.language)
        texts = list(
            filter(None, dict.fromkeys(without_dateline(text, is_article=True) for text in found))
        )
        weights = np.arange(1.0, len(texts) + 1) ** -_LEAD
        weights[depth:] = 0
        weights /= weights.sum() * written.get(article.source or "", 1)
        sentences += [
            Sentence(text, article, report, at, weights[at]) for at, text in enumerate(texts)
        ]
    openings = [sentence for sentence in sentences if sentence.weight]
    return openings + _echoes(openings, [sentence for sentence in sentences if not sentence.weight])


def _echoes(openings: list[Sentence], later: list[Sentence]) -> list[Sentence]:
    """For each opening sentence, the later one of another report that is nearest by TF-IDF."""
    if not later:
        return []
    terms, _ = count_stems([found.text for found in openings + later], later[0].article.language)
    terms.data = np.log(terms.shape[0] / np.bincount(terms.indices))[terms.indices]
    terms = csr_array(terms / np.maximum(norm(terms, axis=1), 1e-9)[:, None])
    cosines = (terms[: len(openings)] @ terms[len(openings) :].T).toarray()
    cosines[np.equal.outer(*([found.report for found in part] for part in (openings, later)))] = 0
    return [later[at] for at in np.unique(cosines.argmax(axis=1)[cosines.max(axis=1) >= _ECHO])]


def _stands_alone(sentence: Sentence) -> bool:
    text = sentence.text
    is_half_quoted = text.count('"') % 2 or text.count("“") != text.count("”")
    leans_back = (
        sentence.place > 0 and sentence.article.language == "en" and _LEANS_BACK.search(text)
    )
    is_whole = not (is_half_quoted or _BROKEN.search(text))
    return bool(sentence.weight) and is_quotable(text, min_words=8) and is_whole and not leans_back


class _Story:
    """A story's sentences, side by side with their vectors."""

    def __init__(
        self,
        sentences: list[Sentence],
        vectors: np.ndarray,
        options: NewsOptions,
        extract: Extract | None,
    ) -> None:
        self.extract = extract
        self.sentences, self.vectors, self.options = sentences, vectors, options
        # All of them are about the story. What is left without that tells its aspects apart.
        self.centred = unit(vectors - vectors.sum(axis=0) / (len(vectors) + _PRIOR_SENTENCES))
        self.weights = np.array([sentence.weight for sentence in sentences])
        self.stands_alone = np.array([_stands_alone(sentence) for sentence in sentences])

    def choose(self, rows: np.ndarray, words: int) -> list[int]:
        """Which of `rows` to quote."""
        if self.stands_alone[rows].any():
            rows = rows[self.stands_alone[rows]]
        else:
            rows = rows[
                [self.weights[at] > 0 and is_quotable(self.sentences[at].text) for at in rows]
            ]
        if not len(rows):
            return []
        if self.extract:
            return self._extracted(rows, words, self.extract)
        if self.options.quotes == "centres":
            count = max(1, round(words / _SENTENCE_WORDS))
            labels = find_aspects(self.centred[rows], self.options.aspects, count)
            merit = np.bincount(labels, self.weights[rows])
            rows = np.array([self._central(rows[labels == label]) for label in range(len(merit))])
            return self._fitting(rows, merit, words)
        own = [self.sentences[at] for at in rows]
        chosen = digest(
            [sentence.text for sentence in own],
            self.vectors[rows],
            self.weights[rows],
            words=words,
            sides=[sentence.article.camp for sentence in own],
            language=own[0].article.language,
        )
        return list(rows[chosen])

    def _extracted(self, rows: np.ndarray, words: int, extract: Extract) -> list[int]:
        reports = np.array([self.sentences[at].report for at in rows])
        read = np.unique(reports)[:_EXTRACTED_REPORTS]
        rows = np.concatenate([rows[reports == one][:_EXTRACTED_SENTENCES] for one in read])
        ranked = rows[extract([self.sentences[at].text for at in rows], len(rows))]
        return self._fitting(ranked, -np.arange(len(ranked)), words)

    def _fitting(self, rows: np.ndarray, merit: np.ndarray, words: int) -> list[int]:
        texts = [self.sentences[at].text for at in rows]
        return list(rows[select_quotes(texts, self.vectors[rows], merit, words=words, variety=0)])

    def mix(self, is_argument: np.ndarray, share: float) -> list[int]:
        """Arguments up to `share` of the words, then other sentences, then more arguments."""
        lengths = np.array([count_words(sentence.text) for sentence in self.sentences])
        words = self.options.words
        turns = [(is_argument, round(share * words)), (~is_argument, words * (share < 1))]
        chosen: list[int] = []
        for is_open, most in [*turns, (is_argument, words * (share > 0))]:
            room = most - lengths[chosen].sum()
            is_new = (self.vectors @ self.vectors[chosen].T < _REPEAT).all(axis=1)
            rows = np.flatnonzero(is_open & is_new & self.stands_alone & (lengths <= room))
            chosen += self.choose(rows, room)
        return chosen or self.choose(np.arange(len(lengths)), words)

    def aspects(self, reports: list[list[Article]]) -> list[Aspect]:
        """The most widely covered aspects, then the main ones that only one side reports."""
        labels = find_aspects(self.centred, self.options.aspects, 2 * _SHARED_ASPECTS)
        report_of = np.array([sentence.report for sentence in self.sentences])

        def carriers(rows: np.ndarray) -> list[Article]:
            return [article for report in np.unique(report_of[rows]) for article in reports[report]]

        has_camps = len({article.camp for carried in reports for article in carried}) > 1
        found = []
        for label in np.argsort(-np.bincount(labels, self.weights), kind="stable"):
            if not len(rows := np.flatnonzero((labels == label) & self.stands_alone)):
                continue
            quote = self._central(rows)
            covers = (labels == label) | (self.centred @ self.centred[quote] >= SAME_ASPECT)
            touches = covers | (self.vectors @ self.vectors[quote] >= _TOUCHES)
            covering, camps = carriers(covers), {article.camp for article in carriers(touches)}
            aspect = Aspect(
                self.sentences[quote],
                len(set(report_of[covers])),
                sorted({article.source for article in covering if article.source}),
                sorted({article.side for article in covering if article.side}),
                camps.pop() if has_camps and len(camps) == 1 else None,
            )
            if aspect.only or aspect.reports > 1 or not has_camps:
                found.append(aspect)

        listed: defaultdict[str | None, list[Aspect]] = defaultdict(list, {None: []})
        for aspect in sorted(found, key=lambda aspect: -aspect.reports):
            if len(listed[aspect.only]) < (_OWN_ASPECTS if aspect.only else _SHARED_ASPECTS):
                listed[aspect.only].append(aspect)
        return [aspect for aspects in listed.values() for aspect in aspects]

    def _central(self, rows: np.ndarray) -> int:
        """The row with the greatest summed cosine to the others, and so nearest their centre."""
        return int(rows[(self.vectors[rows] @ self.vectors[rows].sum(axis=0)).round(5).argmax()])
