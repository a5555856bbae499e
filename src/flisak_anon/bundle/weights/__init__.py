"""Weight files of either format, read one chunk at a time. Only a pickle needs torch."""

from flisak_anon.bundle.weights.reading import (
    digest_of,
    read_weight_file,
    read_weights,
    tensor_digest,
    weight_files,
)
from flisak_anon.bundle.weights.tensor import Tensor, Tensors, is_constant_buffer

__all__ = [
    "Tensor",
    "Tensors",
    "digest_of",
    "is_constant_buffer",
    "read_weight_file",
    "read_weights",
    "tensor_digest",
    "weight_files",
]
