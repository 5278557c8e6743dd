import json
import subprocess
import sys

import pandas as pd
import pytest
from deltalake import DeltaTable

import hubbub

CONTRACT = {
    "posts": "post_id input_id text created_at author voice source group side text_id extra",
    "rejects": "file reason raw",
    "assignments": "post_id event_id subevent_id",
    "events": "event_id group theme title summary post_ids posts voices",
    "subevents": "subevent_id event_id title posts voices",
    "key_points": "key_point_id group event_id text posts voices",
    "key_point_sides": "key_point_id side posts voices share",
    "matches": "post_id key_point_id score matched",
    "views": "post_id view label score",
    "frames": "post_id who verb what when where why how negated",
    "highlights": "group start end peak_at posts entity summary post_ids",
    "summaries": "method group side text post_ids",
}


@pytest.mark.parametrize("name", CONTRACT)
def test_tables_keep_the_contract(demo, name):
    stored = DeltaTable(demo.path / "tables" / name).schema()
    assert set(CONTRACT[name].split()) <= {field.name for field in stored.fields}


def test_counts_add_up_and_quotes_are_verbatim(demo, sample, table):
    posts = table(demo.path, "posts").merge(table(demo.path, "assignments"))
    assert len(posts) + demo.rejects.count() == len(pd.read_csv(sample))
    for name, key in (("events", "event_id"), ("subevents", "subevent_id")):
        counted = posts.groupby(key).agg(posts=("post_id", "size"), voices=("voice", "nunique"))
        stored = table(demo.path, name).set_index(key)[["posts", "voices"]]
        assert stored.to_dict() == counted.to_dict()
    by_id = posts.set_index("post_id")
    for event in table(demo.path, "events").itertuples():
        assert set(by_id.event_id[[*event.post_ids, event.title_post_id]]) == {event.event_id}
        assert event.title in " ".join(
            by_id.text[event.title_post_id].replace("&amp;", "&").split()
        )


def test_the_demos_happenings_are_events_and_its_advert_is_not(demo):
    titles = [event["title"]["text"].lower() for event in demo.brief["events"]]
    for word in ("ferry", "cyclist", "fire chief", "report", "protest"):
        assert sum(word in title for title in titles) == 1, word
    assert all(event["voices"] > 1 for event in demo.brief["events"])
    assert "srcdoc" in demo._repr_html_()


def test_shuffled_rows_on_one_core_give_the_same_tables(demo, sample, table, tmp_path):
    shuffled, out = tmp_path / sample.name, tmp_path / "brief [1] é"
    pd.read_csv(sample, dtype=str).sample(frac=1, random_state=1).to_csv(shuffled, index=False)
    command = [
        "-m",
        "hubbub",
        "run",
        shuffled,
        "--out",
        out,
        "--by",
        "side",
        "--master",
        "local[1]",
    ]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)

    assert "550 posts" in done.stdout
    assert all(" s" in line and "WARN" not in line for line in done.stderr.splitlines())
    for name in demo.tables:
        ours, theirs = (
            table(path, name).drop(columns="file", errors="ignore") for path in (demo.path, out)
        )
        pd.testing.assert_frame_equal(ours, theirs, obj=name)
    assert json.loads((out / "brief.json").read_bytes())["statements"] == demo.brief["statements"]


def test_tiny_and_odd_corpora_as_groups_of_a_dataframe(spark, tmp_path):
    five = [
        "The dam has burst",
        "I like green tea",
        "Trains are late",
        "Prices went up",
        "What a goal",
    ]
    quake = "A strong earthquake has shaken the coast"
    rows = [
        ("one", "The library will close on Sundays", None),
        *(("five", text, None) for text in five),
        *[("same", "Too expensive", None)] * 1000,
        ("empty", "https://example.org 🙂", None),
        *(("years", quake, f"{year}-05-0{day}") for year in (2020, 2021) for day in range(1, 9)),
    ]
    frame = spark.createDataFrame(rows, "topic string, text string, date string")
    settings = spark.conf.getAll
    brief = hubbub.run(frame, tmp_path, group="topic", source="topic", quiet=True).brief

    events = pd.DataFrame(brief["events"])
    assert events.groupby("group").posts.apply(list).to_dict() == {
        "one": [1],
        "five": [1] * 5,
        "same": [1000],
        "years": [8, 8],
    }
    largest = brief["events"][0]
    assert (largest["title"]["text"], largest["voices"]) == ("Too expensive", 1000)
    assert brief["input"]["without_words"] == 1
    assert spark.conf.getAll == settings


def test_posts_without_words_give_a_brief_that_says_so(spark, tmp_path):
    brief = hubbub.run(
        pd.DataFrame({"text": ["🙂", "https://example.org"]}), tmp_path, quiet=True
    ).brief
    assert (brief["events"], brief["input"]["without_words"]) == ([], 2)


@pytest.mark.parametrize("clusterer", ["graph", "ward"])
def test_a_corpus_cut_into_cells(spark, sample, tmp_path, table, monkeypatch, clusterer):
    from hubbub.stages import cells as stage

    monkeypatch.setattr(stage, "largest_whole", lambda _: 100)
    monkeypatch.setattr(stage, "CELL_TEXTS", 120)
    hubbub.run(sample, tmp_path, only="events", clusterer=clusterer, quiet=True)
    posts = table(tmp_path, "posts").merge(table(tmp_path, "assignments"))
    ferry = posts[posts.text.str.contains("ferry", case=False)]
    assert ferry.event_id.value_counts().iloc[0] > 0.75 * len(ferry)
    assert posts.event_id.nunique() >= 5


def test_articles_are_grouped_into_stories_and_summarised_by_outlet(spark, sample, tmp_path):
    posts = pd.read_csv(sample).text
    rows = [
        {"outlet": outlet, "text": ". ".join(own[start::3])}
        for word in ("ferry", "cyclist", "fire chief")
        for own in [posts[posts.str.contains(word) & ~posts.str.startswith("RT")].tolist()]
        for start, outlet in enumerate(("Gazette", "Echo", "Courier"))
    ]
    pd.DataFrame(rows).to_json(tmp_path / "articles.jsonl", orient="records", lines=True)
    brief = hubbub.run(
        tmp_path / "articles.jsonl", tmp_path / "out", source="outlet", quiet=True
    ).brief
    assert [story["articles"] for story in brief["news"]] == [3, 3, 3]
    assert all(len({quote["source"] for quote in story["quotes"]}) == 3 for story in brief["news"])
