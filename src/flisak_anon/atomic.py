"""Files and folders that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def _beside(path: Path, role: str) -> Path:
    # The same folder means the same file system, where a rename is atomic.
    return path.with_name(f".{secrets.token_hex(6)}.{role}")


@contextmanager
def atomic_file(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a stream that replaces `path` on success. Only its owner can read a private file."""
    if path.exists() and not path.is_file():
        # Renaming over /dev/stdout or a pipe would replace it rather than write to it.
        with path.open("wb") as stream:
            yield stream
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _beside(path, "partial")
    mode = 0o600 if private else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str, *, private: bool = False) -> None:
    """Replace `path` with `content`; text is written as UTF-8 with its line ends as they are."""
    with atomic_file(path, private=private) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `path` on success, deleting whatever was there."""
    path = path.resolve()
    partial, replaced = _beside(path, "partial"), _beside(path, "replaced")
    partial.mkdir(parents=True)
    try:
        yield partial
        if path.exists():
            path.rename(replaced)
        partial.rename(path)
    finally:
        if replaced.exists() and not path.exists():
            replaced.rename(path)
        shutil.rmtree(partial, ignore_errors=True)
        shutil.rmtree(replaced, ignore_errors=True)
