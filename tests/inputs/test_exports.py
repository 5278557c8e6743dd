"""Each platform's export, in miniature."""

import json
from datetime import UTC, datetime

import pytest

WHEN = datetime(2024, 3, 1, 10, tzinfo=UTC)
ISO = "2024-03-01T10:00:00.000Z"
FULL = "The depot closes in May and nobody was asked"
REPOST = {"text": f"RT @ann: {FULL}", "author": "bob", "is_repost": True}

V1 = {
    "id": 2**60 + 1,
    "id_str": str(2**60 + 1),
    "created_at": "Fri Mar 01 10:00:00 +0000 2024",
    "text": "RT @ann: The depot…",
    "source": "<a href='x'>Twitter for iPhone</a>",
    "retweet_count": 3,
    "user": {"screen_name": "bob", "followers_count": 9, "created_at": "2009-01-01"},
    "retweeted_status": {
        "id": 1,
        "text": "The depot…",
        "extended_tweet": {"full_text": FULL},
        "user": {"screen_name": "ann"},
    },
}
V2 = {
    "id": "2",
    "created_at": ISO,
    "text": "RT @ann: The depot…",
    "author_id": "20",
    "public_metrics": {"retweet_count": 3, "like_count": 4},
    "referenced_tweets": [{"type": "retweeted", "id": "1"}],
}
INCLUDES = {
    "users": [{"id": "20", "username": "bob"}, {"id": "10", "username": "ann"}],
    "tweets": [{"id": "1", "text": FULL, "author_id": "10"}],
}
V2_FLAT = V2 | {
    "author": {"username": "bob"},
    "referenced_tweets": [{"type": "retweeted", "id": "1", "text": FULL}],
}
ARCHIVED = {"id_str": "5", "created_at": V1["created_at"], "full_text": FULL, "favorite_count": "2"}
SKEET = {
    "uri": "at://ann/1",
    "author": {"handle": "ann"},
    "record": {"text": FULL, "createdAt": "2099-01-01T00:00:00Z"},
    "indexedAt": ISO,
}
TOOT = {
    "id": "1",
    "created_at": ISO,
    "account": {"acct": "ann"},
    "content": '<p>Bus &amp; <a href="x">#<span>tram</span></a></p><p>gone</p>',
}
THREAD = {"textOriginal": FULL, "authorDisplayName": "ann", "publishedAt": ISO, "likeCount": 2}
REDDIT = {"id": "k", "author": "[deleted]", "created_utc": "1709287200", "subreddit": "bus"}

JSON_EXPORTS = {
    "v1.json": (
        {"statuses": [V1], "search_metadata": {}},
        REPOST | {"input_id": V1["id_str"], "reposts": 3, "followers": 9, "source": None},
    ),
    "v2.jsonl": ({"data": [V2], "includes": INCLUDES}, REPOST | {"likes": 4}),
    "stream.jsonl": ({"data": V2, "includes": INCLUDES}, REPOST),
    "flat.jsonl": (V2_FLAT, REPOST),
    "search.json": ({"posts": [SKEET]}, {"text": FULL, "author": "ann", "is_repost": False}),
    "feed.json": (
        {"feed": [{"post": SKEET, "reason": {"by": {"handle": "bob"}, "indexedAt": ISO}}]},
        REPOST,
    ),
    "toots.json": ([TOOT | {"reblog": None}], {"text": "Bus & #tram\ngone", "is_repost": False}),
    "boosts.json": (
        [TOOT | {"account": {"acct": "bob"}, "content": "", "reblog": TOOT | {"content": FULL}}],
        REPOST,
    ),
    "RC_2024": (REDDIT | {"body": FULL, "score": -2}, {"text": FULL, "author": None, "likes": -2}),
    "RS_2024": (REDDIT | {"title": "Depot", "selftext": FULL}, {"text": f"Depot\n\n{FULL}"}),
    "listing.json": (
        {"data": {"children": [{"data": REDDIT | {"title": "Depot", "selftext": "[removed]"}}]}},
        {"text": "Depot"},
    ),
    "youtube.json": (
        {"items": [{"id": "U", "snippet": {"topLevelComment": {"snippet": THREAD}}}]},
        {"text": FULL, "author": "ann", "likes": 2, "input_id": "U"},
    ),
}
EXPORTS = {name: (json.dumps(value), post) for name, (value, post) in JSON_EXPORTS.items()} | {
    "tweets.js": (
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": ARCHIVED}], indent=1),
        {"text": FULL, "likes": 2},
    ),
    "2024_03.js": ("Grailbird.data.tweets_2024_03 = \n" + json.dumps([ARCHIVED]), {"text": FULL}),
    "twarc.csv": (
        "id,created_at,text,author.username,referenced_tweets.retweeted.id,retweeted_username\n"
        f"2,{ISO},{FULL},bob,1,ann\n",
        REPOST,
    ),
    "brandwatch.csv": (
        "Report:,Bulk Mentions\nBrand:,Bus\nFrom:,Fri\nTo:,Sat\nLabel:,\n\n"
        "Query Id,Date,Title,Snippet,Full Text,Author,Resource Id\n"
        f"1,2024-03-01 10:00:00.0,Depot,The depot,{FULL},ann,r1\n",
        {"text": FULL, "author": "ann", "input_id": "r1"},
    ),
    "meltwater.csv": (
        "Date\tHeadline\tOpening Text\tHit Sentence\tSource\tInfluencer\n"
        f"01-Mar-2024 10:00AM\tDepot\t{FULL}\t\tGazette\tann\n".encode("utf-16"),
        {"text": FULL, "author": "ann", "source": "Gazette"},
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_read_with_no_options(read, name):
    content, expected = EXPORTS[name]
    (post,) = read(name, content)
    expected = expected | {"created_at": WHEN, "reason": None}
    assert {key: post[key] for key in expected} == expected


def test_a_repost_without_its_original_keeps_its_own_text(read):
    assert read("x.jsonl", json.dumps({"data": [V2]}))[0]["text"] == V2["text"]


def test_replies_inside_a_thread_are_posts(read):
    reply = {"id": "U.1", "snippet": THREAD | {"parentId": "U"}}
    thread = JSON_EXPORTS["youtube.json"][0]["items"][0] | {"replies": {"comments": [reply]}}
    records = read("x.json", json.dumps({"items": [thread]}))
    assert [(r["text"], r["reply_to"]) for r in records] == [(FULL, None), (FULL, "U")]


def test_deleted_and_empty_comments_are_counted(read):
    lines = [json.dumps(REDDIT | {"body": body}) for body in (FULL, "[deleted]", " ")]
    records = read("x.jsonl", "\n".join(lines))
    assert [r["reason"] for r in records] == [None, "deleted", "no_text"]
    assert json.loads(records[1]["raw"])["id"] == "k"


def test_extra_keeps_added_fields_but_not_whole_profiles(read):
    (post,) = read("x.jsonl", json.dumps(V1 | {"coding": {"topic": "depot"}}))
    assert post["extra"].keys() == {"source", "retweet_count", "coding.topic"}
