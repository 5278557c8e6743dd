import contextlib
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hubbub.errors import InputError
from hubbub.inputs import json_files
from hubbub.inputs.limits import MAX_DEPTH

POSTS = [{"id": 2**63 + n, "text": f"post number {n}"} for n in range(3)]
FRAME = pd.DataFrame(POSTS)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(POSTS),
        json.dumps(POSTS, indent=2),
        "\r\n".join(map(json.dumps, POSTS)),
        "\n".join(json.dumps(post, indent=2) for post in POSTS),
        "[\n" + ",\n".join(map(json.dumps, POSTS)) + "\n]",
        json.dumps({"count": 3, "whatever": POSTS}),
        json.dumps({str(post["id"]): {"text": post["text"]} for post in POSTS}),
        json.dumps(FRAME.to_dict("list")),
        *(FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table")),
    ],
    ids=range(12),
)
@pytest.mark.parametrize("name", ["x.json", "x.jsonl"])
def test_every_layout_gives_the_same_posts(read, name, content):
    found = [(r["input_id"], r["text"]) for r in read(name, content)]
    assert found == [(str(post["id"]), post["text"]) for post in POSTS]


def test_a_bad_line_takes_no_neighbour(read):
    deep = '{"text": "deep", "a": ' + '{"a":' * MAX_DEPTH + "1" + "}" * (MAX_DEPTH + 1)
    lines = ['{"text": "cut', '{"text": "one"}', "7", deep, "[" * 100_000, '{"text": "two"}']
    found = [r["text"] or r["reason"] for r in read("x.jsonl", "\n".join(lines))]
    assert found == ["one", "two", "broken", "broken", "too_deep", "too_deep"]


def test_half_an_emoji_and_nan_do_not_cost_the_post(read):
    (post,) = read("x.jsonl", r'{"text": "cut \ud83d", "likes": NaN}')
    assert (post["text"], post["likes"]) == ("cut \ufffd", None)


def test_a_nested_article_is_found_with_its_neighbours(read):
    article = {"date": "2024-03-01", "paragraphs": [["The depot closes.", "Soon."], ["Why now?"]]}
    (post,) = read("x.jsonl", json.dumps({"article": article}))
    assert (post["text"], post["created_at"].year) == ("The depot closes. Soon.\nWhy now?", 2024)


def test_a_field_that_first_appears_late_is_found(read):
    lines = ['{"text": "early"}'] * 1500 + ['{"text": "late", "Author": "ann"}']
    assert read("x.jsonl", "\n".join(lines))[-1]["author"] == "ann"


def test_a_broken_document_names_the_line(read):
    with pytest.raises(InputError, match=r"not valid JSON.*line 3"):
        read("x.json", '[\n{"text": "one"},\n{"text": oops}\n]')


def test_a_huge_document_is_refused(read, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_DOCUMENT_CHARS", 20)
    with pytest.raises(InputError, match="Save it as JSON Lines"):
        read("x.json", json.dumps(POSTS))


KEYS = "text data includes users replies referenced_tweets geo id author_id date likes post columns"
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=12,
)


@settings(max_examples=150)
@given(st.lists(values, min_size=1, max_size=3), st.sampled_from(["x.json", "x.jsonl"]))
def test_any_json_gives_records_or_a_message(read, values, name):
    with contextlib.suppress(InputError):
        for record in read(name, "\n".join(map(json.dumps, values))):
            assert (record["text"] is None) == bool(record["reason"]) == bool(record["raw"])


@pytest.mark.parametrize(
    "values",
    [
        [{"title": "the bus is late", "comments": [{"text": "so true"}]}] * 2,
        [{"msg": "the bus is late", "data": {"a": 1}, "items": []}] * 2,
        [{"message": "Found some posts", "data": [{"text": "the bus is late"}] * 2}],
        [{"text": "the bus is late"}, {"body": "the bus is late"}],
    ],
)
def test_posts_are_told_from_the_pages_around_them(read, values):
    records = read("x.jsonl", "\n".join(map(json.dumps, values)))
    assert [r["text"] for r in records] == ["the bus is late"] * 2
