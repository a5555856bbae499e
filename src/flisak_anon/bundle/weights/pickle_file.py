"""`pytorch_model.bin`: torch's own format, of which nothing but tensors is ever loaded."""

import errno
import os
import shutil
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

from flisak_anon.bundle.weights.tensor import CHUNK_BYTES, DTYPES, Tensor, Tensors
from flisak_anon.errors import BadInputError

_DTYPE_NAMES = {f"torch.{dtype.torch_name}": name for name, dtype in DTYPES.items()}


def read_pickled(path: Path) -> Tensors:
    """Return a file's tensors in order. They are memory-mapped until the last is dropped."""
    import torch

    state = _load(path)
    if not isinstance(state, dict) or not all(
        isinstance(name, str) and isinstance(value, torch.Tensor) for name, value in state.items()
    ):
        raise _unusable(path, "it is not a plain mapping from names to tensors")
    tensors = {}
    for name, value in state.items():
        if str(value.dtype) not in _DTYPE_NAMES or value.layout != torch.strided or value.is_meta:
            raise _unusable(path, f"{name} is not a dense tensor of a supported type")
        tensor = Tensor(_DTYPE_NAMES[str(value.dtype)], tuple(value.shape), partial(_chunks, value))
        # With a stride of zero, a few stored bytes can claim any size.
        if tensor.size > path.stat().st_size:
            raise _unusable(path, f"{name} claims more bytes than the file has")
        tensors[name] = tensor
    return tensors


def write_pickled(path: Path, tensors: Tensors) -> None:
    """Save a plain dict in which no tensor is a view, so equal tensors give equal bytes."""
    import torch

    state = {name: _to_torch(tensor) for name, tensor in tensors.items()}
    try:
        # torch names the archive's inner folder after the file only if the whole path is ASCII.
        # A bare file name therefore gives the same bytes in any folder.
        with chdir(path.parent):
            torch.save(state, path.name)
    except RuntimeError as error:
        # torch reports a failed write without its cause.
        full = shutil.disk_usage(path.parent).free < CHUNK_BYTES
        number = errno.ENOSPC if full else errno.EIO
        raise OSError(number, os.strerror(number), str(path)) from error


def _load(path: Path) -> Any:
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            # Files from before torch 1.6 are not archives, and cannot be mapped.
            mapped = zipfile.is_zipfile(path)
            return torch.load(path, map_location="cpu", weights_only=True, mmap=mapped)
    except Exception as error:  # A damaged pickle can raise any exception at all.
        # torch's own message advises turning `weights_only` off, so it is not passed on.
        reason = (
            "it holds objects other than tensors, and loading them would run code"
            if "GLOBAL" in str(error)
            else "it is truncated, or was not written by `torch.save`"
        )
        raise _unusable(path, reason) from error


def _chunks(value: Any) -> Iterator[memoryview]:
    import torch

    if value.numel():
        flat = value.detach().contiguous().view(-1)
        content = memoryview(flat.as_strided(flat.shape, (1,)).view(torch.uint8).numpy())
        for start in range(0, len(content), CHUNK_BYTES):
            yield content[start : start + CHUNK_BYTES]


def _to_torch(tensor: Tensor) -> Any:
    import torch

    value = torch.empty(tensor.shape, dtype=getattr(torch, DTYPES[tensor.dtype].torch_name))
    for target, chunk in zip(_chunks(value), tensor.pieces(), strict=True):
        target[:] = chunk
    return value


def _unusable(path: Path, reason: str) -> BadInputError:
    return BadInputError(
        f"{path} is not a usable weight file: {reason}.",
        "Copy or download it again, or save the model with `save_pretrained`.",
    )
