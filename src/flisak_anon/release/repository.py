"""Reading a repository on a hub. Nothing here uses a cache, so each answer is the hub's own."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import HfApi, hf_hub_url
from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    hf_raise_for_status,
    http_stream_backoff,
)

from flisak_anon.bundle.downloads import ModelReference, RemoteFile, list_tree, resolve_commit
from flisak_anon.bundle.hashing import FileEntry, git_blob_id
from flisak_anon.bundle.layout import MANIFEST
from flisak_anon.bundle.manifest import LARGEST_MANIFEST_BYTES, Manifest
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.hub.calls import HubError, hub_call
from flisak_anon.release.hubs import Hub

_VERSION_TAG = re.compile(r"v([0-9]{1,9}\.[0-9]{1,9}\.[0-9]{1,9})")


@dataclass(frozen=True, slots=True)
class Revision:
    """A commit and its tree."""

    commit: str
    files: dict[str, RemoteFile]

    def lists(self, name: str, entry: FileEntry, local_copy: Path) -> bool:
        """Tell whether the tree has these bytes. A small file is known there by its git id."""
        file = self.files.get(name)
        if file is None or file.size != entry.size:
            return False
        if file.sha256 is not None:
            return file.sha256 == entry.sha256
        return file.blob_id == git_blob_id(local_copy)


@dataclass(frozen=True, slots=True)
class Repository:
    """`owner/name` on a hub."""

    hub: Hub
    name: str

    def __str__(self) -> str:
        return f"{self.name} on {self.hub}"

    @property
    def api(self) -> HfApi:
        """The client, with this hub's endpoint and token."""
        return HfApi(self.hub.endpoint, token=self.hub.token)

    def at(self, revision: str) -> ModelReference:
        """Name one of this repository's revisions."""
        return ModelReference(repository=self.name, revision=revision)

    def resolve(self, revision: str) -> str:
        """Return the commit that a branch or tag names now."""
        hub = self.hub
        return resolve_commit(self.at(revision), endpoint=hub.endpoint, token=hub.token).revision

    def find(self, revision: str) -> str | None:
        """Resolve a revision, or return None if the hub says that it does not exist."""
        try:
            return self.resolve(revision)
        except HubError as error:
            said_so = isinstance(error.__cause__, RepositoryNotFoundError | RevisionNotFoundError)
            # To a stranger, the Hub answers 401 for a repository that does not exist.
            if (error.status == 404 and said_so) or (error.status == 401 and not self.hub.token):
                return None
            raise

    def revision(self, commit: str) -> Revision:
        """Return a commit with its tree."""
        files = list_tree(self.at(commit), endpoint=self.hub.endpoint, token=self.hub.token)
        return Revision(commit, files)

    def head(self) -> Revision | None:
        """Return the newest commit of `main`, or None if there is no such repository."""
        commit = self.find("main")
        return self.revision(commit) if commit else None

    def history(self, newest: str) -> dict[str, str]:
        """Return the title of a commit and of each ancestor, by id, newest first."""
        with hub_call(f"list the commits of {self.name}"):
            commits = self.api.list_repo_commits(self.name, revision=newest)
        return {commit.commit_id: commit.title for commit in commits}

    def tagged_versions(self) -> list[str]:
        """Return the X.Y.Z of each `vX.Y.Z` tag, oldest first."""
        with hub_call(f"list the tags of {self.name}"):
            tags = self.api.list_repo_refs(self.name).tags
        return sorted(filter(None, (version_of_tag(tag.name) for tag in tags)), key=version_order)

    def read(self, revision: Revision, name: str, largest_bytes: int) -> bytes:
        """Return a small file's bytes, checked against the tree."""
        listed = revision.files[name]
        if listed.size > largest_bytes:
            raise CheckFailedError(
                f"{name} in {self.at(revision.commit)} is larger than {largest_bytes:,} bytes.",
                "No release has such a file: check that it is the right repository.",
            )
        content = b"".join(self.served(revision, name))
        if listed.sha256 is not None:
            intact = hashlib.sha256(content).hexdigest() == listed.sha256
        else:
            blob = b"blob %d\0%b" % (len(content), content)
            intact = hashlib.sha1(blob, usedforsecurity=False).hexdigest() == listed.blob_id
        if not intact:
            raise CheckFailedError(
                f"{name} from {self.at(revision.commit)} does not have the hash in the hub's tree.",
                "Try again; if it stays so, the stored file is damaged: tell its owner.",
            )
        return content

    def manifest(self, revision: Revision) -> Manifest | None:
        """Return a revision's manifest, if it has one."""
        if MANIFEST not in revision.files:
            return None
        source = f"{MANIFEST} in {self.at(revision.commit)}"
        try:
            content = json.loads(self.read(revision, MANIFEST, LARGEST_MANIFEST_BYTES))
        except (ValueError, RecursionError):
            raise BadInputError(
                f"{source} is not JSON.", "Check that it is the right repository."
            ) from None
        return Manifest.parse(content, source)

    def served_entry(
        self, revision: Revision, name: str, advance: Callable[[float], None]
    ) -> FileEntry:
        """Hash the bytes that the hub serves for a file, without keeping them."""
        digest, size = hashlib.sha256(), 0
        for piece in self.served(revision, name):
            digest.update(piece)
            size += len(piece)
            advance(len(piece))
        return FileEntry(sha256=digest.hexdigest(), size=size)

    def served(self, revision: Revision, name: str) -> Iterator[bytes]:
        """Yield a file's bytes as they arrive, stopping soon after the size in the tree."""
        url = hf_hub_url(self.name, name, revision=revision.commit, endpoint=self.hub.endpoint)
        left = revision.files[name].size
        with (
            hub_call(f"download {name} from {self.at(revision.commit)}"),
            http_stream_backoff(
                "GET", url, headers=build_hf_headers(token=self.hub.token)
            ) as reply,
        ):
            hf_raise_for_status(reply)
            for piece in reply.iter_bytes(2**20):
                yield piece
                left -= len(piece)
                if left < 0:
                    return


def version_order(version: str) -> tuple[int, ...]:
    """Return the key by which 0.10.0 comes after 0.9.0."""
    return tuple(map(int, version.split(".")))


def version_of_tag(tag: str) -> str | None:
    """Return the X.Y.Z of `vX.Y.Z`, and None for any other revision."""
    match = _VERSION_TAG.fullmatch(tag)
    return match[1] if match else None
