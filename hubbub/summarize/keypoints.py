"""Finds the key points of one group or event: the claims that many of its sentences make.

Each round takes the densest spot among the sentences that no point covers yet, quotes the
sentence or clause that speaks best for it, and closes the sentences there that do not dissent.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit

from hubbub.models.claims import Claims
from hubbub.models.judge import MAKES, OPPOSES
from hubbub.summarize.matching import Matcher, clashes
from hubbub.text.statements import as_read, clauses, form
from hubbub.text.words import split_words, stem, stop_words
from hubbub.vectors import unit

MOST_POINTS = 20
# The judge tries each of at most this many wordings of a point on this many of its sentences.
_FINALISTS, _WITNESSES = 4, 8
_SUPPORT_WORTH = 0.25
_CANDIDATES = 32
_URGES = re.compile(r"\bshould", re.IGNORECASE)
# Below this `_substance`, sentences are chatter; from `_SOLID` on, they count in full.
_CHATTER, _SOLID = 0.26, 0.6


@dataclass(frozen=True)
class KeyPoint:
    """`text` is word for word in the sentence at position `source`."""

    text: str
    source: int


@dataclass(frozen=True)
class _Spot:
    """Sentences that lie close together, the most central first. `topic` is everyone's words."""

    members: Claims
    centre: np.ndarray
    topic: frozenset[str]


def _promise(claims: Claims, topic: frozenset[str]) -> np.ndarray:
    """What each sentence's wording adds to its cosine as a key point; -inf if it cannot be one."""
    # "We should end it" names a side, and gives no reason.
    is_bare = [bool(_URGES.search(text)) and _phrases(text)[0] <= topic for text in claims.texts]
    with np.errstate(divide="ignore"):
        shapes = np.log([form(text) for text in claims.texts]) - 3 * np.array(is_bare)
    found: np.ndarray = 0.2 * shapes + 0.1 * np.log(claims.clarity + 0.05) + 0.1 * claims.strength
    return found


def find_key_points(
    sentences: Claims,
    weights: np.ndarray,
    matcher: Matcher,
    *,
    checks: int,
    most: int = MOST_POINTS,
    part: float = 1,
) -> list[KeyPoint]:
    """At most `most` points, the best supported first. Quadratic in the sentences with a weight.

    `weights` are about one for each voice. A sentence of weight 0 only offers its wording.
    `checks` is a guide to how many pairs the judge may read. Where the sentences are only a
    `part` of their scope, a point needs as many voices among them as it would in the whole.
    """
    if not len(crowd := np.flatnonzero(weights)):
        return []
    heard = _spread(sentences.texts[crowd], 300)
    uses = Counter(root for text in heard for root in _phrases(text)[0])
    topic = frozenset(root for root, count in uses.items() if count >= max(8, 0.08 * len(heard)))
    promises = _promise(sentences, topic)
    vectors, weights = sentences.vectors, weights.astype(np.float32)
    total = float(weights.sum()) / part
    reach = _reach(vectors[_spread(crowd, 300)], total)
    near = _soft(vectors[crowd] @ vectors[crowd].T, reach)
    # 3.5 voices of 120, 6 of 1,000 and 11 of 10,000.
    least = 1.05 * total**0.25
    rounds = min(most + most // 2, len(crowd) ** 0.4)
    finalists = int(np.clip(checks / rounds / _WITNESSES - 1, 1, _FINALISTS))

    found: list[tuple[float, KeyPoint]] = []
    taken, openness = sentences[:0], np.ones(len(sentences), np.float32)
    for _ in range(3 * most if checks > 20 * most else 2 * most):
        uncovered, is_open = weights * openness, openness > 0.3
        gains = is_open[crowd] * (near @ uncovered[crowd])
        gain, seed = gains.max(), crowd[gains.argmax()]
        # Experts write a point for every 25 arguments. Short of that, a smaller one will do.
        needed = max(1.5, least * np.clip((len(found) + 1) * 25 / total, 0.6, 1), total / 1000)
        if gain < needed or len(found) >= most + most // 4:
            break
        around = _soft(vectors @ vectors[seed], reach)
        centre = unit((around * uncovered) @ vectors)
        centre = unit((_soft(vectors @ centre, reach + 0.1) * uncovered) @ vectors)
        cosines = vectors @ centre
        covered = 1 - (1 - _soft(cosines, reach + 0.1)) * (1 - around)
        inside = np.flatnonzero(is_open & (covered > 0.3))
        inside = inside[np.argsort(-cosines[inside], kind="stable")]
        members, pool = inside[weights[inside] > 0], inside[np.isfinite(promises[inside])]
        spot = _Spot(sentences[members], centre, topic)
        substance = np.average(_substance(spot.members), weights=weights[members])

        if len(pool) and substance >= _CHATTER / 2:
            claim, row, support = _wording(
                spot, sentences[pool], promises[pool], matcher, finalists
            )
            substance = (substance + _substance(claim)[0]) / 2
            if (
                substance >= _CHATTER
                and support >= 0.15
                and not _repeats(spot, claim, support, taken, matcher)
            ):
                value = gain * math.sqrt(support) * min(1, substance / _SOLID) ** 2
                found.append((value, KeyPoint(claim.texts[0], int(pool[row]))))
                taken = taken + claim
            covered[inside[_dissents(sentences[inside], claim, matcher)]] *= 0.3
        openness *= 1 - covered
        openness[seed] = 0
    if not found:
        return []
    # A wording may lie between other points, which would then get all of its sentences.
    cosines = vectors @ taken.vectors.T
    own = np.bincount(
        cosines.argmax(axis=1), weights * _soft(cosines.max(axis=1), reach), len(found)
    )
    kept = (entry for entry, voices in zip(found, own, strict=True) if voices >= 0.4 * least)
    return [point for _, point in sorted(kept, key=lambda entry: -entry[0])[:most]]


def _reach(sample: np.ndarray, voices: float) -> float:
    """The cosine at which two sentences are as likely as not to make one point.

    It is higher on a narrow topic, where all sentences are alike, and among many voices, which
    leave enough for finer points. Past 20,000 they leave no more, since the sample does not grow.
    """
    usual = float(np.quantile(sample @ sample.T, 0.85))
    return min(0.75, max(0.52 + 0.33 * usual, 0.5 + 0.04 * math.log10(min(voices, 20_000))))


def _soft(cosines: np.ndarray, reach: float) -> np.ndarray:
    near: np.ndarray = expit((cosines - reach) / 0.04)
    return near


def _substance(claims: Claims) -> np.ndarray:
    """A complaint says something even as an anecdote: "You lost my bag". Thanks do not."""
    substance: np.ndarray = np.maximum(claims.clarity, -claims.tone)
    return substance


def _spread(rows: np.ndarray, count: int) -> np.ndarray:
    return rows.take(np.linspace(0, len(rows) - 1, min(count, len(rows)), dtype=np.intp))


def _phrases(text: str) -> tuple[set[str], set[str]]:
    """The stems that carry its subject, and all its pairs of words."""
    words = split_words(as_read(text).lower())
    stems = {stem(word) for word in words if word not in stop_words("en")}
    return stems, set(map(" ".join, pairwise(words)))


def _typicality(texts: np.ndarray, spot: _Spot) -> np.ndarray:
    """How far each is worded as the others are. Flight numbers and slips of grammar are not."""
    heard = _spread(spot.members.texts, 100)
    uses = Counter(phrase for text in heard for kind in _phrases(text) for phrase in kind)

    def shared(phrases: set[str], enough: float) -> float:
        others = np.array(sorted(uses[phrase] - 1 for phrase in phrases) or [0])
        return float(np.clip(others / enough, 0, 1).mean())

    enough = max(1, len(heard) / 10)
    return np.array([shared(a, enough) + shared(b, 1) for a, b in map(_phrases, texts)])


def _wording(
    spot: _Spot, pool: Claims, promises: np.ndarray, matcher: Matcher, finalists: int
) -> tuple[Claims, int, float]:
    """The best sentence or clause of `pool`, its row, and the share of the spot that makes it."""
    best = np.argsort(-(pool.vectors @ spot.centre + promises), kind="stable")[:_CANDIDATES]
    sources = {pool.texts[row]: int(row) for row in best}
    parts = {
        clause: row
        for row, text in enumerate(pool.texts[:_CANDIDATES])
        for clause in clauses(text)
        if clause not in sources
    }
    candidates = pool[best] + matcher.read(list(parts))
    merits = candidates.vectors @ spot.centre + _promise(candidates, spot.topic)
    merits += 0.12 * _typicality(candidates.texts, spot)

    final = np.argsort(-merits, kind="stable")[:finalists]
    witnesses = _spread(spot.members.texts, _WITNESSES)
    winner, support = _best_supported(candidates.texts[final], merits[final], witnesses, matcher)
    claim = candidates[final[[winner]]]
    return claim, (sources | parts)[claim.texts[0]], support


def _best_supported(
    wordings: np.ndarray, merits: np.ndarray, witnesses: np.ndarray, matcher: Matcher
) -> tuple[int, float]:
    """The position and support of the wording with the most merit and support together.

    The judge hears only the one that could still do best, until that one has no witness left.
    """
    support, heard = np.ones(len(wordings)), np.zeros(len(wordings), int)
    while heard[best := int((merits + _SUPPORT_WORTH * support).argmax())] < len(witnesses):
        asked = witnesses[heard[best] : heard[best] + 1]
        verdict = matcher.judge(asked, wordings[[best]])[0]
        support[best] -= (1 - np.exp(verdict[MAKES])) / len(witnesses)
        heard[best] += 1
    return best, float(support[best])


def _repeats(spot: _Spot, claim: Claims, support: float, points: Claims, matcher: Matcher) -> bool:
    """Whether a near point implies it or follows from it, or speaks for its spot about as well."""
    cosines = points.vectors @ claim.vectors[0]
    witnesses = _spread(spot.members.texts, _WITNESSES)
    for row in np.argsort(-cosines, kind="stable")[: min(3, (cosines > 0.6).sum())]:
        pair = [claim.texts[0], points.texts[row]]
        implies = np.exp(matcher.judge(pair, pair[::-1])[:, MAKES])
        adds_nothing = cosines[row] > 0.72 or _phrases(pair[0])[0] <= _phrases(pair[1])[0]
        if (implies.max() if adds_nothing else implies.min()) > 0.7:
            return True
        if cosines[row] > 0.66:
            verdicts = matcher.judge(witnesses, pair[1:] * len(witnesses))
            if np.exp(verdicts[:, MAKES]).mean() > 0.75 * support:
                return True
    return False


def _dissents(sentences: Claims, claim: Claims, matcher: Matcher) -> np.ndarray:
    """The judge reads a few that clash with the claim and a few that do not. The rest follow."""
    clashing = clashes(sentences, claim)[:, 0]
    asked = np.concatenate([_spread(np.flatnonzero(kind), 4) for kind in (clashing, ~clashing)])
    verdicts = matcher.judge(sentences.texts[asked], np.repeat(claim.texts, len(asked)))
    likeness = sentences.vectors @ sentences.vectors[asked].T
    likeness += 0.2 * (clashing[:, None] == clashing[asked])
    dissents: np.ndarray = np.exp(verdicts[likeness.argmax(axis=1), OPPOSES]) > 0.7
    return dissents
