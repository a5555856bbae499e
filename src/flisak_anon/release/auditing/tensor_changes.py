"""How far each tensor has moved between two models, read a chunk at a time."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from flisak_anon.bundle import layout
from flisak_anon.bundle.onnx_graph import read_graph, stored_tensors
from flisak_anon.bundle.weights import Tensor, Tensors, read_weights, weight_files
from flisak_anon.bundle.weights.tensor import CHUNK_BYTES, DTYPES


def tensor_changes(before: Path, after: Path) -> Iterator[tuple[str, str]]:
    """Yield the name of each tensor that differs, and how."""
    old, new = _tensors(before), _tensors(after)
    for name in dict.fromkeys((*new, *old)):
        if name not in old or name not in new:
            yield name, f"added, {new[name]}" if name in new else f"removed, {old[name]}"
        elif (old[name].dtype, old[name].shape) != (new[name].dtype, new[name].shape):
            yield name, f"{old[name]} became {new[name]}"
        elif not old[name].equals(new[name]):
            yield name, _distance(old[name], new[name])


def _distance(old: Tensor, new: Tensor) -> str:
    changed, largest, moved, size = 0, 0.0, 0.0, 0.0
    with np.errstate(all="ignore"):
        for was, now in zip(_values(old), _values(new), strict=True):
            step = np.abs(now - was)
            changed += int(np.count_nonzero(step))
            largest = float(np.maximum(largest, step.max()))
            moved, size = moved + float(step @ step), size + float(was @ was)
    share = f", {math.sqrt(moved / size):.3g} of its norm" if size else ""
    return f"{changed:,} of {math.prod(old.shape):,} values, by at most {largest:.3g}{share}"


def _values(tensor: Tensor) -> Iterator[NDArray[np.float64]]:
    for chunk in tensor.pieces():
        if tensor.dtype == "BF16":
            # numpy has no bfloat16, which is the upper half of a float32.
            upper_half = np.frombuffer(chunk, "<u2").astype(np.uint32) << np.uint32(16)
            yield upper_half.view(np.float32).astype(np.float64)
        else:
            yield np.frombuffer(chunk, DTYPES[tensor.dtype].torch_name).astype(np.float64)


def _tensors(folder: Path) -> Tensors:
    if weight_files(folder):
        return read_weights(folder)
    from onnx.numpy_helper import to_array

    dtypes = {dtype.torch_name: name for name, dtype in DTYPES.items()}
    file = next(folder / name for name in layout.ONNX_FILES if (folder / name).is_file())
    arrays = {name: to_array(stored) for name, stored in stored_tensors(read_graph(file))}
    return {
        name: Tensor(dtypes[array.dtype.name], array.shape, partial(_chunks, array.tobytes()))
        for name, array in arrays.items()
        if array.dtype.name in dtypes
    }


def _chunks(content: bytes) -> Iterator[bytes]:
    return (content[start : start + CHUNK_BYTES] for start in range(0, len(content), CHUNK_BYTES))
