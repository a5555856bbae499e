"""The graph with dynamic int8 quantisation: weights at export, activations at run time."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper

from flisak_anon.training.compression.graph import FloatGraph, fuse_linear
from flisak_anon.training.onnx_writer import (
    LARGEST_ENTRY,
    LARGEST_WEIGHT,
    TINY,
    as_array,
    round_to_int8,
)
from flisak_anon.training.windows import Window


class QuantisedGraph(FloatGraph):
    """`peaks` gives, for each linear layer, the largest magnitude of each of its inputs."""

    def __init__(self, peaks: dict[Any, np.ndarray]) -> None:
        super().__init__()
        self._peaks = peaks

    def _look_up(self, table: np.ndarray, ids: str) -> str:
        rounded, scales = round_to_int8(table, LARGEST_ENTRY, axis=1)
        rows = self.node("Cast", self.node("Gather", rounded, ids), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", scales, ids))

    def _linear(self, source: str, layers: Sequence[Any]) -> str:
        weight, bias = fuse_linear(layers)
        # A few features are tens of times larger than the rest, and would use up an activation's
        # 256 levels. So half of that imbalance is moved into the weights (SmoothQuant).
        balance = np.sqrt((self._peaks[layers[0]] + TINY) / (np.abs(weight).max(1) + TINY))
        product = self._multiply(self.node("Mul", source, 1 / balance), weight * balance[:, None])
        return self.node("Add", product, bias)

    def _down_projection(self, activations: str, layer: Any) -> str:
        # After GELU the outliers are tokens, not features, so each token is scaled separately.
        weight, bias = fuse_linear([layer])
        largest = self.node("ReduceMax", self.node("Abs", activations), axes=[-1])
        sizes = self.node("Add", largest, np.array(TINY, np.float32))
        product = self._multiply(self.node("Div", activations, sizes), weight)
        return self.node("Add", self.node("Mul", product, sizes), bias)

    def _multiply(self, source: str, weight: np.ndarray) -> str:
        rounded, scales = round_to_int8(weight, LARGEST_WEIGHT, axis=0)
        # onnxruntime runs all these nodes as one kernel.
        levels, step, zero = (f"{source}_{part}" for part in ("levels", "step", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [source], [levels, step, zero]))
        no_offsets = np.zeros(weight.shape[1], np.int8)
        sums = self.node("MatMulInteger", levels, rounded, zero, no_offsets)
        floats = self.node("Cast", sums, to=TensorProto.FLOAT)
        return self.node("Mul", floats, self.node("Mul", step, scales[0]))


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
