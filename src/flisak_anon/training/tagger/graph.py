"""The word tagger as an int8 ONNX graph, and the way back from that graph to torch.

Each weight is stored under its name in the network. So `tune` can start from the very file that
masking runs, and the package needs no second copy of the weights.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper

from flisak_anon.bundle.onnx_graph import read_graph
from flisak_anon.bundle.recipe.tagger import NetworkSize
from flisak_anon.masking.models.tagger.features import HASH_IDS, ON, PIECE_IDS, PIECES_KEPT, VALUES
from flisak_anon.training.onnx_writer import (
    LARGEST_ENTRY,
    LARGEST_WEIGHT,
    GraphWriter,
    as_array,
    round_to_int8,
)
from flisak_anon.training.tagger.network import Network

_DIRECTIONS = ("l0", "l0_reverse")
# Torch orders an LSTM's gates input, forget, cell, output. ONNX has input, output, forget, cell.
_ONNX_GATES = [0, 3, 1, 2]
_TORCH_GATES = [0, 2, 3, 1]


def write_graph(network: Network, metadata: Mapping[str, str]) -> bytes:
    """Return the ONNX file. It takes one window's `ids` and `values`, and gives `logits`."""
    return _TaggerGraph(network).build(metadata)


def read_network(file: Path, size: NetworkSize) -> Network:
    """Return a network with the weights of a file that `write_graph` wrote."""
    stored = {each.name: numpy_helper.to_array(each) for each in read_graph(file).initializer}

    def restored(name: str) -> np.ndarray:
        scales = stored[f"{name}.scales"]
        values: np.ndarray = stored[name] * (scales[:, None] if stored[name].ndim == 3 else scales)
        return values

    labels = len(stored["classifier.bias"])
    network = Network(size, torch.from_numpy(restored("pieces")), labels)
    weights = network.state_dict()
    arrays = {name: stored[name] for name in weights if name in stored}
    arrays["spellings.weight"] = restored("spellings")
    arrays["classifier.weight"] = stored["classifier.weight"].T
    for layer in ("word", "head"):
        arrays[f"{layer}.weight"] = restored(f"{layer}.weight").T
    for layer in ("lower", "upper"):
        for number, direction in enumerate(_DIRECTIONS):
            biases = np.split(stored[f"{layer}.bias"][number], 2)
            for part, bias in zip(("ih", "hh"), biases, strict=True):
                matrix = restored(f"{layer}.{part}")[number].T
                arrays[f"{layer}.weight_{part}_{direction}"] = _reorder(matrix, _TORCH_GATES)
                arrays[f"{layer}.bias_{part}_{direction}"] = _reorder(bias, _TORCH_GATES)
    network.load_state_dict(weights | {name: torch.tensor(each) for name, each in arrays.items()})
    return network


class _TaggerGraph(GraphWriter):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self._network = network

    def build(self, metadata: Mapping[str, str]) -> bytes:
        network = self._network
        values = self.node("Div", self.node("Cast", "values", to=TensorProto.FLOAT), np.float32(ON))
        features = self.node("Concat", *self._pieces(), self._spellings(), values, axis=1)
        norm = [self._float(f"word_norm.{part}") for part in ("weight", "bias")]
        words = self._gelu(self.node("LayerNormalization", self._linear(features, "word"), *norm))
        lower = self._lstm(words, "lower")
        context = self.node("Add", lower, self._lstm(lower, "upper"))
        hidden = self._gelu(self._linear(self.node("Concat", words, context, axis=1), "head"))
        # The classifier is tiny and decides, so it is never rounded.
        weight = self.constant(as_array(network.classifier.weight).T, "classifier.weight")
        logits = self.node("Gemm", hidden, weight, self._float("classifier.bias"))
        inputs = [
            helper.make_tensor_value_info(
                "ids", TensorProto.INT32, ["words", PIECE_IDS + HASH_IDS]
            ),
            helper.make_tensor_value_info("values", TensorProto.UINT8, ["words", VALUES]),
        ]
        shape = ["words", network.classifier.out_features]
        return self.finish("word tagger", inputs, logits, shape, metadata)

    def _pieces(self) -> list[str]:
        network = self._network
        with torch.no_grad():
            table = as_array(network.piece_projection(network.piece_vectors))
        stored = self._int8("pieces", table, LARGEST_ENTRY, axis=1)
        first = self._flat(self._look_up(stored, self._columns(0, 1)))
        ids = self.node("Reshape", self._columns(1, PIECE_IDS), np.array([0, 2, PIECES_KEPT]))
        used = self.node("Cast", self.node("Sign", ids), to=TensorProto.FLOAT)
        sums = self.node("ReduceSum", self._look_up(stored, ids), np.array([2]), keepdims=0)
        means = self.node("Div", sums, self.node("ReduceSum", used, np.array([2])))
        return [first, self._flat(means)]

    def _spellings(self) -> str:
        table = as_array(self._network.spellings.weight)
        hashes = self._columns(PIECE_IDS, PIECE_IDS + HASH_IDS)
        buckets = self.node("Mod", hashes, np.int32(len(table)))
        return self._flat(
            self._look_up(self._int8("spellings", table, LARGEST_ENTRY, axis=1), buckets)
        )

    def _linear(self, source: str, name: str) -> str:
        weight = as_array(self._network.get_parameter(f"{name}.weight")).T
        rounded, scales = round_to_int8(weight, LARGEST_WEIGHT, axis=0)
        return self.node(
            "com.microsoft.DynamicQuantizeMatMul",
            source,
            self.constant(rounded, f"{name}.weight"),
            self.constant(scales[0], f"{name}.weight.scales"),
            np.zeros(weight.shape[1], np.int8),
            self._float(f"{name}.bias"),
        )

    def _lstm(self, source: str, name: str) -> str:
        def stacked(part: str) -> np.ndarray:
            both = [self._network.get_parameter(f"{name}.{part}_{way}") for way in _DIRECTIONS]
            return np.stack([_reorder(as_array(each), _ONNX_GATES).T for each in both])

        matrices, scalings = [], []
        for part in ("ih", "hh"):
            rounded, scales = round_to_int8(stacked(f"weight_{part}"), LARGEST_WEIGHT, axis=1)
            matrices.append(self.constant(rounded, f"{name}.{part}"))
            no_offsets = self.constant(np.zeros(scales[:, 0].shape, np.int8))
            scalings += [self.constant(scales[:, 0], f"{name}.{part}.scales"), no_offsets]
        bias = np.concatenate([stacked("bias_ih"), stacked("bias_hh")], axis=1)
        states = self.node(
            "com.microsoft.DynamicQuantizeLSTM",
            self.node("Unsqueeze", source, np.array([1])),
            *matrices,
            self.constant(bias, f"{name}.bias"),
            *[""] * 4,  # no lengths, initial states or peepholes
            *scalings,
            direction="bidirectional",
            hidden_size=self._network.size.lstm,
        )
        return self._flat(states)

    def _int8(self, name: str, table: np.ndarray, largest: int, axis: int) -> tuple[str, str]:
        rounded, scales = round_to_int8(table, largest, axis)
        return self.constant(rounded, name), self.constant(scales, f"{name}.scales")

    def _look_up(self, table: tuple[str, str], ids: str) -> str:
        rows, scales = (self.node("Gather", part, ids) for part in table)
        return self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), scales)

    def _float(self, name: str) -> str:
        return self.constant(as_array(self._network.get_parameter(name)), name)

    def _columns(self, start: int, end: int) -> str:
        return self.node("Slice", "ids", np.array([start]), np.array([end]), np.array([1]))

    def _flat(self, source: str) -> str:
        return self.node("Flatten", source, axis=1)

    def _gelu(self, source: str) -> str:
        return self.node("com.microsoft.Gelu", source)


def _reorder(gates: Any, order: list[int]) -> np.ndarray:
    blocks = np.split(gates, 4)
    return np.concatenate([blocks[index] for index in order])
