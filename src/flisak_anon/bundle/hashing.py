"""The hashes that identify a file, and a model's weights whatever files they are stored in."""

import hashlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from pydantic import Field

from flisak_anon.bundle.layout import ONNX_FILES
from flisak_anon.bundle.recipe.data import Sha256
from flisak_anon.stored import Strict


class FileEntry(Strict):
    """A file's hash and size."""

    sha256: Sha256
    size: int = Field(ge=0)


def file_sha256(path: Path) -> str:
    """Return the sha256 of a file, which is read in chunks."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def describe_file(path: Path) -> FileEntry:
    """Return a file's hash and size."""
    return FileEntry(sha256=file_sha256(path), size=path.stat().st_size)


def describe_files(folder: Path, names: Iterable[str]) -> dict[str, FileEntry]:
    """Return the entry of each named file, sorted by name. Files are hashed in parallel."""
    ordered = sorted(names)
    with ThreadPoolExecutor(4) as pool:
        entries = pool.map(describe_file, (folder / name for name in ordered))
        return dict(zip(ordered, entries, strict=True))


class WeightsIdentity(Strict):
    """The hash that ties an evaluation or a record to its weights.

    `bin_sha256` hashes `pytorch_model.bin`. It is for results that an owner reported with no other.
    """

    by: Literal["tensor_digest", "onnx_sha256", "bin_sha256"]
    sha256: Sha256

    def __str__(self) -> str:
        return f"{self.by.replace('_', ' ')} {self.sha256}"


def identify(folder: Path) -> WeightsIdentity:
    """Return the tensor digest of a model folder, or the ONNX file's hash if that is all it has."""
    # Imported here, because `weights` imports this module.
    from flisak_anon.bundle.weights import tensor_digest, weight_files

    if not weight_files(folder):
        for name in ONNX_FILES:
            if (folder / name).is_file():
                return WeightsIdentity(by="onnx_sha256", sha256=file_sha256(folder / name))
    return WeightsIdentity(by="tensor_digest", sha256=tensor_digest(folder))
