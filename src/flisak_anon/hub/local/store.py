"""The folder that a local hub keeps its repositories in."""

import fcntl
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from flisak_anon.hub.local.history import History, StoredFile
from flisak_anon.hub.local.objects import Objects
from flisak_anon.hub.local.refusal import RefusalError

LFS_SUFFIXES = (".bin", ".onnx", ".png", ".pt", ".safetensors")
_REPOSITORY = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}/[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}")


class Store:
    """Repositories and their contents. Several processes may serve one folder at once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.objects = Objects(folder / "objects")

    def repositories(self) -> list[str]:
        """Return each repository's `owner/name`."""
        files = (self._folder / "repositories").glob("*/*.json")
        return sorted(f"{file.parent.name}/{file.stem}" for file in files)

    def create(self, repository: str) -> bool:
        """Create a repository that holds `.gitattributes`, as on the Hub; False if it exists."""
        path = self._path(repository)
        rules = "".join(f"*{end} filter=lfs diff=lfs merge=lfs -text\n" for end in LFS_SUFFIXES)
        with self._lock():
            if path.exists():
                return False
            self.objects.add(rules.encode())
            files = {".gitattributes": StoredFile.small(rules.encode())}
            History().with_commit("initial commit", repository, files).write(path)
        return True

    def read(self, repository: str) -> History:
        """Return a repository's commits and tags."""
        path = self._path(repository)
        if not path.is_file():
            raise RefusalError(404, f"There is no repository {repository}.", "RepoNotFound")
        return History.read(path)

    def update(self, repository: str, change: Callable[[History], History]) -> History:
        """Apply a change whole or not at all, with no other writer in between."""
        with self._lock():
            history = change(self.read(repository))
            history.write(self._path(repository))
        return history

    def _path(self, repository: str) -> Path:
        if not _REPOSITORY.fullmatch(repository):
            raise RefusalError(400, "A repository is named owner/name, in letters, digits and ._-")
        return self._folder / "repositories" / f"{repository}.json"

    @contextmanager
    def _lock(self) -> Iterator[None]:
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / "lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
