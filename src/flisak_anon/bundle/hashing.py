"""The sha256 and size by which a manifest knows a file."""

import hashlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import Field

from flisak_anon.bundle.recipe.data import Sha256
from flisak_anon.stored import Strict


class FileEntry(Strict):
    """A file's bytes, in short."""

    sha256: Sha256
    size: int = Field(ge=0)


def file_sha256(path: Path) -> str:
    """Return the sha256 of a file, which is read in pieces."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def describe_file(path: Path) -> FileEntry:
    """Return a file's hash and size."""
    return FileEntry(sha256=file_sha256(path), size=path.stat().st_size)


def describe_files(folder: Path, names: Iterable[str]) -> dict[str, FileEntry]:
    """Return the entry of each named file, sorted by name. Files are hashed side by side."""
    ordered = sorted(names)
    with ThreadPoolExecutor(4) as pool:
        entries = pool.map(describe_file, (folder / name for name in ordered))
        return dict(zip(ordered, entries, strict=True))
