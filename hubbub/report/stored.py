"""A finished run, as the brief, the exports and the web application read it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from hubbub.folder import Folder
from hubbub.period import Period
from hubbub.text.clean import as_displayed
from hubbub.text.privacy import mask

Row = dict[str, Any]
# Of a post on the page. The tables hold it whole.
_SHOWN_CHARACTERS = 700


class StoredRun:
    """The folder's last run. All of people's words that leave it go through `words`."""

    def __init__(self, folder: Folder, *, anonymize: bool = False) -> None:
        self.folder, self.run = folder, folder.last_run()
        self.details = self.run.details
        self.settings: Row = self.details["settings"]
        self.anonymize: bool = anonymize or self.settings["anonymize"]
        self.zone = ZoneInfo(self.settings["timezone"])
        period = self.details["posts"]["period"]
        self.period = Period(**period) if period else None
        self._aliases: dict[str, str] = {}

    def has(self, name: str) -> bool:
        return name in self.run.versions

    def table(self, name: str, columns: Sequence[str] | None = None, where: Any = None) -> pa.Table:
        return self.folder.read(self.run, name, columns, where)

    def rows(self, name: str, columns: Sequence[str] | None = None, where: Any = None) -> list[Row]:
        """Empty if the run left that part out."""
        return self.table(name, columns, where).to_pylist() if self.has(name) else []

    def earlier_sizes(self) -> dict[str, int] | None:
        """Each event's posts before this run, if it appended."""
        number = self.details["appended_to"]
        earlier = self.folder.runs()[number - 1] if number else None
        if earlier is None or "events" not in earlier.versions:
            return None
        rows = self.folder.read(earlier, "events", ["event_id", "posts"]).to_pylist()
        return {row["event_id"]: row["posts"] for row in rows}

    def words(self, text: str) -> str:
        return mask(text, anonymize=self.anonymize)

    def local(self, time: datetime | None) -> str | None:
        return time.astimezone(self.zone).isoformat(timespec="seconds") if time else None

    def public_id(self, post_id: str) -> str:
        """A post's id leads to its author, so an anonymous brief numbers the posts instead."""
        if not self.anonymize:
            return post_id
        return self._aliases.setdefault(post_id, f"p{len(self._aliases) + 1}")

    def private_id(self, public_id: str) -> str:
        return next((key for key, alias in self._aliases.items() if alias == public_id), public_id)

    def posts(self, post_ids: Collection[str], *, whole: bool = False) -> dict[str, Row]:
        """Those posts as readers may see them, by their public ids."""
        shown: list[str] = [] if self.anonymize else self.settings["show"]
        columns = ["post_id", "text", "created_at", "side", "source", "link", "is_repost"]
        columns += ["author", "place", "reposts", "likes", "followers", "extra"] * bool(shown)
        found = {}
        for row in self.rows("posts", columns, among("post_id", post_ids)):
            text = self.words(as_displayed(row["text"]))
            if len(text) > _SHOWN_CHARACTERS and not whole:
                text = text[:_SHOWN_CHARACTERS] + " […]"
            link = row["link"] or ""
            is_linked = link.lower().startswith(("https://", "http://")) and not self.anonymize
            others = dict(row.get("extra") or ()) | row
            post = {
                "text": text,
                "time": self.local(row["created_at"]),
                "side": row["side"],
                "source": row["source"],
                "link": is_linked and link,
                "repost": row["is_repost"],
                "columns": {name: str(others[name]) for name in shown if others.get(name)},
            }
            found[row["post_id"]] = {key: value for key, value in post.items() if value}
        return {self.public_id(key): found[key] for key in sorted(found)}


def among(column: str, values: Collection[str | None]) -> Any:
    return pc.field(column).isin(pa.array(list(values), pa.string()))
