"""Models from a Hub: at one commit, and with every file checked against the Hub's own tree."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import file_sha256, git_blob_id
from flisak_anon.bundle.loaded_files import files_to_load
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.hub.calls import HubError, hub_call
from flisak_anon.resources import cache_folder

__all__ = [
    "ChangedDownloadError", "HubError", "ModelReference", "RemoteFile", "Token", "download_files",
    "fetch_model", "files_to_load", "hub_call", "list_tree", "resolve_commit",
]  # fmt: skip

# As in the Hub client: None is the user's saved token, and False is no token at all.
Token = str | bool | None
_ON_A_HUB = re.compile(r"([A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*)(?:@(\w[\w./-]*))?", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}")


class ChangedDownloadError(CheckFailedError):
    """A Hub served other bytes than its tree lists."""


@dataclass(frozen=True, slots=True)
class ModelReference:
    """A local folder, or a repository at a revision."""

    folder: Path | None = None
    repository: str | None = None
    revision: str = "main"

    @classmethod
    def parse(cls, model: str | Path) -> Self:
        """Read `owner/name[@revision]` or a folder's path. A folder that exists comes first."""
        path = Path(model).expanduser()
        if str(model) and path.is_dir():
            return cls(folder=path)
        named = _ON_A_HUB.fullmatch(str(model))
        if named and ".." not in str(model) and not isinstance(model, Path) and not path.exists():
            return cls(repository=named[1], revision=named[2] or "main")
        fault = "is a file" if path.is_file() else "is neither a folder nor a name on the Hub"
        raise BadInputError(
            f"The model {model} {fault}.", "Give the model's folder, or owner/name@revision."
        )

    def __str__(self) -> str:
        return str(self.folder) if self.folder else f"{self.repository}@{self.revision}"


@dataclass(frozen=True, slots=True)
class RemoteFile:
    """A file in a Hub's tree. Only one that is stored in LFS has a `sha256` there."""

    size: int
    blob_id: str
    sha256: str | None

    def matches(self, path: Path) -> bool:
        """Tell whether a local file has these bytes."""
        if path.stat().st_size != self.size:
            return False
        if self.sha256 is not None:
            return file_sha256(path) == self.sha256
        return git_blob_id(path) == self.blob_id


def resolve_commit(
    reference: ModelReference, *, endpoint: str | None = None, token: Token = None
) -> ModelReference:
    """Return the reference with its branch or tag replaced by the commit that it names now."""
    from huggingface_hub import HfApi

    if reference.repository is None or _COMMIT.fullmatch(reference.revision):
        return reference
    with hub_call(f"look up {reference}"):
        api = HfApi(endpoint, token=token)
        commit = api.model_info(reference.repository, revision=reference.revision).sha
    if not _COMMIT.fullmatch(commit or ""):
        raise HubError(f"The Hub gave no commit id for {reference}.", "Check HF_ENDPOINT.")
    return ModelReference(repository=reference.repository, revision=str(commit))


def list_tree(
    reference: ModelReference, *, endpoint: str | None = None, token: Token = None
) -> dict[str, RemoteFile]:
    """Return every file of a revision. This always asks the Hub, whatever is cached."""
    from huggingface_hub import HfApi
    from huggingface_hub.hf_api import RepoFile

    with hub_call(f"list the files of {reference}"):
        entries = HfApi(endpoint, token=token).list_repo_tree(
            str(reference.repository), revision=reference.revision, recursive=True
        )
        return {
            file.path: RemoteFile(file.size, file.blob_id, file.lfs.sha256 if file.lfs else None)
            for file in entries
            if isinstance(file, RepoFile)
        }


def fetch_model(
    reference: ModelReference,
    *,
    files: Iterable[str] | Callable[[Collection[str]], Iterable[str]] | None = None,
    endpoint: str | None = None,
    token: Token = None,
) -> Path:
    """Return a folder that holds the model. A local folder is returned as it is.

    `files` are names or patterns, of which those that exist are fetched, or a function that
    chooses from the repository's names. The default is `files_to_load`.
    """
    if reference.folder is not None:
        return reference.folder
    pinned = resolve_commit(reference, endpoint=endpoint, token=token)
    tree = list_tree(pinned, endpoint=endpoint, token=token)
    if files is None or callable(files):
        names = list((files or files_to_load)(tree))
    else:
        patterns = list(files)
        names = [name for name in tree if any(fnmatchcase(name, glob) for glob in patterns)]
    if not names:
        raise BadInputError(f"{reference} holds none of a model's files.", "Check its name.")
    chosen = {name: tree[name] for name in names}
    return download_files(pinned, chosen, endpoint=endpoint, token=token)


def download_files(
    pinned: ModelReference,
    files: dict[str, RemoteFile],
    *,
    into: Path | None = None,
    endpoint: str | None = None,
    token: Token = None,
) -> Path:
    """Fetch at least one file of a commit, and return their folder.

    That is a snapshot in the cache, where a damaged copy is fetched again; or `into`, for which no
    cache is read, so that the folder shows what the Hub serves now.
    """
    from huggingface_hub import constants, hf_hub_download

    # A rehearsal's files must not turn up under a real repository's name in the user's own cache.
    cache = None if endpoint in (None, constants.ENDPOINT) else cache_folder() / "other-hubs"

    def download(name: str, *, afresh: bool) -> Path:
        with hub_call(f"download {name} from {pinned}"):
            path = hf_hub_download(
                str(pinned.repository), name, revision=pinned.revision, endpoint=endpoint,
                token=token, cache_dir=cache, local_dir=into, force_download=afresh,
            )  # fmt: skip
        return Path(path)

    if not all(map(layout.is_safe_path, files)):
        raise CheckFailedError(f"{pinned} lists a path that leaves its folder.", "Do not use it.")
    folders = []
    for name, listed in files.items():
        path = download(name, afresh=into is not None)
        if not listed.matches(path) and (into or not listed.matches(download(name, afresh=True))):
            raise ChangedDownloadError(
                f"{name} from {pinned} does not have the hash that the Hub lists for it.",
                "Try again; if it stays so, the stored file is damaged: tell its owner.",
            )
        folders.append(path.parents[name.count("/")])
    return folders[0]
