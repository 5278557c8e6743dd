"""Gathers brief.json from a folder's tables. The page and the exports are made from it alone."""

import json
import logging
from collections import Counter
from datetime import UTC, datetime
from typing import Any

import pyarrow.compute as pc

from hubbub.corrections import Corrections
from hubbub.folder import Folder
from hubbub.report import counts
from hubbub.report.accounting import account
from hubbub.report.findings import find_findings
from hubbub.report.page import render_page
from hubbub.report.sections import Sections
from hubbub.report.stored import Row, StoredRun, among
from hubbub.statements import EVERYTHING, GROUP, UNASSIGNED
from hubbub.summarize.shares import INTERVAL_CAVEAT

_MOST_GROUPS = 100
_log = logging.getLogger(__name__)


def write_brief(folder: Folder) -> Row:
    stored = StoredRun(folder)
    brief = make_brief(stored)
    _check_corrections(stored)
    folder.write_file("brief.json", json.dumps(brief, ensure_ascii=False, indent=1))
    folder.write_file("brief.html", render_page(brief))
    return brief


def make_brief(stored: StoredRun) -> Row:
    whole = EVERYTHING if stored.details["posts"]["groups"] else GROUP
    sides, groups = counts.largest_sides(stored, whole), _groups(stored)
    sections = Sections(stored, [group["name"] for group in groups])
    points = sections.key_points(sides)
    brief: Row = {
        "unit": "article" if stored.details["posts"]["are_articles"] else "post",
        "period": _period(stored),
        "sides": sides,
        "groups": groups,
        "events": sections.events(),
        "key_points": points,
        "key_point_coverage": sections.key_point_coverage(points),
        "caveat": INTERVAL_CAVEAT,
        "generated": sections.generated(),
        "highlights": sections.highlights(),
        "perspectives": sections.perspectives(sides),
        "news": sections.news(),
        "sentiment": sections.sentiment(),
        "input": account(stored),
    }
    weights = _statements(brief) | {whole: 4}
    statements = counts.tally(stored, weights, sides)
    for point in points:  # One of the user's own may match no post.
        statements.setdefault(point["key_point_id"], counts.nothing())
    brief["sentiment"] = [
        row | {"posts": statements[row["statement_id"]]["posts"]}
        for row in brief["sentiment"]
        if row["statement_id"] in statements
    ]
    samples = counts.sample(stored, {key: weights[key] for key in statements})
    sampled = {post_id for drawn in samples.values() for post_id, _ in drawn}
    posts = stored.posts(sampled | sections.quoted)
    for key, statement in statements.items():
        statement["sample"] = [{"post_id": post_id, "copies": n} for post_id, n in samples[key]]
    on_timeline = sum(sum(volume.values()) for volume in statements[whole]["volume"].values())
    totals = {
        "statement_id": whole,
        **{key: statements[whole][key] for key in ("posts", "voices")},
        "groups": stored.details["posts"]["groups"],
        "events": sum(group["events"] for group in groups),
        "hidden": len(sections.hidden),
        "far_in_time": statements[whole]["posts"] - brief["input"]["without_time"] - on_timeline,
    }
    brief = {"totals": totals, **brief, "statements": statements}
    for group in groups:
        group["findings"] = find_findings(brief, group)
    return (_with_public_ids(brief, stored) if stored.anonymize else brief) | {"posts": posts}


def _groups(stored: StoredRun) -> list[Row]:
    is_group = pc.starts_with(pc.field("statement_id"), GROUP) & (pc.field("level") == "total")
    order = [("voices", "descending"), ("posts", "descending"), ("statement_id", "ascending")]
    rows = stored.table("tallies", where=is_group).sort_by(order)[:_MOST_GROUPS].to_pylist()
    keys = [row["statement_id"].removeprefix(GROUP) for row in rows]
    shown = among("group", [key or None for key in keys])
    events = Counter(row["group"] or "" for row in stored.rows("events", ["group"], shown))
    return [
        {
            "name": key or None,
            **{name: row[name] for name in ("statement_id", "posts", "voices")},
            "events": events[key],
            "unassigned_id": UNASSIGNED + key,
        }
        for key, row in zip(keys, rows, strict=True)
    ]


def _period(stored: StoredRun) -> Row | None:
    if not (period := stored.period):
        return None

    def local(second: int) -> str | None:
        return stored.local(datetime.fromtimestamp(second, UTC))

    # A step's bar may reach into the silence on either side.
    gaps = [(start + period.step, end - period.step) for start, end in period.gaps]
    return {
        "start": local(period.start),
        "end": local(period.end),
        "gaps": [[local(start), local(end)] for start, end in gaps if start < end],
        "timezone": stored.zone.key,
        "step_seconds": period.step,
        "step": period.step_name,
    }


def _statements(brief: Row) -> dict[str, float]:
    """Each statement in the brief, with its claim on the page's room for sampled posts."""
    weights: dict[str, float] = {}
    for group in brief["groups"]:
        weights |= {group["statement_id"]: 4, group["unassigned_id"]: 2}
    for event in brief["events"]:
        weights |= {event["event_id"]: 4, event["theme_id"]: 1}
        weights |= {subevent["subevent_id"]: 0.5 for subevent in event["subevents"]}
    others = brief["highlights"] + brief["sentiment"] + brief["news"]
    weights |= {point["key_point_id"]: 3 for point in brief["key_points"]}
    return {row["statement_id"]: 2.0 for row in others} | weights


def _with_public_ids(value: Any, stored: StoredRun, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _with_public_ids(part, stored, name) for name, part in value.items()}
    if isinstance(value, list):
        return [_with_public_ids(part, stored, key) for part in value]
    return stored.public_id(value) if key in ("post_id", "post_ids") and value else value


def _check_corrections(stored: StoredRun) -> None:
    wanted = Corrections(**stored.details["corrections"]).shown_ids
    found = stored.table("tallies", ["statement_id"], among("statement_id", wanted))
    if unknown := sorted(wanted - set(found["statement_id"].to_pylist())):
        _log.warning("corrections.toml names ids that this run lacks: %s.", ", ".join(unknown))
