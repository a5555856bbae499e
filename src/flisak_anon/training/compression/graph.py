"""A BERT or XLM-R token classifier as an ONNX graph.

The graph is written from the weights rather than traced. A trace changes with every release of
transformers, and onnxruntime then fails to recognise its attention, silently, and runs it unfused.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper

from flisak_anon.errors import BadInputError
from flisak_anon.training.onnx_writer import GraphWriter, as_array


def require_exportable(config: Any) -> None:
    """Refuse an architecture that `FloatGraph` would not reproduce."""
    positions = getattr(config, "position_embedding_type", "absolute")
    is_known = config.model_type in ("bert", "xlm-roberta")
    if not is_known or (config.hidden_act, positions) != ("gelu", "absolute"):
        raise BadInputError(
            f"This {config.model_type} model cannot be compressed.",
            "Use a BERT or XLM-R teacher, with GELU and absolute positions.",
        )


def fuse_linear(layers: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """Fuse linear layers that share an input into a weight (inputs × outputs) and a bias."""
    weight = np.concatenate([as_array(layer.weight) for layer in layers]).T
    return weight, np.concatenate([as_array(layer.bias) for layer in layers])


class FloatGraph(GraphWriter):
    """Builds the fp32 graph. A subclass changes how tables and linear layers are stored."""

    def build(self, model: Any) -> bytes:
        """Return the ONNX file of a model, which takes input_ids and attention_mask."""
        mask = self.node("Cast", "attention_mask", to=TensorProto.INT32)
        hidden = self._embeddings(model.base_model.embeddings, model.config)
        for layer in model.base_model.encoder.layer:
            hidden = self._layer(hidden, mask, layer, model.config.num_attention_heads)
        # The classifier is small and sets the labels directly, so it is never quantised.
        scores = FloatGraph._linear(self, hidden, [model.classifier])
        shape: list[str | int] = ["batch", "tokens"]
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, shape)
            for name in ("input_ids", "attention_mask")
        ]
        return self.finish("tagger", inputs, scores, [*shape, model.config.num_labels])

    def _embeddings(self, embeddings: Any, config: Any) -> str:
        # XLM-R counts positions on from its padding id, and BERT from zero.
        before_first = config.pad_token_id if config.model_type == "xlm-roberta" else -1
        count = self.node("CumSum", "attention_mask", np.array(1))
        positions = self.node("Add", count, np.array(before_first))
        first_type = as_array(embeddings.token_type_embeddings.weight)[0]
        words = self._look_up(as_array(embeddings.word_embeddings.weight), "input_ids")
        return self._add_and_normalise(
            self.node("Add", words, first_type),
            self._look_up(as_array(embeddings.position_embeddings.weight), positions),
            embeddings.LayerNorm,
        )

    def _layer(self, hidden: str, mask: str, layer: Any, heads: int) -> str:
        own, after = layer.attention.self, layer.attention.output
        projected = self._linear(hidden, [own.query, own.key, own.value])
        parts = [f"{projected}_{part}" for part in ("query", "key", "value")]
        self.nodes.append(helper.make_node("Split", [projected], parts, axis=2))
        attended = self.node("com.microsoft.MultiHeadAttention", *parts, "", mask, num_heads=heads)
        hidden = self._add_and_normalise(
            self._linear(attended, [after.dense]), hidden, after.LayerNorm
        )
        inner = self.node("com.microsoft.Gelu", self._linear(hidden, [layer.intermediate.dense]))
        return self._add_and_normalise(
            self._down_projection(inner, layer.output.dense), hidden, layer.output.LayerNorm
        )

    def _look_up(self, table: np.ndarray, ids: str) -> str:
        return self.node("Gather", table, ids)

    def _linear(self, source: str, layers: Sequence[Any]) -> str:
        weight, bias = fuse_linear(layers)
        return self.node("Add", self.node("MatMul", source, weight), bias)

    def _down_projection(self, activations: str, layer: Any) -> str:
        return self._linear(activations, [layer])

    def _add_and_normalise(self, one: str, other: str, norm: Any) -> str:
        # On a CPU these separate nodes are faster than onnxruntime's SkipLayerNormalization.
        scale, shift = as_array(norm.weight), as_array(norm.bias)
        total = self.node("Add", one, other)
        centred = self.node("Sub", total, self.node("ReduceMean", total, axes=[-1]))
        squares = self.node("ReduceSumSquare", centred, axes=[-1])
        padded = self.node("Add", squares, np.array(norm.eps * len(scale), np.float32))
        factor = self.node(
            "Div", np.array(len(scale) ** 0.5, np.float32), self.node("Sqrt", padded)
        )
        return self.node("Add", self.node("Mul", self.node("Mul", centred, factor), scale), shift)
