"""Reading a repository on a hub. Nothing here uses a cache, so each answer is the hub's own."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from huggingface_hub import HfApi, RepoFile, hf_hub_url
from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    hf_raise_for_status,
    http_stream_backoff,
)

from flisak_anon.errors import CheckFailedError
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.hubs import Hub

BRANCH = "main"
# A full commit id: 0fcce46a197decff51f11a327a6509b9a5e4c95f.
COMMIT_ID = re.compile(r"[0-9a-f]{40}")


class ChangedDownloadError(CheckFailedError):
    """A hub served other bytes than its tree lists."""

    @classmethod
    def of(cls, file: str) -> Self:
        """Return the error for a file, which is described by its name and its revision."""
        return cls(
            f"{file} does not have the hash that the Hub lists for it.",
            "Try again; if it stays so, the stored file is damaged: tell its owner.",
        )


@dataclass(frozen=True, slots=True)
class RemoteFile:
    """A file in a hub's tree. A large one has a `sha256` there, and a small one only git's id."""

    size: int
    blob_id: str
    sha256: str | None

    def matches(self, path: Path) -> bool:
        """Tell whether a local file has this file's bytes."""
        if path.stat().st_size != self.size:
            return False
        with path.open("rb") as stream:
            return self._has_hash_of(iter(partial(stream.read, 2**20), b""))

    def matches_bytes(self, content: bytes) -> bool:
        """Tell whether these are this file's bytes."""
        return len(content) == self.size and self._has_hash_of([content])

    def _has_hash_of(self, chunks: Iterable[bytes]) -> bool:
        digest = hashlib.sha256()
        if self.sha256 is None:
            digest = hashlib.sha1(b"blob %d\0" % self.size, usedforsecurity=False)
        for chunk in chunks:
            digest.update(chunk)
        return digest.hexdigest() == (self.sha256 or self.blob_id)


@dataclass(frozen=True, slots=True)
class RepositoryInfo:
    """What a hub says of a revision. `name` is the new one if the repository was renamed."""

    name: str
    commit: str
    private: bool


@dataclass(frozen=True, slots=True)
class Revision:
    """A commit and its tree."""

    commit: str
    files: dict[str, RemoteFile]


@dataclass(frozen=True, slots=True)
class Repository:
    """`owner/name` on a hub."""

    hub: Hub
    name: str

    def __str__(self) -> str:
        return f"{self.name} on {self.hub}"

    @property
    def token(self) -> str | Literal[False]:
        """The token for this repository, or False for none."""
        return self.hub.token_for(self.name)

    @property
    def api(self) -> HfApi:
        """The client, with a token that is valid now. Only this package may use it."""
        return HfApi(self.hub.endpoint, token=self.token)

    def info(self, revision: str = BRANCH) -> RepositoryInfo:
        """Look up a branch, a tag or a commit."""
        with self.hub.call(f"look up {self.name}@{revision}"):
            found = self.api.model_info(self.name, revision=revision)
        if not COMMIT_ID.fullmatch(found.sha or ""):
            raise HubError(
                f"The Hub gave no commit id for {self.name}@{revision}.", "Check HF_ENDPOINT."
            )
        return RepositoryInfo(found.id, str(found.sha), bool(found.private))

    def find(self, revision: str = BRANCH) -> RepositoryInfo | None:
        """Look up a revision, or return None if the hub says that it does not exist."""
        try:
            return self.info(revision)
        except HubError as error:
            said_so = isinstance(error.__cause__, RepositoryNotFoundError | RevisionNotFoundError)
            # Without a token, the Hub answers 401 for a repository that does not exist.
            if (error.status == 404 and said_so) or (error.status == 401 and not self.token):
                return None
            raise

    def resolve(self, revision: str) -> str:
        """Return the commit that a branch or a tag names now."""
        return revision if COMMIT_ID.fullmatch(revision) else self.info(revision).commit

    def revision(self, revision: str) -> Revision:
        """Return the commit that a revision names, with its tree."""
        commit = self.resolve(revision)
        with self.hub.call(f"list the files of {self.name}@{commit}"):
            entries = self.api.list_repo_tree(self.name, revision=commit, recursive=True)
            files = {
                file.path: RemoteFile(
                    file.size, file.blob_id, file.lfs.sha256 if file.lfs else None
                )
                for file in entries
                if isinstance(file, RepoFile)
            }
        return Revision(commit, files)

    def head(self) -> Revision | None:
        """Return the newest commit of `main`, or None if there is no such repository."""
        info = self.find()
        return self.revision(info.commit) if info else None

    def history(self, newest: str) -> dict[str, str]:
        """Return the title of a commit and of each ancestor, by id, newest first."""
        with self.hub.call(f"list the commits of {self.name}"):
            commits = self.api.list_repo_commits(self.name, revision=newest)
        return {commit.commit_id: commit.title for commit in commits}

    def tags(self) -> list[str]:
        """Return the name of every tag."""
        with self.hub.call(f"list the tags of {self.name}"):
            return [tag.name for tag in self.api.list_repo_refs(self.name).tags]

    def open_pull_requests(self) -> dict[int, str]:
        """Return the title of each open pull request, by number."""
        only: dict[str, Any] = {"discussion_type": "pull_request", "discussion_status": "open"}
        with self.hub.call(f"list the pull requests of {self.name}"):
            return {one.num: one.title for one in self.api.get_repo_discussions(self.name, **only)}

    def read(self, revision: Revision, name: str, largest_bytes: int) -> bytes:
        """Return a small file's bytes, checked against the tree."""
        listed, file = revision.files[name], f"{name} in {self.name}@{revision.commit}"
        if listed.size > largest_bytes:
            raise CheckFailedError(
                f"{file} is larger than {largest_bytes:,} bytes.",
                "No release has such a file: check that it is the right repository.",
            )
        content = b"".join(self.stream(revision, name))
        if not listed.matches_bytes(content):
            raise ChangedDownloadError.of(file)
        return content

    def served_sha256(
        self, revision: Revision, name: str, advance: Callable[[float], None] = lambda _: None
    ) -> str:
        """Hash the bytes that the hub serves for a file, without keeping them."""
        digest = hashlib.sha256()
        for chunk in self.stream(revision, name):
            digest.update(chunk)
            advance(len(chunk))
        return digest.hexdigest()

    def stream(self, revision: Revision, name: str) -> Iterator[bytes]:
        """Yield a file's bytes as they arrive. Stop if a server sends more than it listed."""
        url = hf_hub_url(self.name, name, revision=revision.commit, endpoint=self.hub.endpoint)
        left = revision.files[name].size
        with (
            self.hub.call(f"download {name} from {self.name}@{revision.commit}"),
            http_stream_backoff("GET", url, headers=build_hf_headers(token=self.token)) as reply,
        ):
            hf_raise_for_status(reply)
            for chunk in reply.iter_bytes(2**20):
                yield chunk
                left -= len(chunk)
                if left < 0:
                    return
