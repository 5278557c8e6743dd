import json
import subprocess
import sys
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from hubbub.errors import InputError
from hubbub.folder import Folder
from hubbub.models.hub import ENGLISH_ENCODER
from hubbub.query import main, summarize

# Text, sentiment, party, place, day of March at 23:30 UTC, followers and reposts.
POSTS = [
    ("The closure will ruin our shops.", "negative", "R", "Northbank, AQ", 1, 900, 0),
    ("RT @a: The closure will ruin our shops.", "negative", "D", None, 2, 10, 0),
    ("The council ignored every resident.", "negative", "D", "Old Town", 2, 300, 1),
    ("Children can finally cycle to school.", "positive", "D", "Old Town", 31, 0, 50),
]


def write_run(path, hide=(), skipped=(), language=None):
    texts, labels, parties, places, days, followers, reposts = map(list, zip(*POSTS, strict=True))
    ids, strings = list("1234"), pa.map_(pa.string(), pa.string())
    details = {"encoder": {"name": ENGLISH_ENCODER}, "corrections": {"hide": hide}}
    details["settings"] = {"words": 60, "timezone": "Europe/Berlin", "language": language}
    details["languages"] = {"en": 2, "cy": 1} if language else {"en": 3}
    tables = {
        "posts": {
            **{"post_id": ids, "voice": ids, "text": texts, "text_id": list("aabc")},
            **{"place": places, "followers": followers, "reposts": reposts},
            "created_at": [datetime(2026, 3, day, 23, 30, tzinfo=UTC) for day in days],
            "is_repost": [text.startswith("RT") for text in texts],
            "extra": pa.array([{"Party": party} for party in parties], strings),
        },
        "texts": {
            "text_id": list("abc"),
            "clean": list("abc"),
            "language": ["en", "en", "cy" if language else "en"],
        },
        "skipped": {"post_id": pa.array(skipped, pa.string())},
        "views": {"post_id": ids, "view": ["sentiment"] * 4, "label": labels},
        "evidence": {"post_id": ids, "statement_id": ["e1", "e1", "e2", "e3"]},
    }
    versions = pa.array([dict.fromkeys(tables, 0)], pa.map_(pa.string(), pa.int64()))
    tables["runs"] = {"run": [1], "versions": versions, "details": [json.dumps(details)]}
    made = Folder(path)
    with made.claim():
        for name, columns in tables.items():
            write_deltalake(made.table_path(name), pa.table(columns))
    return made.path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize(
    ("where", "quoted"),
    [
        ([], "134"),
        (["sentiment=Negative", "party=D"], "23"),
        (["view:sentiment!=negative"], "4"),
        (["sentiment=positive", "sentiment=negative"], "134"),
        (["place~northbank"], "1"),
        (["followers>=300"], "13"),
        (["time=2026-04"], "4"),
        (["time>2026-03-02", "time<=2026-03"], "23"),
    ],
)
def test_conditions_compose(folder, where, quoted):
    assert sorted(quote.post_id for quote in summarize(folder, where).quotes) == list(quoted)


def test_what_the_run_left_out_is_counted_but_not_quoted(tmp_path):
    folder = write_run(tmp_path, skipped=["2", "3"], language="en")
    summary = summarize(folder)
    assert (summary.posts, summary.texts) == (4, 1)
    assert [(quote.post_id, quote.voices) for quote in summary.quotes] == [("1", 1)]
    assert summarize(folder, ["party=D"]).note == "The run analysed none of these posts."


def test_social_ranks_by_followers_and_reposts_and_counts_copies(folder):
    quotes = summarize(folder, method="social").quotes
    assert [(quote.post_id, quote.voices) for quote in quotes] == [("3", 1), ("1", 2)]


def test_hidden_posts_are_counted_and_never_quoted(tmp_path):
    folder = write_run(tmp_path, hide=["e1"])
    summary = summarize(folder, ["sentiment=negative"])
    assert [quote.post_id for quote in summary.quotes] == ["3"]
    assert "3 posts, 3 voices. Corrections hide 2 posts." in str(summary)
    assert summarize(folder, ["party=R"]).note == "No post is left to quote."


def test_the_cap_is_stated(folder, capsys):
    main([str(folder), "--candidates", "1"])
    assert "from the 1 most repeated of 3 distinct texts" in capsys.readouterr().out


def test_an_empty_view_says_so(folder):
    summary = summarize(folder, ["sentiment=angry"])
    assert (summary.posts, summary.quotes) == (0, [])
    assert "No post is in this view. sentiment is most often: negative, positive." in str(summary)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": ["mood=sad"]}, "can name: sentiment, Party"),
        ({"where": ["negative"]}, "Write it like"),
        ({"where": ["time>yesterday"]}, "no time range"),
        ({"where": ["time=2026-13"]}, "no time range"),
        ({"where": ["followers>many"]}, "needs a number"),
        ({"method": "best"}, "no method"),
        ({"alpha": 2}, "from 0 to 1"),
        ({"words": 0}, "--words"),
    ],
)
def test_bad_questions_are_refused(folder, options, message):
    with pytest.raises(InputError, match=message):
        summarize(folder, **options)


def test_it_needs_neither_spark_nor_torch(folder):
    code = (
        "import sys; from hubbub.query import main; main([sys.argv[1], '--json']);"
        "assert not {'pyspark', 'torch'} & sys.modules.keys()"
    )
    printed = subprocess.run([sys.executable, "-c", code, folder], capture_output=True, check=True)
    assert len(json.loads(printed.stdout)["quotes"][0]["triple"]) == 3
