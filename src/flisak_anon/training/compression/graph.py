"""A BERT or XLM-R token classifier as an ONNX graph.

The graph is written from the weights rather than traced. A trace changes with every release of
transformers, and onnxruntime then fails to recognise its attention, silently, and runs it unfused.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from flisak_anon.errors import BadInputError

_OPSETS = {"": 17, "com.microsoft": 1}
_IR_VERSION = 8


def require_exportable(config: Any) -> None:
    """Refuse an architecture that `FloatGraph` would not reproduce."""
    positions = getattr(config, "position_embedding_type", "absolute")
    is_known = config.model_type in ("bert", "xlm-roberta")
    if not is_known or (config.hidden_act, positions) != ("gelu", "absolute"):
        raise BadInputError(
            f"This {config.model_type} model cannot be compressed.",
            "Use a BERT or XLM-R teacher, with GELU and absolute positions.",
        )


def as_array(parameter: Any) -> np.ndarray:
    """Return a torch parameter's values."""
    values: np.ndarray = parameter.detach().cpu().numpy()
    return values


def joined(side_by_side: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """Return linear layers that share an input as one: a weight with a column an output, a bias."""
    weight = np.concatenate([as_array(layer.weight) for layer in side_by_side]).T
    return weight, np.concatenate([as_array(layer.bias) for layer in side_by_side])


class FloatGraph:
    """Builds the fp32 graph. A subclass changes how tables and linear layers are stored."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def build(self, model: Any) -> bytes:
        """Return the ONNX file of a model, which takes input_ids and attention_mask."""
        mask = self._node("Cast", "attention_mask", to=TensorProto.INT32)
        hidden = self._embeddings(model.base_model.embeddings, model.config)
        for layer in model.base_model.encoder.layer:
            hidden = self._layer(hidden, mask, layer, model.config.num_attention_heads)
        # The classifier is tiny and decides, so it is never rounded.
        scores = FloatGraph._linear(self, hidden, [model.classifier])
        self._nodes.append(helper.make_node("Identity", [scores], ["logits"]))
        shape: list[str | int] = ["batch", "tokens"]
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, shape)
            for name in ("input_ids", "attention_mask")
        ]
        shape.append(model.config.num_labels)
        logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, shape)
        graph = helper.make_graph(self._nodes, "tagger", inputs, [logits], self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        onnx_model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return bytes(onnx_model.SerializeToString())

    def _embeddings(self, embeddings: Any, config: Any) -> str:
        # XLM-R counts positions on from its padding id, and BERT from zero.
        before_first = config.pad_token_id if config.model_type == "xlm-roberta" else -1
        count = self._node("CumSum", "attention_mask", np.array(1))
        positions = self._node("Add", count, np.array(before_first))
        first_type = as_array(embeddings.token_type_embeddings.weight)[0]
        words = self._look_up(as_array(embeddings.word_embeddings.weight), "input_ids")
        return self._add_and_normalise(
            self._node("Add", words, first_type),
            self._look_up(as_array(embeddings.position_embeddings.weight), positions),
            embeddings.LayerNorm,
        )

    def _layer(self, hidden: str, mask: str, layer: Any, heads: int) -> str:
        own, after = layer.attention.self, layer.attention.output
        projected = self._linear(hidden, [own.query, own.key, own.value])
        parts = [f"{projected}_{part}" for part in ("query", "key", "value")]
        self._nodes.append(helper.make_node("Split", [projected], parts, axis=2))
        attended = self._fused("MultiHeadAttention", *parts, "", mask, num_heads=heads)
        hidden = self._add_and_normalise(
            self._linear(attended, [after.dense]), hidden, after.LayerNorm
        )
        inner = self._fused("Gelu", self._linear(hidden, [layer.intermediate.dense]))
        return self._add_and_normalise(
            self._narrow(inner, layer.output.dense), hidden, layer.output.LayerNorm
        )

    def _look_up(self, table: np.ndarray, ids: str) -> str:
        return self._node("Gather", table, ids)

    def _linear(self, source: str, side_by_side: Sequence[Any]) -> str:
        weight, bias = joined(side_by_side)
        return self._node("Add", self._node("MatMul", source, weight), bias)

    def _narrow(self, activations: str, layer: Any) -> str:
        return self._linear(activations, [layer])

    def _add_and_normalise(self, one: str, other: str, norm: Any) -> str:
        # Spelt out, because on a processor these steps beat onnxruntime's SkipLayerNormalization.
        scale, shift = as_array(norm.weight), as_array(norm.bias)
        total = self._node("Add", one, other)
        centred = self._node("Sub", total, self._node("ReduceMean", total, axes=[-1]))
        squares = self._node("ReduceSumSquare", centred, axes=[-1])
        padded = self._node("Add", squares, np.array(norm.eps * len(scale), np.float32))
        factor = self._node(
            "Div", np.array(len(scale) ** 0.5, np.float32), self._node("Sqrt", padded)
        )
        return self._node(
            "Add", self._node("Mul", self._node("Mul", centred, factor), scale), shift
        )

    def _fused(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        return self._node(operator, *inputs, domain="com.microsoft", **attributes)

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name
