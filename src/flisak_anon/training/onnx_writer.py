"""Writing an ONNX graph node by node, and rounding its weights to int8."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

# On x86 processors without VNNI instructions, int8 kernels add pairs of products in 16 bits. That
# saturates unless the weights keep to seven bits. An embedding table is never multiplied, so its
# entries can use all eight.
LARGEST_WEIGHT = 63
LARGEST_ENTRY = 127
# Added to a divisor, so that a row of zeros can be scaled.
TINY = 1e-8

_OPSETS = {"": 17, "com.microsoft": 1}
_IR_VERSION = 8


class GraphWriter:
    """Collects nodes and constants. A value of the graph is passed around as its name."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Add a node, and return its output. onnxruntime's own operators start `com.microsoft.`."""
        domain, _, operator = operator.rpartition(".")
        output = f"{operator}_{len(self.nodes)}"
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(
            helper.make_node(operator, names, [output], domain=domain or None, **attributes)
        )
        return output

    def constant(self, values: np.ndarray | np.generic, name: str | None = None) -> str:
        """Add a constant, and return its name."""
        name = name or f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def finish(
        self,
        name: str,
        inputs: Sequence[Any],
        logits: str,
        shape: Sequence[Any],
        metadata: Mapping[str, str] | None = None,
    ) -> bytes:
        """Return the ONNX file, whose one output is called `logits`."""
        self.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
        output = helper.make_tensor_value_info("logits", TensorProto.FLOAT, shape)
        graph = helper.make_graph(self.nodes, name, inputs, [output], self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        helper.set_model_props(model, dict(metadata or {}))
        return bytes(model.SerializeToString())


def as_array(parameter: Any) -> np.ndarray:
    """Return a torch parameter's values."""
    values: np.ndarray = parameter.detach().cpu().numpy()
    return values


def round_to_int8(values: np.ndarray, largest: int, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """Return whole numbers up to `largest`, and the scales along `axis` that restore them."""
    scales = np.maximum(np.abs(values).max(axis=axis, keepdims=True), TINY) / largest
    return np.round(values / scales).astype(np.int8), scales.astype(np.float32)
