"""Key points on ArgKP: finding them, their number, matching, and the writer's check."""

import re
from itertools import product

import numpy as np
import pandas as pd
from measure import parser

from hubbub.evaluate.argkp import PAPER_TOPICS, Debate, read_debates
from hubbub.evaluate.key_points import score_points
from hubbub.evaluate.match_scores import score_matches
from hubbub.models.writer import KEY_POINT, choose_writer, load_writer
from hubbub.summarize.keypoints import find_key_points
from hubbub.summarize.matching import MATCH, Matcher, match_sentences
from hubbub.summarize.written import central_sentences, find_fault, write_checked
from hubbub.text.statements import in_context, statements

MATCHER = Matcher()
_AUXILIARY = re.compile(r"\b(is|are|can|should|will|would|does|do)\b(?!')( not)?")


def by_stance(debates: list[Debate]) -> list[Debate]:
    return [debate.one_stance(stance) for debate, stance in product(debates, (1, -1))]


def found_in(posts: list[str]) -> list[str]:
    claims = MATCHER.read([sentence for post in posts for sentence in statements(post)])
    points = find_key_points(claims, np.ones(len(claims)), MATCHER, checks=len(posts))
    return [point.text for point in points]


def finding(debates: list[Debate]) -> None:
    random, rows = np.random.default_rng(0), []
    for group in by_stance(debates):
        short = [text for text in group.arguments if len(text.split()) <= 20]
        lists = {
            "hubbub": found_in(group.arguments),
            "random": list(random.choice(short, 5, False)),
        }
        part = "paper" if group.topic in PAPER_TOPICS else "other"
        for method, points in lists.items():
            rows.append({"method": method, "topics": part, **score_points(points, group.points)})
    table = pd.DataFrame(rows)
    table = pd.concat([table, table.assign(topics="all")])
    print(table.groupby(["topics", "method"]).mean().round(3).to_string())


def number(debates: list[Debate]) -> None:
    """Corpora of arguments that make exactly one point, from as few topics as hold enough."""
    for wanted in (2, 15):
        counts = []
        for seed in range(6):
            random, sets = np.random.default_rng(seed), []
            for debate in random.permutation(np.array(debates)):
                made = (debate.labels == 1) & ((debate.labels == 1).sum(axis=1, keepdims=True) == 1)
                columns = random.permutation(made.T[made.sum(axis=0) >= 8])
                sets += [np.array(debate.arguments)[rows].tolist() for rows in columns]
            counts.append(len(found_in([text for own in sets[:wanted] for text in own])))
        print(f"From {wanted} known points: {counts}")


def scored(group: Debate) -> np.ndarray:
    split = [statements(text) for text in group.arguments]
    claims = MATCHER.read([sentence for own in split for sentence in own])
    scores, _ = match_sentences(
        claims,
        MATCHER.read(group.points),
        MATCHER,
        contexts=np.concatenate([in_context(own) for own in split]),
        weights=np.ones(len(claims)),
        checks=3 * len(split),
    )
    return np.maximum.reduceat(scores, np.cumsum([0, *map(len, split[:-1])]))


def matching(debates: list[Debate]) -> None:
    for name, groups in (("One stance a group", by_stance(debates)), ("Mixed stances", debates)):
        scores = [scored(group) for group in groups]
        matched = [own >= MATCH for own in scores]
        figures = score_matches(scores, matched, [group.labels for group in groups])
        crossing = np.concatenate([g.crosses[own] for g, own in zip(groups, matched, strict=True)])
        print(name, {key: round(float(value), 3) for key, value in figures.items()})
        print(f"  Matches that cross to the other stance: {crossing.mean():.1%}")


def planted(debates: list[Debate]) -> None:
    """The experts' points, as they are and with an error, held against their own arguments."""
    rows = []
    for debate in debates:
        vectors = MATCHER.read(debate.points).vectors
        for point, arguments in debate.supporters().items():
            at, sources = debate.points.index(point), central_sentences(arguments, MATCHER)
            opposed = debate.point_stances != debate.point_stances[at]
            drafts = {
                "none": point,
                "number": f"{point} in {17 + at}% of cases",
                "name": f"{point} in {('Norway', 'Texas', 'Kenya')[at % 3]}",
                "negation": _AUXILIARY.sub(lambda m: m[1] + " not" * (not m[2]), point, count=1),
                "other stance": debate.points[
                    np.where(opposed, vectors @ vectors[at], -1).argmax()
                ],
            }
            rows += [
                (error, find_fault(draft, sources, MATCHER) is not None)
                for error, draft in drafts.items()
                if error == "none" or draft != point
            ]
    refused = pd.DataFrame(rows, columns=["error", "refused"]).groupby("error").refused
    print(refused.agg(["mean", "size"]).round(3).to_string())


def writing(debates: list[Debate], name: str) -> None:
    """A writer is given each expert point's arguments."""
    writer, rows = load_writer(choose_writer(name, "auto")), []
    for group in by_stance(debates):
        posts = list(group.supporters().values())
        quotes = [central_sentences(own, MATCHER).texts[0] for own in posts]
        written = write_checked(KEY_POINT, quotes, posts, writer, MATCHER)
        passed = np.mean([text.is_generated for text in written])
        for method, points in (("written", [text.text for text in written]), ("quotes", quotes)):
            rows.append({"method": method, "passed": passed, **score_points(points, group.points)})
    print(pd.DataFrame(rows).groupby("method").mean().round(3).to_string())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (finding, number, matching, planted)}
    options = parser(__doc__)
    options.add_argument("--only", nargs="*", choices=parts, default=list(parts))
    options.add_argument("--split", choices=("tune", "test"), default="test")
    options.add_argument("--writer", metavar="MODEL", help="also score this writer")
    given = options.parse_args()
    topics = read_debates(given.data, given.split)
    for part in given.only:
        parts[part](topics)
    if given.writer:
        writing(topics, given.writer)
