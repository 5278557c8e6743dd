"""A bidirectional LSTM that was trained in torch, run by ONNX Runtime."""

from collections.abc import Mapping

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from hubbub.models.bert_graph import onnxruntime  # type: ignore[attr-defined]  # telemetry off

# torch stacks its gates as input, forget, cell, output; ONNX as input, output, forget, cell.
_GATE_ORDER = (0, 3, 1, 2)


class Lstm:
    """Maps padded `[words, sentences, width]` to the same shape."""

    def __init__(self, weights: Mapping[str, np.ndarray], name: str, threads: int) -> None:
        def stacked(kind: str) -> np.ndarray:
            both = np.stack([weights[f"{name}.{kind}_l0{way}"] for way in ("", "_reverse")])
            gates = np.split(both, 4, axis=1)
            return np.concatenate([gates[gate] for gate in _GATE_ORDER], axis=1)

        constants = {
            "input_weights": stacked("weight_ih"),
            "state_weights": stacked("weight_hh"),
            "biases": np.hstack([stacked("bias_ih"), stacked("bias_hh")]),
        }
        node = helper.make_node(
            "LSTM",
            ["words", *constants, "lengths"],
            ["states"],
            direction="bidirectional",
            hidden_size=constants["state_weights"].shape[-1],
        )
        words, lengths, states = map(
            helper.make_tensor_value_info,
            ("words", "lengths", "states"),
            (TensorProto.FLOAT, TensorProto.INT32, TensorProto.FLOAT),
            (None, None, None),
        )
        initial = [numpy_helper.from_array(value, key) for key, value in constants.items()]
        model = helper.make_model(
            helper.make_graph([node], name, [words, lengths], [states], initial),
            opset_imports=[helper.make_opsetid("", 18)],
            ir_version=9,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        (states,) = self._session.run(None, {"words": words, "lengths": lengths.astype(np.int32)})
        return np.concatenate([states[:, 0], states[:, 1]], axis=-1)
