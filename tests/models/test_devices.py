import numpy as np
import pytest
import torch
from transformers import BertModel

from hubbub.errors import InputError
from hubbub.models import devices
from hubbub.models.bert import Bert
from hubbub.models.hub import ENGLISH_ENCODER, fetch_model


def test_a_batch_that_runs_out_of_memory_is_halved(monkeypatch):
    bert = Bert(fetch_model(ENGLISH_ENCODER).folder, precision="fp32", device="cpu", threads=1)
    sequences = [[101, *range(2000 + row, 2030 + row), 102] for row in range(7)]
    ((_, (whole,)),) = bert.states(sequences)
    forward, room = BertModel.forward, 3

    def cramped(model, token_ids, **options):
        if len(token_ids) > room:
            raise torch.OutOfMemoryError
        return forward(model, token_ids, **options)

    monkeypatch.setattr(BertModel, "forward", cramped)
    ((_, (halved,)),) = bert.states(sequences)
    np.testing.assert_allclose(halved, whole, atol=1e-4)
    room = 0
    with pytest.raises(InputError, match="does not fit"):
        list(bert.states(sequences))


def test_a_driver_may_trust_the_executors_but_a_task_needs_its_gpu(monkeypatch):
    monkeypatch.setattr(devices, "has_cuda", lambda: False)
    with pytest.raises(InputError, match="HUBBUB_EXECUTOR_GPUS"):
        devices.choose_device("cuda")
    monkeypatch.setenv("HUBBUB_EXECUTOR_GPUS", "1")
    assert devices.choose_device("cuda") == "cuda"
    with pytest.raises(InputError, match="finds none on its machine"):
        Bert(fetch_model(ENGLISH_ENCODER).folder, precision="fp16", device="cuda:1", threads=1)
