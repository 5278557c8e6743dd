"""The trainers of the tagger and the sentiment head learn a few examples by heart."""

import numpy as np
from safetensors.numpy import save_file

from hubbub.evaluate.propbank import Labelled, score_roles
from hubbub.models.sentiment import SentimentHead
from hubbub.models.tagger import Tagger
from hubbub.train import sentiment
from hubbub.train.frames import train_tagger


def test_the_tagger_learns(tmp_path):
    roles = {1: [("agent", 0, 1), ("verb", 1, 2), ("patient", 2, 4)]}
    labelled = [
        Labelled(words.split(), [True] * 5, ["NNS", "VBD", "DT", "NN", "."], roles)
        for words in ("dogs chased a car .", "police shut the road .")
    ]
    save_file(train_tagger(labelled, epochs=40), tmp_path / "weights")
    found = Tagger(tmp_path / "weights", "cpu", 1).roles([one.sentence for one in labelled])
    assert score_roles(labelled, found)["span F1"] == 1


def test_the_sentiment_head_learns(tmp_path):
    # Against the words' meaning, so that only training can get it right.
    labelled = {"so good": "negative", "so bad": "positive", "a bus": "neutral"}
    encoded = sentiment.encode(labelled)
    (batch,) = encoded.batches
    save_file(sentiment.train_head(encoded._replace(batches=[batch] * 40)), tmp_path / "weights")
    layers = np.dsplit(batch.states / 16 * encoded.deviation + encoded.mean, 3)
    chances = SentimentHead(tmp_path / "weights")(batch.token_ids, layers)
    assert chances.argmax(axis=1).tolist() == batch.labels.tolist()
