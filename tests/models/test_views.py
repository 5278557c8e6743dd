import json
import shutil

import numpy as np
import pytest

from hubbub.errors import InputError
from hubbub.models.hub import ENGLISH_ENCODER, fetch_model
from hubbub.models.views import SENTIMENT, choose_views, load_view

TEXTS = [
    "I hate this awful bridge plan, what a disaster",
    "The council meets on Thursday at 7pm",
    "I love the new bridge, what a wonderful day",
]


def test_sentiment_is_three_way():
    labels, scores = load_view(SENTIMENT).classify(TEXTS)
    assert labels == ["negative", "neutral", "positive"]
    assert ((scores > 1 / 3) & (scores <= 1)).all()
    assert load_view(SENTIMENT).classify([])[0] == []


def test_sentiment_leaves_the_vectors_alone_and_ignores_the_batch(encoder):
    texts = [*TEXTS, "so good", "so bad", "", "long " * 600]
    vectors, chances = encoder.encode_with_sentiment(texts)
    np.testing.assert_allclose(vectors, encoder.encode(texts), atol=1e-7)
    np.testing.assert_allclose(chances.sum(axis=1), 1, atol=1e-6)
    alone = np.vstack([encoder.encode_with_sentiment([text])[1] for text in texts])
    np.testing.assert_array_equal(chances, alone)


def test_zero_shot_labels():
    _, topic = choose_views(["topic=zero-shot:football, cooking"])
    labels, _ = load_view(topic).classify(["Bake the pie for an hour", "The striker scored a goal"])
    assert labels == ["cooking", "football"]


def test_a_hugging_face_classifier_agrees_with_its_pipeline(tmp_path):
    from transformers import BertConfig, BertForSequenceClassification, pipeline, set_seed

    set_seed(0)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8}
    config = BertConfig(**sizes, id2label={0: "CALM", 1: "ANGRY"}, initializer_range=0.5)
    BertForSequenceClassification(config).save_pretrained(tmp_path)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(fetch_model(ENGLISH_ENCODER).folder / name, tmp_path)

    (replacing,) = choose_views([f"sentiment={tmp_path}"])
    labels, scores = load_view(replacing).classify(TEXTS)
    expected = pipeline("text-classification", str(tmp_path), device="cpu")(TEXTS)
    assert labels == [one["label"].lower() for one in expected]
    assert scores == pytest.approx([one["score"] for one in expected], abs=1e-4)


def test_pickled_weights_are_refused(tmp_path):
    settings = {"architectures": ["BertForSequenceClassification"]}
    (tmp_path / "config.json").write_text(json.dumps(settings))
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(InputError, match="pickle"):
        choose_views([f"mood={tmp_path}"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["topic"], "NAME=MODEL"),
        (["a b=zero-shot:x,y"], "NAME=MODEL"),
        (["topic=zero-shot:x, x"], "two or more labels"),
        (["a=zero-shot:x,y", "A=zero-shot:x,z"], "Two views"),
        ([f"topic={ENGLISH_ENCODER}"], "neither a text classifier"),
    ],
)
def test_bad_views_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        choose_views(options)
