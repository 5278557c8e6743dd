"""The five things that a reader should know first, each with its count."""

import math
from collections.abc import Iterator

from hubbub.report.stored import Row
from hubbub.report.wording import counted, percent, span

_FINDINGS = 5


def find_findings(brief: Row, group: Row) -> list[Row]:
    """`lead` is a computed sentence that `quote`, if there is one, completes."""

    def own(part: str) -> list[Row]:
        return [row for row in brief[part] if row["group"] == group["name"]]

    unit = brief["unit"]
    events = _events(own("events"), group, unit)
    points = sorted(own("key_points"), key=lambda point: -point["voices"])
    # Each of these gives its best finding that says something new. Events fill what is left.
    sources = [
        _growth(own("events"), unit),
        events,
        _stories(own("news") if brief["totals"]["groups"] else []),
        _points(points, own("events")),
        _divisions(points),
        _peaks(own("highlights"), unit),
        events,
        _mood(own("sentiment"), group),
        *[events] * _FINDINGS,
    ]
    findings: list[Row] = []
    said: set[str | None] = set()
    for source in sources:
        for finding in source:
            subjects = {finding["about"], (finding["quote"] or {}).get("text")} - {None}
            if said.isdisjoint(subjects):
                findings.append(finding)
                said |= subjects
                break
    return findings[:_FINDINGS]


def _finding(statement_id: str, lead: str, quote: Row | None, about: str | None = None) -> Row:
    return {
        "statement_id": statement_id,
        "lead": lead,
        "quote": quote,
        "about": about or statement_id,
    }


def _events(events: list[Row], group: Row, unit: str) -> Iterator[Row]:
    for rank, event in enumerate(events):
        voices, share = counted(event["voices"], "voice"), event["voices"] / group["voices"]
        size = f"{voices} ({percent(share)}) in {counted(event['posts'], unit)}"
        if event["voices"] == event["posts"]:
            size = f"{counted(event['posts'], unit)} ({percent(event['posts'] / group['posts'])})"
        name = "Another event" if rank else "The largest event" if events[1:] else "The one event"
        yield _finding(event["event_id"], f"{name} draws {size}", event["title"])


def _growth(events: list[Row], unit: str) -> Iterator[Row]:
    def growth(event: Row) -> int:
        return (
            0 if event["posts_before"] is None else max(0, event["posts"] - event["posts_before"])
        )

    for event in sorted(filter(growth, events), key=growth, reverse=True):
        change = "grew most, by" if event["posts_before"] else "is new, with"
        lead = f"Since the last run, this {change} {counted(growth(event), unit)}"
        yield _finding(event["event_id"], lead, event["title"])


def _stories(news: list[Row]) -> Iterator[Row]:
    for story in news:
        lead = f"From {counted(story['reports'], 'independent report')}"
        yield _finding(story["statement_id"], lead, story["quotes"][0])


def _points(points: list[Row], events: list[Row]) -> Iterator[Row]:
    sizes = {event["event_id"]: event["voices"] for event in events}
    for rank, point in enumerate(points):
        whole = " of its event" if point["event_id"] else ""
        size = f"{counted(point['voices'], 'voice')} ({percent(point['share'])}{whole})"
        lead = f"{'A common' if rank else 'The commonest'} point has {size}"
        # A point that most of its event makes is that event over again.
        is_event = 2 * point["voices"] > sizes.get(point["quoted_event_id"], math.inf)
        about = point["quoted_event_id"] if is_event else None
        if point["voices"] > 1:
            yield _finding(point["key_point_id"], lead, point["text"], about)


def _divisions(points: list[Row]) -> Iterator[Row]:
    for point in points:
        sides = {side["side"]: side for side in point["sides"]}
        if point["contrast"] == "divides" and (most := sides.get(point["leading_side"])):
            least = min(sides.values(), key=lambda side: side["share"])
            first, second = (
                f"{percent(side['share'])} of {side['side']} voices ({side['voices']:,})"
                for side in (most, least)
            )
            where = "In one event, the" if point["event_id"] else "The"
            lead = f"{where} sides differ: {first} but {second} say"
            yield _finding(point["key_point_id"], lead, point["text"])


def _peaks(highlights: list[Row], unit: str) -> Iterator[Row]:
    for rank, peak in enumerate(sorted(highlights, key=lambda peak: -peak["score"])):
        about = f", about {peak['entity']}" if peak["entity"] else ""
        size, when = counted(peak["posts"], unit), span(peak["start"], peak["end"])
        lead = f"{'A peak' if rank else 'The sharpest peak'} has {size} on {when}{about}"
        yield _finding(
            peak["statement_id"], lead, next(iter(peak["summary"]), None), peak["event_id"]
        )


def _mood(sentiment: list[Row], group: Row) -> Iterator[Row]:
    posts = {row["label"]: row["posts"] for row in sentiment}
    if sum(posts.values()) >= max(30, group["posts"] / 2):
        negative, positive = (posts.get(label, 0) for label in ("negative", "positive"))
        lead = (
            f"A model reads {counted(negative, 'post')} ({percent(negative / group['posts'])}) as "
            f"negative and {positive:,} ({percent(positive / group['posts'])}) as positive"
        )
        leading = "negative" if negative >= positive else "positive"
        for row in sentiment:
            if row["label"] == leading:
                yield _finding(row["statement_id"], lead, None)
