"""Builds RoBERTa's graph in 8 bits from its published weights, so that nothing needs PyTorch."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]

_CONTRIB = "com.microsoft"
_FIRST_POSITION = 2  # those before it are for padding
_BLOCK = 128  # weights, and activations, that share a scale. RoBERTa has a few very large ones.
_INT8_ARITHMETIC = 4


def reader_graph(weights: Weights, config: Mapping[str, Any]) -> onnx.ModelProto:
    """From `ids` and `positions` to the `logits` that an answer starts and ends at each piece."""
    graph = _Graph(weights, config)
    states = graph.embedded()
    for layer in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"roberta.encoder.layer.{layer}")
    scores = graph.node("MatMul", states, graph.constant(weights["qa_outputs.weight"].T))
    graph.node("Add", scores, graph.constant(weights["qa_outputs.bias"]), output="logits")
    names = ("ids", "positions")
    inputs = [helper.make_tensor_value_info(x, TensorProto.INT64, ["size"]) for x in names]
    outputs = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["size", 2])]
    whole = helper.make_graph(graph.nodes, "reader", inputs, outputs, graph.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
    return helper.make_model(whole, opset_imports=opsets, ir_version=8)


class _Graph:
    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self._weights, self._config = weights, config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def embedded(self) -> str:
        words, positions, (kind,) = (
            self._weights[f"roberta.embeddings.{part}_embeddings.weight"]
            for part in ("word", "position", "token_type")
        )
        halves = self.node("Gather", self.constant(words.astype(np.float16)), "ids")
        places = self.node("Gather", self.constant(positions[_FIRST_POSITION:] + kind), "positions")
        return self._normed(
            self.node("Cast", halves, to=TensorProto.FLOAT), places, "roberta.embeddings"
        )

    def layer(self, states: str, name: str) -> str:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]

        def by_head(part: str, *order: int) -> str:
            own = self._linear(states, f"{name}.attention.self.{part}")
            split = self.node("Reshape", own, self.constant([-1, heads, width // heads]))
            return self.node("Transpose", split, perm=order)

        scores = self.node("MatMul", by_head("query", 1, 0, 2), by_head("key", 1, 2, 0))
        scaled = self.node("Mul", scores, self.constant(np.float32((width // heads) ** -0.5)))
        mixed = self.node("MatMul", self.node("Softmax", scaled), by_head("value", 1, 0, 2))
        by_piece = self.node("Transpose", mixed, perm=(1, 0, 2))
        joined = self.node("Reshape", by_piece, self.constant([-1, width]))
        attended = self._linear(joined, f"{name}.attention.output.dense")
        states = self._normed(attended, states, f"{name}.attention.output")
        wide = self.node(
            "Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=_CONTRIB
        )
        return self._normed(self._linear(wide, f"{name}.output.dense"), states, f"{name}.output")

    def _linear(self, states: str, name: str) -> str:
        weight = self._weights[f"{name}.weight"]
        blocks = weight.reshape(len(weight), -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(2), 1e-8) / 127
        rounded = (np.rint(blocks / scales[..., np.newaxis]) + 128).astype(np.uint8)
        shape = {"N": weight.shape[0], "K": weight.shape[1], "bits": 8, "block_size": _BLOCK}
        inputs = states, self.constant(rounded), self.constant(scales.ravel())
        product = self.node(
            "MatMulNBits", *inputs, domain=_CONTRIB, accuracy_level=_INT8_ARITHMETIC, **shape
        )
        return self.node("Add", product, self.constant(self._weights[f"{name}.bias"]))

    def _normed(self, one: str, other: str, name: str) -> str:
        own = (self.constant(self._weights[f"{name}.LayerNorm.{x}"]) for x in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self.node("LayerNormalization", self.node("Add", one, other), *own, epsilon=epsilon)
