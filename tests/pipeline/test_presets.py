"""Each preset from a file to its brief, with a small writer in place of the paper's."""

import json
from collections import Counter
from dataclasses import replace
from typing import get_args

import pandas as pd
import pytest

import hubbub
from hubbub.config import Config, Preset, load_config, preset_settings
from hubbub.folder import Folder
from hubbub.pipeline.request import check_request

WRITER = "google/flan-t5-small"
CLAIMS = {
    "bridge": ["The bridge {} unsafe for {}", "Closing the bridge {} bad for trade with {}"],
    "school": ["School meals {} too expensive for {}", "School homework {} stressful for {}"],
}
PEOPLE = ["families", "children", "parents", "everyone", "poor families", "young people"]


@pytest.fixture(scope="module")
def rows(sample):
    return pd.read_csv(sample, dtype=str)


@pytest.fixture
def run(spark, tmp_path):
    def run(posts, **options):
        posts.to_csv(tmp_path / "posts.csv", index=False)
        return hubbub.run(tmp_path / "posts.csv", tmp_path / "out", quiet=True, **options)

    return run


def page(result):
    return (result.path / "brief.html").read_text("utf-8")


@pytest.mark.parametrize("name", get_args(Preset))
def test_a_preset_is_valid_settings_under_the_users_own(name, tmp_path):
    (tmp_path / "my.toml").write_text(f'preset = "{name}"\nwords = 70\nskip = "none"\ntrials = 2')
    config = load_config(tmp_path / "my.toml", trials=3, writer="none")
    assert (config.words, config.skip, config.trials, config.writer) == (70, (), 3, None)
    assert list(config.only) == preset_settings(name)["only"]
    for settings in (config, load_config(preset=name)):  # As `--append` reads them back.
        assert Config.model_validate(settings.model_dump(mode="json")) == settings


def test_events_5w1h(run, rows, table):
    posts = rows[rows.text.str.contains("ferry|cyclist|sourdough", case=False)]
    result = run(posts, preset="events-5w1h", writer=WRITER)
    events, assigned, skipped, written, trials = (
        table(result.path, name)
        for name in ("events", "assignments", "skipped", "written", "event_trials")
    )
    reposts = set(posts.id[posts.text.str.startswith("RT @")])
    assert set(skipped.post_id) == reposts
    assert [row["posts"] for row in result.brief["input"]["skipped"]] == [len(reposts)]
    assert set(assigned.post_id) == set(posts.id)
    assert reposts.isdisjoint(assigned.dropna().post_id)

    assert events.posts.min() >= 10 and events.title.str.contains("ferry").any()
    assert (len(trials), trials.chosen.sum()) == (5, 1)
    assert trials[trials.chosen].score.item() == trials.score.max()
    assert set(written.statement_id) == set(events.event_id)
    assert {json.loads(how)["num_beams"] for how in written.decoding} == {4}
    passed = written[written.is_generated]
    assert result.brief["generated"].keys() == set(passed.statement_id) != set()
    assert page(result).count('<b class="badge">generated</b>') == len(passed)


def test_key_points(run, table):
    said = [
        (claim.format(verb, people), side, claim)
        for side, verbs in (("left", ["is", "really is"]), ("right", ["will be", "would be"]))
        for claims in CLAIMS.values()
        for claim in claims
        for verb in verbs
        for people in PEOPLE
    ]
    posts = pd.DataFrame(said, columns=["text", "side", "claim"])
    left_out = [said[0], (f"RT @ann: {said[1][0]}", "left", ""), ("Happy birthday Sam", "left", "")]
    posts = pd.concat([posts, pd.DataFrame(left_out, columns=posts.columns)], ignore_index=True)
    small = {"writer": WRITER, "encoder": "none", "trials": 2}
    result = run(posts.rename_axis("id").reset_index(), preset="key-points", by="side", **small)
    points, sides, matches, written = (
        table(result.path, name) for name in ("key_points", "key_point_sides", "matches", "written")
    )
    skipped = Counter(table(result.path, "skipped").reason)
    assert skipped.keys() == {"reposts", "copies", "non-arguments"}
    assert skipped == {row["reason"]: row["posts"] for row in result.brief["input"]["skipped"]}

    # Each point is one side's, of one topic, and speaks for posts that make one claim.
    assert points.event_id.nunique() > 1 and set(sides.side) == {"left", "right"}
    assert sorted(sides.key_point_id) == sorted(points.key_point_id)
    assert points.contrast.isna().all()
    made = matches[matches.matched].astype({"post_id": int}).join(posts, on="post_id")
    by_point = made.groupby("key_point_id")
    assert by_point.side.nunique().eq(1).all()
    # UMAP makes much of a CPU's rounding, so a post or two may stray.
    assert pd.crosstab(made.key_point_id, made.claim).max(axis=1).sum() > 0.9 * len(made)
    assert by_point.size().to_dict() == points.set_index("key_point_id").posts.to_dict()
    assert len(made) > len(posts) / 2

    tuned = written[written.statement_id.isin(points.key_point_id)]
    assert len(tuned) == len(points) and tuned.davies_bouldin.notna().all()
    assert all(0.2 <= json.loads(how)["top_p"] <= 0.95 for how in tuned.decoding)
    assert points.text[0] in page(result)


def test_perspectives(run, rows, table):
    result = run(rows[:200], preset="perspectives", by="side")
    summaries, times = table(result.path, "summaries"), rows.set_index("id").created_at
    assert Counter(summaries.method) == {"entity": 2, "triple": 2, "social": 2}
    for summary in summaries.itertuples():
        assert 250 < len(summary.text.split()) <= 300
        assert times[summary.post_ids].is_monotonic_increasing
    assert len(result.brief["perspectives"]) == 6


def test_highlights(run, table):
    said = [(10 * n, f"come on you reds, we can do this {n}") for n in range(360)]
    cheers = ["What a header from Varga, {} yards out", "Just give Varga a contract for {} years"]
    said += [(1800 + n, cheers[n % 2].format(PEOPLE[n % 12 // 2])) for n in range(120)]
    posts = pd.DataFrame(said, columns=["time", "text"])
    posts["time"] = pd.Timestamp("2026-03-09 15:00") + pd.to_timedelta(posts.time, "s")
    result = run(posts, preset="highlights")
    (peak,) = table(result.path, "highlights").itertuples()
    assert (f"{peak.start:%H:%M}", f"{peak.end:%H:%M}", peak.entity) == ("15:30", "15:33", "Varga")
    assert Counter(line[:4] for line in peak.summary.splitlines()) == {"What": 5, "Just": 5}
    assert "What a header from Varga" in page(result)


def test_balanced_news_and_another_preset_replaces_it(run, table, tmp_path, monkeypatch):
    vote = "The council voted on Thursday to close Harbour Bridge to cars from June."
    claim = "Closing the bridge will harm local businesses and destroy many jobs."
    articles = [("Herald", vote), ("Herald", f"{vote} A parade is planned."), ("HERALD", claim)]
    posts = pd.DataFrame(articles, columns=["outlet", "text"]).assign(story="bridge")
    result = run(posts, preset="balanced-news", group="story", source="outlet")
    (summary,) = table(result.path, "summaries").itertuples()
    assert sorted(summary.quotes) == [claim, vote]
    assert set(summary.sources) == {"Herald"}
    assert claim in page(result)

    folder = Folder(result.path)
    request = check_request([], folder, load_config(append=True))
    assert (request.config.arguments, request.changed) == (0.33, set())
    request = check_request([], folder, load_config(append=True, preset="perspectives"))
    assert (request.config.arguments, request.config.source) == (None, "outlet")

    # A folder from before an option existed had that option's default.
    last = folder.last_run()
    released = {name: last.details["settings"][name] for name in ("by", "group", "source")}
    old = replace(last, details=last.details | {"settings": released})
    monkeypatch.setattr(folder, "runs", lambda: [old])
    assert not check_request([], folder, load_config(append=True)).changed
    assert check_request([], folder, load_config(append=True, skip="reposts")).reclusters
