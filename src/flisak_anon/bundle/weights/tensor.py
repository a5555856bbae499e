"""A stored tensor as bytes, whichever format holds it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

# Small enough to stay in the processor's cache between being read and being hashed or compared.
CHUNK_BYTES = 2**20


class Dtype(NamedTuple):
    """An element type. A float whose `exponent` bits are all set is infinite or not a number."""

    torch_name: str
    size: int
    exponent: int = 0


# The keys are the names that safetensors uses.
DTYPES = {
    "F64": Dtype("float64", 8, 0x7FF << 52),
    "F32": Dtype("float32", 4, 0xFF << 23),
    "F16": Dtype("float16", 2, 0x1F << 10),
    "BF16": Dtype("bfloat16", 2, 0xFF << 7),
    "I64": Dtype("int64", 8),
    "I32": Dtype("int32", 4),
    "I16": Dtype("int16", 2),
    "I8": Dtype("int8", 1),
    "U8": Dtype("uint8", 1),
    "BOOL": Dtype("bool", 1),
}


@dataclass(frozen=True, slots=True)
class Tensor:
    """A tensor whose bytes stay on disk. `pieces` yields them, `CHUNK_BYTES` at a time."""

    dtype: str
    shape: tuple[int, ...]
    pieces: Callable[[], Iterator[bytes | memoryview]]

    @property
    def size(self) -> int:
        """The number of bytes."""
        return math.prod(self.shape) * DTYPES[self.dtype].size

    def __str__(self) -> str:
        return f"{DTYPES[self.dtype].torch_name} {list(self.shape)}"

    def equals(self, other: "Tensor") -> bool:
        """Tell whether the dtype, the shape and every bit are the same."""
        return (self.dtype, self.shape) == (other.dtype, other.shape) and all(
            bytes(ours) == bytes(theirs)
            for ours, theirs in zip(self.pieces(), other.pieces(), strict=True)
        )

    def is_finite(self) -> bool:
        """Tell whether no element is NaN or infinite. Bits are read, as numpy has no bfloat16."""
        import numpy as np

        _, size, exponent = DTYPES[self.dtype]
        return not exponent or all(
            (np.frombuffer(chunk, f"<u{size}") & exponent).max() < exponent
            for chunk in self.pieces()
        )


Tensors = dict[str, Tensor]


def is_constant_buffer(name: str) -> bool:
    """Tell whether transformers makes this tensor from the configuration, and so may drop it."""
    return name.rpartition(".")[2] in ("position_ids", "token_type_ids")
