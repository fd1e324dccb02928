"""A BERT encoder as an int8 ONNX graph. States are (text x token x dimension).

Exported graphs quantise a whole batch at one scale. Here each token has its own, which is more exact, and keeps a
text's vector from depending on the other texts.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from crossbook.encoder.weights import Weights

_LARGEST_WEIGHT = 63
"""Seven bits: processors without VNNI add two products in 16 bits, which eight would overflow."""
_FEWEST_TOKENS = 24

Pooling = Literal["first", "mean"]


@dataclass(frozen=True)
class Architecture:
    layers: int
    heads: int
    dimensions: int
    epsilon: float
    first_position: int
    pooling: Pooling
    thinning: Mapping[int, float]
    """For some layers, the share of a text's tokens that go on: those that the first token attends to most."""


@dataclass(frozen=True)
class _Quantised:
    values: str
    steps: str
    """What 1 is worth for each token."""


class Network:
    def __init__(self, architecture: Architecture, weights: Weights) -> None:
        self._architecture, self._weights = architecture, weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._length = self._op("Shape", "tokens", start=1)

    def build(self) -> onnx.ModelProto:
        """From `tokens` (text x token) to the pooled states (text x dimension)."""
        states = self._embed()
        for number in range(self._architecture.layers):
            states = self._layer(states, number)
        pooled = self._op("ReduceMean", states, [1], keepdims=0)
        tokens = helper.make_tensor_value_info("tokens", TensorProto.INT64, ["text", "token"])
        output = helper.make_tensor_value_info(pooled, TensorProto.FLOAT, ["text", self._architecture.dimensions])
        graph = helper.make_graph(self._nodes, "encoder", [tokens], [output], self._constants)
        versions = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=11)

    def _embed(self) -> str:
        op, read = self._op, self._weights.read
        table, steps = self._weights.quantised("embeddings.word_embeddings.weight", 127)
        words = op("Cast", op("Gather", table, "tokens"), to=TensorProto.FLOAT)
        # Every token is of the first type, so that type's vector can be part of each position's.
        places = read("embeddings.position_embeddings.weight")[self._architecture.first_position :]
        places = places + read("embeddings.token_type_embeddings.weight")[0]
        scaled = op("Mul", words, op("Gather", steps[:, None], "tokens"))
        return self._norm(scaled, op("Slice", places, [0], self._length), "embeddings")

    def _layer(self, states: str, number: int) -> str:
        architecture, name = self._architecture, f"encoder.layer.{number}"
        query, key, value = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        inputs = self._quantise(states)
        keys, values = self._linear(inputs, key), self._linear(inputs, value)
        if share := architecture.thinning.get(number):
            attention = self._attention_of_first(self._linear(self._quantise(self._first(states)), query), keys)
            states = self._most_attended(states, attention, share)
            inputs = self._quantise(states)
        elif architecture.pooling == "first" and number == architecture.layers - 1:
            states = self._first(states)
            inputs = self._quantise(states)
        heads = {"q_num_heads": architecture.heads, "kv_num_heads": architecture.heads}
        attended = self._op("Attention", self._linear(inputs, query), keys, values, **heads)
        mixed = self._linear(self._quantise(attended), f"{name}.attention.output.dense")
        states = self._norm(mixed, states, f"{name}.attention.output")
        wide = self._op("Gelu", self._linear(self._quantise(states), f"{name}.intermediate.dense"))
        return self._norm(self._linear(self._quantise(wide), f"{name}.output.dense"), states, f"{name}.output")

    def _first(self, states: str) -> str:
        return self._op("Slice", states, [0], [1], [1])

    def _attention_of_first(self, query: str, keys: str) -> str:
        """Summed over the heads. (text x token)"""
        op, heads = self._op, self._architecture.heads
        size = self._architecture.dimensions // heads
        products = op("Reshape", op("Mul", keys, op("Mul", query, np.float32(size**-0.5))), [0, 0, heads, size])
        scores = op("Transpose", op("ReduceSum", products, [3], keepdims=0), perm=[0, 2, 1])
        return op("ReduceSum", op("Softmax", scores), [1], keepdims=0)

    def _most_attended(self, states: str, attention: str, share: float) -> str:
        """The first token stays first. The order of the others no longer matters."""
        op = self._op
        wanted = op("Max", op("Div", op("Mul", self._length, round(100 * share)), 100), _FEWEST_TOKENS)
        count = op("Min", wanted, op("Shape", attention, start=1))
        ranked = op("Pad", op("Slice", attention, [1], self._length, [1]), [0, 1, 0, 0], np.float32(np.inf))
        kept = op("TopK", ranked, count, outputs=2)
        return op("GatherND", states, op("Unsqueeze", kept, [2]), batch_dims=1)

    def _quantise(self, states: str) -> _Quantised:
        op = self._op
        steps = op("Mul", op("ReduceMax", op("Abs", states), [2]), np.float32(1 / 127))
        flat_steps = op("Reshape", steps, [-1])
        zeros = op("Expand", np.uint8(128), op("Shape", flat_steps))
        rows = op("QuantizeLinear", op("Flatten", states, axis=2), flat_steps, zeros, axis=0)
        return _Quantised(op("Reshape", rows, op("Shape", states)), steps)

    def _linear(self, inputs: _Quantised, name: str) -> str:
        op, (weights, steps) = self._op, self._weights.quantised(f"{name}.weight", _LARGEST_WEIGHT)
        arguments = inputs.values, weights.T, np.float32(1), steps, np.uint8(128)
        sums = op("MatMulIntegerToFloat", *arguments, domain="com.microsoft")
        return op("Add", op("Mul", sums, inputs.steps), self._weights.read(f"{name}.bias"))

    def _norm(self, change: str, states: str, name: str) -> str:
        scale, shift = (self._weights.read(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self._op("Add", change, states)
        return self._op("LayerNormalization", total, scale, shift, epsilon=self._architecture.epsilon)

    def _op(self, kind: str, *inputs: object, outputs: int = 1, **attributes: Any) -> str:
        """Returns the name of the last output. An input is a name or a constant."""
        names = [f"{kind} {len(self._nodes)}.{output}" for output in range(outputs)]
        self._nodes.append(helper.make_node(kind, list(map(self._name, inputs)), names, **attributes))
        return names[-1]

    def _name(self, value: object) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant {len(self._constants)}"))
        return self._constants[-1].name
