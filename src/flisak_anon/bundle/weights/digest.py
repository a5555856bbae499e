"""The tensor digest: one hash for a set of weights, whatever files they are stored in."""

import hashlib
import json
from pathlib import Path

from flisak_anon.bundle.weights.reading import read_weights
from flisak_anon.bundle.weights.tensor import Tensors, is_constant_buffer


def digest_of(tensors: Tensors) -> str:
    """Hash each tensor's `["name","dtype",[shape]]`, a line feed and its bytes, sorted by name."""
    digest = hashlib.sha256()
    for name, tensor in sorted(tensors.items()):
        if is_constant_buffer(name):
            continue
        header = json.dumps([name, tensor.dtype, tensor.shape], separators=(",", ":"))
        digest.update(header.encode() + b"\n")
        for piece in tensor.pieces():
            digest.update(piece)
    return digest.hexdigest()


def tensor_digest(folder: Path) -> str:
    """Return the digest of the weights that `from_pretrained` would load from a folder."""
    return digest_of(read_weights(folder))
