"""File contents, each stored once under its sha256."""

import hashlib
import re
from collections.abc import AsyncIterable
from pathlib import Path

from flisak_anon.atomic import atomic_file, write_atomically
from flisak_anon.hub.local.history import HttpError

# 64 hexadecimal digits: e3b0c442…7852b855.
_SHA256 = re.compile(r"[0-9a-f]{64}")


class Objects:
    """A folder of contents. Names come from hashes alone, so no request can choose a path."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, sha256: str) -> Path:
        """Return where the content with this hash is, or would be."""
        if not _SHA256.fullmatch(sha256):
            raise HttpError(400, "An object id is a sha256 in lower-case hex.")
        return self._folder / sha256

    def is_intact(self, sha256: str) -> bool:
        """Tell whether the content is stored and undamaged; a damaged one is asked for again."""
        path = self.path(sha256)
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == sha256

    def size(self, sha256: str) -> int:
        """Return the size of a content that a client says it has uploaded."""
        path = self.path(sha256)
        if not path.is_file():
            raise HttpError(400, f"The object {sha256} was never uploaded.")
        return path.stat().st_size

    def add(self, content: bytes) -> str:
        """Store a small content and return its hash."""
        sha256 = hashlib.sha256(content).hexdigest()
        write_atomically(self.path(sha256), content)
        return sha256

    async def receive(self, sha256: str, chunks: AsyncIterable[bytes]) -> None:
        """Store an upload, unless it is not what its hash promised."""
        digest = hashlib.sha256()
        with atomic_file(self.path(sha256)) as stream:
            async for chunk in chunks:
                digest.update(chunk)
                stream.write(chunk)
            if digest.hexdigest() != sha256:
                raise HttpError(400, f"The upload does not have the sha256 {sha256}.")
