"""The posts of a finished run that meet some conditions, read without Spark."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hubbub.errors import InputError
from hubbub.folder import Folder
from hubbub.inputs.columns import find_name
from hubbub.inputs.wording import listed
from hubbub.report.hidden import hidden_posts
from hubbub.report.stored import among
from hubbub.summarize.conditions import Condition, all_hold
from hubbub.summarize.perspective import Candidate
from hubbub.summarize.triples import REACH_OF_A_REPOST
from hubbub.text.language import kept_languages
from hubbub.text.quotable import CUT_OFF

_NAMED = ("side", "group", "source", "author", "place", "text", "followers", "reposts", "likes")
_COLUMNS = {"time": "created_at"} | {name: name for name in _NAMED}
_ALWAYS = ("post_id", "text_id", "voice", "created_at", "is_repost", "followers", "reposts")
_VIEW_PREFIX = "view:"


class Selection:
    """`posts` holds the ids and counts of the posts; texts are read only for candidates.

    A name is one of Hubbub's columns, a column of the input, or a view, in that order.
    "view:sentiment" is always the view.
    """

    def __init__(self, folder: str | Path, where: Sequence[str]) -> None:
        self.conditions = list(map(Condition.parse, where))
        self._folder = Folder(folder)
        self.run = self._folder.last_run()
        self.hint = ""
        by_name = defaultdict(list)
        for condition in self.conditions:
            by_name[condition.name.lower()].append(condition)

        self.posts = self._frame("posts", _ALWAYS).set_index("post_id")
        for turn, own in enumerate(by_name.values()):
            values = self._values(own[0].name).reindex(self.posts.index)
            self.posts = self.posts[all_hold(own, values, self.run.details["settings"]["timezone"])]
            if self.posts.empty and not self.hint:
                scope = "Among the posts that meet the conditions before it, " if turn else ""
                self.hint = f"{scope}{own[0].name} {_describe(values.dropna())}."
        self._is_hidden = self.posts.index.isin(hidden_posts(self._folder, self.run))

    @property
    def hidden(self) -> int:
        """How many of `posts` are no candidates, because corrections hide them."""
        return int(self._is_hidden.sum())

    @property
    def voices(self) -> int:
        return int(self.posts["voice"].nunique())

    def candidates(self, order: str, most: int, english: list[str]) -> tuple[list[Candidate], int]:
        """The `most` analysed texts highest in "voices" or "salience", and how many there are."""
        posts = self.posts[~self._is_hidden]
        if "skipped" in self.run.versions:
            posts = posts.drop(self._frame("skipped", ["post_id"])["post_id"], errors="ignore")
        posts = posts.reset_index()
        followers, reposts = (posts[name].astype(float) for name in ("followers", "reposts"))
        reach = followers.fillna(0) + REACH_OF_A_REPOST * reposts.fillna(0)
        posts["reach"] = reach.mask(followers == 0, 0)
        posts["reposter"] = posts["voice"].where(posts["is_repost"])
        texts = posts.groupby("text_id").agg(
            posts=("voice", "size"),
            voices=("voice", "nunique"),
            reach=("reach", "max"),
            reposters=("reposter", "nunique"),
        )
        # As in `stages.perspectives`, reposts in the corpus itself count too, bar a lone one.
        reposters = texts["reposters"].where(texts["reposters"] > 1, 0)
        texts["salience"] = texts["reach"].clip(lower=REACH_OF_A_REPOST * reposters)
        details = self.run.details
        languages = kept_languages(list(details["languages"]), details["settings"]["language"])
        is_analysed = (pc.field("clean") != "") & among("language", languages)
        analysed = self._frame("texts", ("text_id", "language"), is_analysed)
        texts = texts.join(analysed.set_index("text_id"), how="inner")
        best = texts.sort_values([order, "text_id"], ascending=[False, True]).head(most)

        wanted = among("text_id", best.index)
        copies = self._frame("posts", ("post_id", "text"), wanted).merge(posts, on="post_id")
        copies["is_cut"] = copies["text"].str.contains(CUT_OFF).astype(bool)
        ranked = copies.sort_values(["is_cut", "is_repost", "created_at", "post_id"])
        quoted = ranked.drop_duplicates("text_id").set_index("text_id")[["post_id", "text"]]
        best = best.join(quoted).assign(is_english=best["language"].isin(english))
        rows = best[list(Candidate._fields)].to_dict("records")
        return [Candidate(**row) for row in rows], len(texts)

    def _frame(self, table: str, columns: Sequence[str], where: object = None) -> pd.DataFrame:
        found = self._folder.read(self.run, table, columns, where)
        # Whole numbers with a null among them must not become floats, which print as "12.0".
        return found.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)

    def _by_post(self, table: str, column: str, where: object = None) -> pd.Series:
        return self._frame(table, ("post_id", column), where).set_index("post_id")[column]

    def _values(self, name: str) -> pd.Series:
        """What each post has under `name`."""
        if name.lower() in _COLUMNS:
            values = self._by_post("posts", _COLUMNS[name.lower()])
            if values.notna().any():
                return values
        if key := find_name(name, self._extra_names):
            found = pc.map_lookup(self._extra["extra"], pa.scalar(key), "first")
            return found.to_pandas().set_axis(self._extra["post_id"].to_pandas())
        if view := find_name(name.removeprefix(_VIEW_PREFIX), self._view_names):
            return self._by_post("views", "label", pc.field("view") == view)
        if name.lower() == "event":
            return self._by_post("assignments", "event_id")
        if name.lower() == "language":
            languages = self._frame("texts", ("text_id", "language")).set_index("text_id")
            return self.posts["text_id"].map(languages["language"])
        if name.lower() in _COLUMNS:
            raise InputError(f"The posts in {self._folder.path} have no {name}. Leave it out.")
        known = [*self._view_names, *self._extra_names, *_COLUMNS, "event", "language"]
        raise InputError(
            f"{self._folder.path} has no view or column {name}. "
            f"--where can name: {listed(dict.fromkeys(known), 60)}."
        )

    @cached_property
    def _extra(self) -> pa.Table:
        return self._folder.read(self.run, "posts", ("post_id", "extra"))

    @cached_property
    def _extra_names(self) -> list[str]:
        chunks = self._extra["extra"].chunks
        return sorted({key for chunk in chunks for key in chunk.keys.unique().to_pylist()})

    @cached_property
    def _view_names(self) -> list[str]:
        if "views" not in self.run.versions:
            return []
        return sorted(self._folder.read(self.run, "views", ("view",))["view"].unique().to_pylist())


def _describe(values: pd.Series) -> str:
    if values.empty:
        return "has no value"
    if pd.api.types.is_datetime64_any_dtype(values):
        return f"runs from {values.min():%Y-%m-%d %H:%M} to {values.max():%Y-%m-%d %H:%M} UTC"
    counts = values.astype(str).value_counts().sort_index()
    return f"is most often: {listed(counts.sort_values(ascending=False, kind='stable').index, 8)}"
