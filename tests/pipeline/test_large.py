"""The paths of large runs, on the demo, with their limits lowered."""

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import hubbub
from hubbub.folder import Folder
from hubbub.pipeline import parts
from hubbub.spark import small
from hubbub.stages import key_point_screening, placement

OPTIONS = {"by": "side", "only": "events,keypoints", "quiet": True}


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    for module, limits in (
        (placement, {"SAMPLE_TEXTS": 250, "CONTEXT_TEXTS": 120, "CHUNK_TEXTS": 60}),
        (key_point_screening, {"MOST_READ_WHOLE": 100, "_FIRST": 150, "CHUNK_TEXTS": 100}),
    ):
        for name, value in limits.items():
            monkeypatch.setattr(module, name, value)


def test_files_and_adaptive_plans_give_the_same_tables(demo, sample, table, tmp_path, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(small, "_FEW_ROWS", 0)
    hubbub.run(sample, tmp_path, by="side", quiet=True)
    for name in Folder(demo.path).last_run().versions:
        pd.testing.assert_frame_equal(table(tmp_path, name), table(demo.path, name), obj=name)


def test_a_sample_gives_much_the_same_events_and_counts(demo, sample, table, tmp_path):
    points = tmp_path / "points.csv"
    table(demo.path, "key_points")[["text"]].to_csv(points, index=False)
    out = hubbub.run(sample, tmp_path / "out", key_points=points, **OPTIONS).path

    whole, sampled = (table(path, "assignments").fillna("") for path in (demo.path, out))
    # About 0.7, give or take a CPU's rounding. Chance is 0.
    assert adjusted_rand_score(whole.event_id, sampled.event_id) > 0.6
    assert (sampled.event_id != "").sum() > 0.9 * (whole.event_id != "").sum()

    whole, screened = (table(path, "matches") for path in (demo.path, out))
    assert set(whole.post_id) <= set(screened.post_id)
    assert screened.sentence.isna().any(), "some texts were never read"
    ours, theirs = (
        set(rows[rows.matched][["post_id", "key_point_id"]].itertuples(index=False))
        for rows in (screened, whole)
    )
    assert len(ours & theirs) > 0.9 * len(ours | theirs)


def test_an_append_keeps_what_was_known_and_finds_what_is_new(demo, sample, table, tmp_path):
    rows, out = pd.read_csv(sample, dtype=str), tmp_path / "out"
    is_early = rows.created_at < "2026-03-11"
    hubbub.run(rows[is_early], out, **OPTIONS)
    events, matches = table(out, "assignments").dropna(), table(out, "matches").query("matched")
    brief = hubbub.run(rows[~is_early], out, append=True, quiet=True).brief

    assert len(events.merge(table(out, "assignments"))) == len(events)
    now = table(out, "matches")
    assert len(matches.merge(now)) == len(matches)
    assert not now.duplicated(["post_id", "key_point_id"]).any()
    assert set(now[now.matched].post_id) - set(rows[is_early].id)
    assert now[~now.matched].post_id.is_unique
    assert not set(now[~now.matched].post_id) & set(now[now.matched].post_id)
    new = [event["title"]["text"] for event in brief["events"] if event["posts_before"] == 0]
    assert any("ferry" in title for title in new)
    # Only the texts that could fold were cleaned again, and it made no difference.
    columns = ["post_id", "text_id", "voice", "is_repost"]
    assert table(out, "posts")[columns].equals(table(demo.path, "posts")[columns])
    assert table(out, "texts").equals(table(demo.path, "texts"))


def test_a_point_taken_off_the_users_list_leaves_no_match(spark, sample, table, tmp_path):
    points, out = tmp_path / "points.csv", tmp_path / "out"
    points.write_text("text\nThe air will be cleaner\nShops will lose customers\n")
    hubbub.run(sample, out, key_points=points, only="keypoints", quiet=True)
    points.write_text("text\nThe air will be cleaner\nThe ferry is free\n")
    hubbub.run([], out, append=True, quiet=True)
    matched = table(out, "matches").query("matched")
    assert set(matched.key_point_id) == set(table(out, "key_points").key_point_id)


def test_of_very_many_groups_the_largest_get_the_costly_parts(spark, sample, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "DETAILED_GROUPS", 1)
    rows = pd.read_csv(sample, dtype=str)[:90].assign(topic=["large"] * 60 + ["small"] * 30)
    result = hubbub.run(rows, tmp_path, group="topic", quiet=True)

    def groups(frame):
        return {row["group"] for row in frame.collect()}

    assert groups(result.events) == {"large", "small"}
    assert groups(result.key_point_coverage) == groups(result.summaries) == {"large"}
    assert result.brief["input"]["detailed_groups"] == 1
    assert "the 1 largest" in (tmp_path / "brief.html").read_text()
