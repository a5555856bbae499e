"""The int8 form of the graph: weights rounded once, activations as they come."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper

from flisak_anon.training.compression.graph import FloatGraph, as_array, joined
from flisak_anon.training.windows import Window

# Without VNNI, two products of a uint8 and an int8 are added in 16 bits, which saturate unless
# the weights keep to seven.
_LARGEST_WEIGHT = 63
_LARGEST_TABLE_ENTRY = 127
_TINY = 1e-8


class QuantisedGraph(FloatGraph):
    """`peaks` gives, for each linear layer, the largest magnitude of each of its inputs."""

    def __init__(self, peaks: dict[Any, np.ndarray]) -> None:
        super().__init__()
        self._peaks = peaks

    def _look_up(self, table: np.ndarray, ids: str) -> str:
        rounded, scales = _round(table, _LARGEST_TABLE_ENTRY, axis=1)
        rows = self._node("Cast", self._node("Gather", rounded, ids), to=TensorProto.FLOAT)
        return self._node("Mul", rows, self._node("Gather", scales, ids))

    def _linear(self, source: str, side_by_side: Sequence[Any]) -> str:
        weight, bias = joined(side_by_side)
        # A few inputs are tens of times larger than the rest, and would use up an activation's
        # 256 levels. So half of that imbalance is moved into the weights (SmoothQuant).
        balance = np.sqrt((self._peaks[side_by_side[0]] + _TINY) / (np.abs(weight).max(1) + _TINY))
        product = self._multiply(self._node("Mul", source, 1 / balance), weight * balance[:, None])
        return self._node("Add", product, bias)

    def _narrow(self, activations: str, layer: Any) -> str:
        # Here it is a few tokens that are large, so each token is brought to the same range.
        weight, bias = joined([layer])
        largest = self._node("ReduceMax", self._node("Abs", activations), axes=[-1])
        sizes = self._node("Add", largest, np.array(_TINY, np.float32))
        product = self._multiply(self._node("Div", activations, sizes), weight)
        return self._node("Add", self._node("Mul", product, sizes), bias)

    def _multiply(self, source: str, weight: np.ndarray) -> str:
        rounded, scales = _round(weight, _LARGEST_WEIGHT, axis=0)
        # onnxruntime runs all these nodes as one kernel.
        levels, step, zero = (f"{source}_{part}" for part in ("levels", "step", "zero"))
        self._nodes.append(
            helper.make_node("DynamicQuantizeLinear", [source], [levels, step, zero])
        )
        no_offsets = np.zeros(weight.shape[1], np.int8)
        sums = self._node("MatMulInteger", levels, rounded, zero, no_offsets)
        floats = self._node("Cast", sums, to=TensorProto.FLOAT)
        return self._node("Mul", floats, self._node("Mul", step, scales[0]))


def measure_peaks(model: Any, windows: Iterable[Window]) -> dict[Any, np.ndarray]:
    """Run the model, and return the largest magnitude of each input of each linear layer."""
    peaks: dict[Any, np.ndarray] = {}

    def note(layer: Any, inputs: tuple[Any, ...]) -> None:
        peaks[layer] = np.maximum(peaks.get(layer, 0), as_array(inputs[0].abs().amax(dim=(0, 1))))

    linear = [module for module in model.modules() if isinstance(module, torch.nn.Linear)]
    removers: list[Callable[[], None]] = [
        layer.register_forward_pre_hook(note).remove for layer in linear
    ]
    with torch.no_grad():
        for window in windows:
            model(input_ids=torch.from_numpy(window.input_ids)[None])
    for remove in removers:
        remove()
    return peaks


def _round(values: np.ndarray, largest: int, axis: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(values).max(axis=axis, keepdims=True), _TINY) / largest
    return np.round(values / scales).astype(np.int8), scales.astype(np.float32)
