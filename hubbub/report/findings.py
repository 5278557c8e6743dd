"""The five things that a reader should know first, each with its count."""

from collections.abc import Iterator

from hubbub.report.stored import Row
from hubbub.report.wording import counted, percent, span

_FINDINGS = 5


def find_findings(brief: Row, group: Row) -> list[Row]:
    """`lead` is a computed sentence that `quote`, if there is one, completes."""

    def own(part: str) -> list[Row]:
        return [row for row in brief[part] if row["group"] == group["name"]]

    events = _events(own("events"), group, brief["unit"])
    first = [
        next(_news_since(own("events"), brief["unit"]), None),
        next(events, None),
        next(_peaks(own("highlights"), brief["unit"]), None),
        next(events, None),
        next(_mood(own("sentiment"), group), None),
    ]
    findings, said = [], set()
    for finding in [*filter(None, first), *events]:
        if (words := (finding["quote"] or {"text": finding["lead"]})["text"]) not in said:
            findings.append(finding)
            said.add(words)
    return findings[:_FINDINGS]


def _finding(statement_id: str, lead: str, quote: Row | None = None) -> Row:
    return {"statement_id": statement_id, "lead": lead, "quote": quote}


def _events(events: list[Row], group: Row, unit: str) -> Iterator[Row]:
    for rank, event in enumerate(events):
        voices, share = counted(event["voices"], "voice"), event["voices"] / group["voices"]
        size = f"{voices} ({percent(share)}) in {counted(event['posts'], unit)}"
        name = "Another event" if rank else "The largest event" if events[1:] else "The one event"
        yield _finding(event["event_id"], f"{name} draws {size}", event["title"])


def _news_since(events: list[Row], unit: str) -> Iterator[Row]:
    def growth(event: Row) -> int:
        return 0 if event["posts_before"] is None else event["posts"] - event["posts_before"]

    for event in sorted(filter(growth, events), key=growth, reverse=True):
        change = "grew most, by" if event["posts_before"] else "is new, with"
        lead = f"Since the last run, this {change} {counted(growth(event), unit)}"
        yield _finding(event["event_id"], lead, event["title"])


def _peaks(highlights: list[Row], unit: str) -> Iterator[Row]:
    for peak in sorted(highlights, key=lambda peak: -peak["score"]):
        about = f", about {peak['entity']}" if peak["entity"] else ""
        size, when = counted(peak["posts"], unit), span(peak["start"], peak["end"])
        lead = f"The sharpest peak has {size} on {when}{about}"
        yield _finding(peak["statement_id"], lead, next(iter(peak["summary"]), None))


def _mood(sentiment: list[Row], group: Row) -> Iterator[Row]:
    posts = {row["label"]: row["posts"] for row in sentiment}
    if sum(posts.values()) >= max(30, group["posts"] / 2):
        negative, positive = (posts.get(label, 0) for label in ("negative", "positive"))
        lead = (
            f"A model reads {counted(negative, 'post')} ({percent(negative / group['posts'])}) as "
            f"negative and {positive:,} ({percent(positive / group['posts'])}) as positive"
        )
        leading = "negative" if negative >= positive else "positive"
        yield from (
            _finding(row["statement_id"], lead) for row in sentiment if row["label"] == leading
        )
