import pyarrow as pa

from hubbub.inputs.records import SCHEMA
from hubbub.stages import posts, texts

LONG = "The council will close the Harbour Bridge to cars from the first of June"


def test_every_record_is_a_post_with_its_own_id_or_a_reject(spark):
    rows = [
        {"input_id": "1", "text": LONG, "author": "@Ann_1"},
        {"input_id": "1", "text": LONG, "author": "@Ann_1", "likes": 9},
        {"input_id": "2", "text": f"RT @Ann_1: {LONG[:50]}…", "author": "ann_1"},
        {"input_id": "3", "text": "one id"},
        {"input_id": "3", "text": "two texts"},
        *[{"input_id": "1.3E+18", "text": "rounded"}] * 2,
        *[{"text": "Too expensive"}] * 3,
        *[{"text": "RT @a: no authors here"}] * 2,
        {"reason": "broken", "raw": "x"},
    ]
    records = spark.createDataFrame(pa.Table.from_pylist([{"file": "f"} | r for r in rows], SCHEMA))
    cleaned = texts.clean(posts.identify(records)).localCheckpoint()
    found = posts.posts(cleaned, texts.copies(texts.distinct_keys(cleaned, 2))).toPandas()

    assert sorted(row.reason for row in posts.rejects(cleaned).collect()) == ["broken", "repeat"]
    assert len(found) == found.post_id.nunique() == len(rows) - 2
    own = found.set_index("post_id").loc[["1", "2"]]
    assert own.text_id.nunique() == own.voice.nunique() == 1
    voices = found.groupby("text").voice.nunique()
    assert (voices["Too expensive"], voices["RT @a: no authors here"], voices["rounded"]) == (
        3,
        1,
        2,
    )
