"""An ONNX model: it is what torch computed, on every processor."""

from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.kinds import Graph
from flisak_anon.bundle.model_files import read_labels, some_of
from flisak_anon.bundle.onnx_graph import all_nodes, read_graph, stored_tensors
from flisak_anon.bundle.parity import INT8_TOLERANCE, Parity, measure_agreement
from flisak_anon.errors import CheckFailedError
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import CannotCheckError, fail_on, fail_on_library_error

_COMPRESS_AGAIN = "Run `flisak-anon compress` again, and assemble its checkpoint."
# A processor without the VNNI instructions sums two products of a byte and a weight in 16 bits,
# and 2 × 255 × 64 just fits.
_LARGEST_SAFE_WEIGHT = 64
# These only look rows up or rescale them, so nothing that they read is multiplied as integers.
_LOOKUPS = ("Gather", "QEmbedLayerNormalization")


def check_graph(context: Context) -> str:
    """The file is self-contained, takes its kind's inputs, gives logits, and has finite weights."""
    import numpy as np

    graph = _graph(context)
    inputs, outputs = {node.name for node in graph.input}, {node.name for node in graph.output}
    faults = [f"it takes no {name}" for name in _expected(context).inputs if name not in inputs]
    faults += [] if "logits" in outputs else ["it gives no logits"]
    # A single infinite value is allowed: an attention mask is often filled with minus infinity.
    broken = [
        name
        for name, tensor in stored_tensors(graph)
        if (values := _values(tensor)).dtype.kind == "f"
        and (np.isnan(values).any() or (values.size > 1 and np.isinf(values).any()))
    ]
    faults += [f"it has NaN or infinite values in {some_of(broken)}"] if broken else []
    fail_on(faults, _COMPRESS_AGAIN)
    return f"{context.onnx_files[0]} is self-contained and finite, with {len(graph.node)} nodes."


def check_agreement(context: Context) -> str:
    """onnxruntime gives torch's stored results, on several lengths and batch sizes."""
    if context.recipe is None and layout.PARITY not in context.local_files:
        raise CannotCheckError(f"There is no {layout.PARITY} with torch's logits.")
    parity = Parity.read(context.path(layout.PARITY))
    sizes = sorted({len(probe.input_ids) for probe in parity.probes})
    lengths = sorted({len(row) for probe in parity.probes for row in probe.input_ids})
    widths = {len(row) for probe in parity.probes for row in probe.logits}
    faults = [] if min(len(sizes), len(lengths)) > 1 else ["tries only one length or batch size"]
    context.path(layout.CONFIG)
    if widths != {len(read_labels(context.folder))}:
        faults.append(f"has logits for other labels than those of {layout.CONFIG}")
    fail_on([f"{layout.PARITY} {fault}" for fault in faults], _COMPRESS_AGAIN)

    _graph(context)
    with fail_on_library_error("Running the model", _COMPRESS_AGAIN):
        moved = measure_agreement(context.path(context.onnx_files[0]), parity).moved_probability
    finding = (
        f"At worst {moved:.2%} of a token's probability moves from torch's, "
        f"where {INT8_TOLERANCE:.0%} may; lengths {lengths}, batch sizes {sizes}."
    )
    if not moved <= INT8_TOLERANCE:
        raise CheckFailedError(finding, _COMPRESS_AGAIN)
    return finding


def check_int8_range(context: Context) -> str | None:
    """Multiplied int8 weights keep to seven bits, so processors without VNNI do not overflow."""
    if layout.QUANTISED_ONNX not in context.all_files:
        return None
    graph = _graph(context)
    multiplied = {name for n in all_nodes(graph) if n.op_type not in _LOOKUPS for name in n.input}
    matrices = {
        name: tensor
        for name, tensor in stored_tensors(graph)
        if name in multiplied and len(tensor.dims) > 1
    }
    if not any(tensor.data_type in (tensor.INT8, tensor.UINT8) for tensor in matrices.values()):
        raise CheckFailedError(f"{layout.QUANTISED_ONNX} is not quantised.", _COMPRESS_AGAIN)
    signed = {name: _values(t) for name, t in matrices.items() if t.data_type == t.INT8}
    wide = [
        name
        for name, values in signed.items()
        if max(int(values.max(initial=0)), -int(values.min(initial=0))) > _LARGEST_SAFE_WEIGHT
    ]
    if wide:
        raise CheckFailedError(
            f"{some_of(wide)}: weights beyond ±{_LARGEST_SAFE_WEIGHT} give wrong results on "
            "processors without VNNI.",
            "Quantise with `reduce_range=True`.",
        )
    return f"All {len(signed)} int8 matrices stay within ±{_LARGEST_SAFE_WEIGHT}."


def check_record(context: Context) -> str | None:
    """The compression record is of this very file, which it names by its sha256."""
    if layout.COMPRESSION_RECORD not in context.local_files:
        return None
    students = CompressionRecord.read(context.path(layout.COMPRESSION_RECORD)).students
    sha256 = context.file_entry(layout.QUANTISED_ONNX).sha256
    if [student.onnx_sha256 for student in students[:1]] != [sha256]:
        raise CheckFailedError(
            f"{layout.QUANTISED_ONNX} is not the file that {layout.COMPRESSION_RECORD} records.",
            _COMPRESS_AGAIN,
        )
    return f"{layout.COMPRESSION_RECORD} names this file, {sha256}."


def _expected(context: Context) -> Graph:
    assert context.kind.graph is not None
    return context.kind.graph


def _graph(context: Context) -> Any:
    name = context.onnx_files[0] if context.onnx_files else _expected(context).file
    return context.in_background(read_graph, context.path(name)).result()


def _values(tensor: Any) -> Any:
    from onnx import numpy_helper

    with fail_on_library_error(f"Reading the tensor {tensor.name}", _COMPRESS_AGAIN):
        return numpy_helper.to_array(tensor)


CHECKS = {
    "graph": check_graph,
    "agreement": check_agreement,
    "int8 range": check_int8_range,
    "record": check_record,
}
