"""The layers of BERT or RoBERTa as an int8 ONNX Runtime graph, built from the weights.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so a text's vector
depends on its neighbours. Here each token has its own scale: results are the same in any batch,
and closer to fp32.
"""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

# ONNX Runtime reports its use to Microsoft unless this is set before it loads (its Privacy.md).
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper

_CONTRIB = "com.microsoft"
_ZERO_POINT = np.array(128, np.uint8)
_STEP = np.array(1 / 127, np.float32)


class _Graph:
    """Collects nodes. An argument is the name of an earlier result, or a constant."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def many(self, outputs: int, kind: str, *inputs: str | np.ndarray, **options: Any) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        results = [f"node{len(self._nodes)}_{index}" for index in range(outputs)]
        self._nodes.append(helper.make_node(kind, names, results, **options))
        return results

    def __call__(self, kind: str, *inputs: str | np.ndarray, **options: Any) -> str:
        return self.many(1, kind, *inputs, **options)[0]

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def session(self, outputs: list[str], threads: int) -> onnxruntime.InferenceSession:
        source, *results = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
            for name in ("input", *outputs)
        )
        model = helper.make_model(
            helper.make_graph(self._nodes, "hubbub", [source], results, self._constants),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)],
            ir_version=9,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Higher levels fuse in SkipLayerNormalization, whose CPU kernel costs 30% of the speed.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )


def _int8_product(graph: _Graph, rows: str, weight: np.ndarray, *, signed: bool) -> str:
    """`rows @ weight`, with a scale for each row of the one and each column of the other."""
    last_axis = np.array([-1])
    highest, lowest = (graph(kind, rows, last_axis) for kind in ("ReduceMax", "ReduceMin"))
    peak = graph("Max", highest, graph("Neg", lowest), np.array(1e-12, np.float32))
    unit_rows = graph("Mul", rows, graph("Reciprocal", peak))
    quantised = graph("QuantizeLinear", unit_rows, _STEP, _ZERO_POINT)

    scales = np.maximum(np.abs(weight).max(axis=0), 1e-12) * _STEP
    steps = np.round(weight / scales)
    stored = steps.astype(np.int8) if signed else (steps + _ZERO_POINT).astype(np.uint8)
    zero_points = [_ZERO_POINT] if signed else [_ZERO_POINT, _ZERO_POINT]
    product = graph(
        "MatMulIntegerToFloat", quantised, stored, _STEP, scales, *zero_points, domain=_CONTRIB
    )
    return graph("Mul", product, peak)


@cache
def signed_weights_are_exact() -> bool:
    """Signed weights are faster, but on x86 without VNNI their 16-bit partial sums saturate."""
    graph = _Graph()
    ones = np.ones((64, 64), np.float32)
    session = graph.session([_int8_product(graph, "input", ones, signed=True)], threads=1)
    return bool(np.allclose(session.run(None, {"input": ones})[0], 64, rtol=1e-3))


class BertGraph:
    """Maps token ids `[texts, tokens]`, unpadded, to `[texts, tokens, width]` a layer."""

    def __init__(
        self,
        weights: Mapping[str, np.ndarray],
        settings: Mapping[str, Any],
        *,
        layers: Sequence[int],
    ) -> None:
        # The look-up stays in NumPy: a multilingual table is 380 MB, and the graph would copy it.
        self._words = weights["embeddings.word_embeddings.weight"]
        first_position = settings["pad_token_id"] + 1 if settings["model_type"] == "roberta" else 0
        self._positions = (
            weights["embeddings.position_embeddings.weight"][first_position:]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        graph = _Graph()

        def dense(rows: str, *names: str) -> str:
            weight = np.concatenate([weights[f"{name}.weight"] for name in names]).T
            product = _int8_product(graph, rows, weight, signed=signed_weights_are_exact())
            return graph("Add", product, np.concatenate([weights[f"{n}.bias"] for n in names]))

        def normalise(rows: str, name: str) -> str:
            scale, bias = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
            epsilon = settings["layer_norm_eps"]
            return graph("LayerNormalization", rows, scale, bias, epsilon=epsilon)

        def add_back(rows: str, residual: str, name: str) -> str:
            return normalise(graph("Add", dense(rows, f"{name}.dense"), residual), name)

        states = [normalise("input", "embeddings")]
        for index in range(max(layers)):
            state = states[-1]
            layer = f"encoder.layer.{index}"
            parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
            attended = graph(
                "MultiHeadAttention",
                *graph.many(3, "Split", dense(state, *parts), axis=-1, num_outputs=3),
                num_heads=settings["num_attention_heads"],
                domain=_CONTRIB,
            )
            state = add_back(attended, state, f"{layer}.attention.output")
            widened = graph("Gelu", dense(state, f"{layer}.intermediate.dense"), domain=_CONTRIB)
            states.append(add_back(widened, state, f"{layer}.output"))
        self._session = graph.session([states[layer] for layer in layers], threads=1)

    def __call__(self, token_ids: np.ndarray) -> list[np.ndarray]:
        embedded = self._words[token_ids] + self._positions[: token_ids.shape[1]]
        states: list[np.ndarray] = self._session.run(None, {"input": embedded})
        return states
