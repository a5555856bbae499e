"""safetensors files, streamed.

The library maps a whole file, needs torch for bfloat16 and orders tensors as it likes. The format
is a length, a JSON header and the raw bytes, so it is read and written here chunk by chunk.
"""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from flisak_anon.bundle.hashing import FileEntry
from flisak_anon.bundle.weights.tensor import CHUNK_BYTES, DTYPES, Tensor, Tensors
from flisak_anon.errors import BadInputError

LARGEST_HEADER_BYTES = 16 * 2**20
_MOST_DIMENSIONS = 16
_LENGTH_BYTES = 8
_METADATA = "__metadata__"


class SafetensorsFile(NamedTuple):
    """A file's tensors, in its header's order, and the header's metadata."""

    tensors: Tensors
    metadata: dict[str, Any]


def read_safetensors(path: Path) -> SafetensorsFile:
    """Read a file's header, and check that the tensors fill the rest of the file exactly."""
    header, data_start = _read_header(path)
    metadata = header.pop(_METADATA, None)
    tensors, extents = {}, []
    for name, entry in header.items():
        dtype, shape, start, end = _read_entry(path, name, entry)
        tensors[name] = Tensor(
            dtype, shape, partial(_chunks, path, data_start + start, end - start)
        )
        if tensors[name].size != end - start:
            raise _damaged(path, f"the shape of {name} does not fit its bytes")
        extents.append((start, end))

    position = 0
    for start, end in sorted(extents):
        if start != position:
            raise _damaged(path, "its tensors overlap or leave a gap")
        position = end
    expected, found = data_start + position, path.stat().st_size
    if found != expected:
        fault = "it is truncated" if found < expected else "something follows its tensors"
        raise _damaged(path, f"{fault} ({found:,} bytes, where its header needs {expected:,})")
    return SafetensorsFile(tensors, metadata if isinstance(metadata, dict) else {})


def has_torch_format(path: Path) -> bool:
    """Tell whether a file's header has `"format": "pt"`, which a plain `save_file` leaves out."""
    return read_safetensors(path).metadata.get("format") == "pt"


def write_safetensors(path: Path, tensors: Tensors) -> FileEntry:
    """Write tensors with the header in their order, and return the hash of what was written."""
    # Wider elements go first, which keeps every tensor aligned for the readers that map the file.
    stored = sorted(tensors, key=lambda name: -DTYPES[tensors[name].dtype].size)
    extents, position = {}, 0
    for name in stored:
        extents[name] = (position, position := position + tensors[name].size)
    header = {_METADATA: {"format": "pt"}} | {
        name: {"dtype": tensor.dtype, "shape": tensor.shape, "data_offsets": extents[name]}
        for name, tensor in tensors.items()
    }
    encoded = json.dumps(header, separators=(",", ":")).encode()
    encoded += b" " * (-len(encoded) % _LENGTH_BYTES)
    opening = len(encoded).to_bytes(_LENGTH_BYTES, "little") + encoded

    digest = hashlib.sha256(opening)
    with path.open("wb") as stream:
        stream.write(opening)
        for name in stored:
            for chunk in tensors[name].pieces():
                digest.update(chunk)
                stream.write(chunk)
    return FileEntry(sha256=digest.hexdigest(), size=len(opening) + position)


def _read_header(path: Path) -> tuple[dict[str, Any], int]:
    with path.open("rb") as stream:
        length = int.from_bytes(stream.read(_LENGTH_BYTES), "little")
        if stream.peek(1)[:1] != b"{":
            raise _damaged(path, "it does not begin with a header")
        if length > LARGEST_HEADER_BYTES:
            raise _damaged(path, f"its header claims more than {LARGEST_HEADER_BYTES >> 20} MiB")
        encoded = stream.read(length)
    try:
        return json.loads(encoded.decode()), _LENGTH_BYTES + length
    except (ValueError, RecursionError):
        raise _damaged(path, "its header is truncated or is not JSON") from None


def _read_entry(path: Path, name: str, entry: Any) -> tuple[str, tuple[int, ...], int, int]:
    match entry:
        case {"dtype": str(dtype), "shape": list(shape), "data_offsets": [start, end]}:
            are_counts = all(type(n) is int and n >= 0 for n in (*shape, start, end))
            if are_counts and len(shape) <= _MOST_DIMENSIONS:
                if dtype not in DTYPES:
                    raise _damaged(path, f"{name} has the unsupported type {dtype}")
                return dtype, tuple(shape), start, end
    raise _damaged(path, f"its header does not describe {name}")


def _chunks(path: Path, start: int, size: int) -> Iterator[bytes]:
    with path.open("rb") as stream:
        stream.seek(start)
        for done in range(0, size, CHUNK_BYTES):
            wanted = min(CHUNK_BYTES, size - done)
            chunk = stream.read(wanted)
            if len(chunk) < wanted:
                raise _damaged(path, "it shrank while it was being read")
            yield chunk


def _damaged(path: Path, reason: str) -> BadInputError:
    return BadInputError(
        f"{path} is not a usable safetensors file: {reason}.", "Copy, download or save it again."
    )
