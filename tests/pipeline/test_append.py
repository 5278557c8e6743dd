import shutil

import pandas as pd
import pytest

import hubbub
from hubbub.folder import Folder
from hubbub.spark.store import _DeltaLakeStore


@pytest.fixture(scope="module")
def rows(sample):
    return pd.read_csv(sample, dtype=str)


@pytest.fixture(scope="module")
def two_days(spark, rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("append")
    rows[rows.created_at < "2026-03-11"].to_csv(folder / "first.csv", index=False)
    options = {"by": "side", "only": "events,keypoints", "quiet": True}
    return hubbub.run(folder / "first.csv", folder / "out", **options).path


@pytest.fixture
def out(two_days, tmp_path):
    return shutil.copytree(two_days, tmp_path / "out")


def test_appending_keeps_events_adds_new_ones_and_is_idempotent(
    out, two_days, rows, table, tmp_path
):
    later = tmp_path / "later.csv"
    rows[rows.created_at >= "2026-03-10T20"].to_csv(later, index=False)
    brief = hubbub.run(later, out, append=True, quiet=True).brief

    before, after = (table(path, "assignments").set_index("post_id") for path in (two_days, out))
    assert sorted(after.index) == sorted(rows.id)
    assert after.loc[before.dropna().index].equals(before.dropna())
    assert set(table(out, "rejects").reason) == {"repeat"}
    assert set(table(two_days, "key_points").key_point_id) <= set(
        table(out, "key_points").key_point_id
    )
    new = [event["title"]["text"] for event in brief["events"] if event["posts_before"] == 0]
    assert any("ferry" in title for title in new)
    assert "Since the last run" in brief["groups"][0]["findings"][0]["lead"]
    embedded = Folder(out).last_run().details["embedded"]
    assert 0 < embedded == len(table(out, "vectors")) - len(table(two_days, "vectors"))

    assert hubbub.run(later, out, append=True, quiet=True).brief == brief
    assert len(Folder(out).runs()) == 2
    with pytest.raises(hubbub.InputError, match="made with --by side"):
        hubbub.run(later, out, append=True, by="author")


def test_a_load_in_stages_keeps_the_events_too(out, two_days, sample, table):
    hubbub.run(sample, out, append=True, only="posts", quiet=True)
    hubbub.run([], out, append=True, only="events", quiet=True)
    assert set(table(two_days, "events").event_id) < set(table(out, "events").event_id)
    assert Folder(out).last_run().details["settings"]["only"] == ["posts", "events"]


def test_corrections_rename_merge_and_hide(out, table):
    first, second, third = table(out, "events").sort_values("rank")[:3].itertuples()
    kept, merged = table(out, "key_points").key_point_id[:2]
    (out / "corrections.toml").write_text(
        f'hide = ["{third.event_id}"]\n'
        f'[rename]\n{first.event_id} = "My title"\n"{kept}" = "My point"\n'
        f'[merge]\n{first.event_id} = ["{second.event_id}"]\n"{kept}" = ["{merged}"]\n'
    )
    brief = hubbub.run([], out, append=True, quiet=True).brief
    largest = brief["events"][0]
    assert (largest["title"]["text"], largest["posts"]) == ("My title", first.posts + second.posts)
    assert not {second.event_id, third.event_id} & {event["event_id"] for event in brief["events"]}
    points = table(out, "key_points").set_index("key_point_id")
    assert points.text[kept] == "My point"
    assert merged not in points.index


def test_the_forgotten_are_in_no_file_and_do_not_come_back(out, rows, table, tmp_path):
    posts = table(out, "posts").set_index("post_id")
    quoted = table(out, "events").sort_values("rank").iloc[0]
    author = posts.text.str.extract(r"^RT @(\w+)")[0].mode()[0]
    hubbub.forget(out, posts=quoted.title_post_id, authors=f"@{author.upper()}", quiet=True)

    def holds(words):
        for file in filter(lambda path: path.is_file(), out.rglob("*")):
            is_table = file.suffix == ".parquet"
            content = (
                pd.read_parquet(file).to_csv() if is_table else file.read_text(errors="ignore")
            )
            if words in content:
                return file
        return None

    assert holds(quoted.title) is None
    assert holds(f"RT @{author}") is None
    assert author not in set(table(out, "posts").author)

    hubbub.run(rows, out, only="posts", quiet=True)
    again = table(out, "posts")
    assert quoted.title_post_id not in set(again.post_id)
    assert author not in set(again.author)
    assert len(again) + len(table(out, "rejects")) == len(rows)


def test_forgetting_a_post_clears_its_repeats(spark, table, tmp_path):
    posts = pd.DataFrame({"text": ["My door code is tulip"] * 2 + ["The ferry is late"]})
    hubbub.run(posts.assign(author="ann", time="2026-03-01"), tmp_path, only="posts", quiet=True)
    assert "tulip" in table(tmp_path, "rejects").raw[0]

    named = table(tmp_path, "posts").set_index("text").post_id["My door code is tulip"]
    hubbub.forget(tmp_path, posts=named, quiet=True)
    assert table(tmp_path, "rejects").raw.isna().tolist() == [True, True]


def test_a_run_that_dies_while_it_commits_leaves_the_last_one_whole(
    out, two_days, sample, table, monkeypatch
):
    def die_before_the_last_commit(store, row):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(_DeltaLakeStore, "_add_run", die_before_the_last_commit)
        with pytest.raises(hubbub.InputError, match="disk is full"):
            hubbub.run(sample, out, only="vectors", quiet=True)
    for name in ("posts", "events"):
        assert table(out, name).map(repr).equals(table(two_days, name).map(repr))

    hubbub.run(sample, out, only="vectors", quiet=True)
    assert Folder(out).last_run().details["embedded"] == 0
