"""The counts and the sampled posts behind each statement of a brief."""

from collections import Counter, defaultdict
from collections.abc import Collection

import pyarrow.compute as pc

from hubbub.report.stored import Row, StoredRun, among

# More sides than this are not told apart by colour. The tables keep them all.
MOST_SIDES = 8
OTHER_SIDES, NO_SIDE = "(others)", "(none)"
# With the limits in `sections`, this keeps the page under 8 MB.
_SAMPLED_POSTS = 5000


def largest_sides(stored: StoredRun, statement_id: str) -> list[str]:
    where = (pc.field("statement_id") == statement_id) & (pc.field("level") == "side")
    rows = [row for row in stored.rows("tallies", where=where) if row["side"] is not None]
    rows.sort(key=lambda row: (-row["voices"], row["side"]))
    return sorted(row["side"] for row in rows[:MOST_SIDES])


def nothing() -> Row:
    return {"posts": 0, "voices": 0, "sides": {}, "volume": {}}


def tally(stored: StoredRun, statement_ids: Collection[str], sides: list[str]) -> dict[str, Row]:
    """For each statement that has posts: its totals, its `sides` and its `volume` over time."""
    found: defaultdict[str, Row] = defaultdict(nothing)
    tallies = stored.table("tallies", where=among("statement_id", statement_ids))
    order = [(name, "ascending") for name in ("statement_id", "at", "side")]
    for row in tallies.sort_by(order).to_pylist():
        statement, side = found[row["statement_id"]], row["side"]
        counts = {"posts": row["posts"], "voices": row["voices"]}
        if row["level"] == "total":
            statement |= counts
        elif row["level"] == "side" and side in sides:
            statement["sides"][side] = counts
        elif row["level"] == "time":
            name = side if side in sides else NO_SIDE if side is None else OTHER_SIDES
            # By the clock on the wall, which is how the page shows times.
            at = row["at"].astimezone(stored.zone).strftime("%Y-%m-%dT%H:%M")
            statement["volume"].setdefault(name, Counter())[at] += row["posts"]
    return dict(found)


def sample(stored: StoredRun, weights: dict[str, float]) -> dict[str, list[tuple[str, int]]]:
    """Post ids, each with its number of copies. Statements share the page's room by `weights`."""
    room = _SAMPLED_POSTS / sum(weights.values())
    drawn = stored.table("samples", where=among("statement_id", weights))
    drawn = drawn.filter(pc.field("rank") <= max(3, room * max(weights.values())))
    found: dict[str, list[tuple[str, int]]] = {key: [] for key in weights}
    # In order of rank, so that the sides take turns.
    for row in drawn.sort_by([("rank", "ascending"), ("post_id", "ascending")]).to_pylist():
        key = row["statement_id"]
        if len(found[key]) < min(80, max(3, room * weights[key])):
            found[key].append((row["post_id"], row["copies"]))
    return found
