"""The folder that a local hub keeps its repositories in."""

import fcntl
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from flisak_anon.hub.local.history import History, HttpError, StoredFile
from flisak_anon.hub.local.objects import Objects

LFS_SUFFIXES = (".bin", ".onnx", ".png", ".pt", ".safetensors")
# owner/name: local/rehearsal.
_REPOSITORY = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}/[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}")


class Store:
    """Repositories and their contents. Several processes may serve one folder at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.objects = Objects(folder / "objects")

    def repositories(self) -> list[str]:
        """Return each repository's `owner/name`."""
        files = (self.folder / "repositories").glob("*/*.json")
        names = (f"{file.parent.name}/{file.stem}" for file in files)
        return sorted(name for name in names if not self.read(name).renamed_to)

    def create(self, repository: str, *, private: bool = False) -> bool:
        """Create a repository that holds `.gitattributes`, as on the Hub; False if it exists."""
        path = self._path(repository)
        rules = "".join(f"*{end} filter=lfs diff=lfs merge=lfs -text\n" for end in LFS_SUFFIXES)
        with self._lock():
            if path.exists():
                return False
            self.objects.add(rules.encode())
            files = {".gitattributes": StoredFile.small(rules.encode())}
            History(private=private).with_commit("initial commit", repository, files).write(path)
        return True

    def read(self, repository: str) -> History:
        """Return a repository's commits and tags."""
        path = self._path(repository)
        if not path.is_file():
            raise HttpError(404, f"There is no repository {repository}.", "RepoNotFound")
        return History.read(path)

    def update(self, repository: str, change: Callable[[History], History]) -> History:
        """Apply a change whole or not at all, with no other writer in between."""
        with self._lock():
            history = change(self.read(repository))
            history.write(self._path(repository))
        return history

    def rename(self, old: str, new: str) -> None:
        """Give a repository another name, and leave a pointer to it under the old one."""
        with self._lock():
            history = self.read(old)
            if self._path(new).exists():
                raise HttpError(409, f"{new} exists already.")
            history.write(self._path(new))
            History(renamed_to=new).write(self._path(old))

    def require_writable(self) -> None:
        """Raise the `OSError` that a write would meet, such as that of a read-only folder."""
        with self._lock():
            TemporaryFile(dir=self.folder).close()

    def _path(self, repository: str) -> Path:
        if not _REPOSITORY.fullmatch(repository):
            raise HttpError(400, "A repository is named owner/name, in letters, digits and ._-")
        return self.folder / "repositories" / f"{repository}.json"

    @contextmanager
    def _lock(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
