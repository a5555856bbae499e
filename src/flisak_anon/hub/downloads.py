"""Files from a hub, through the client's cache: at one commit, and checked against its tree."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from huggingface_hub import hf_hub_download, is_offline_mode, try_to_load_from_cache

from flisak_anon.errors import BadInputError
from flisak_anon.hub.hubs import Hub, real_hub
from flisak_anon.hub.repository import (
    BRANCH,
    COMMIT_ID,
    ChangedDownloadError,
    RemoteFile,
    Repository,
)
from flisak_anon.resources import cache_folder

# owner/name, or owner/name@revision: Kurdzik/flisak-anon@v0.1.0, a/b@refs/pr/1.
_ON_A_HUB = re.compile(r"([A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*)(?:@(\w[\w./-]*))?", re.ASCII)
_SHA256_LENGTH, _GIT_ID_LENGTH = 64, 40


@dataclass(frozen=True, slots=True)
class ModelReference:
    """A local folder, or a repository at a revision."""

    folder: Path | None = None
    repository: str | None = None
    revision: str = BRANCH

    @classmethod
    def parse(cls, model: str | Path) -> Self:
        """Read `owner/name[@revision]` or a folder's path. A folder that exists comes first."""
        path = Path(model).expanduser()
        if str(model) and path.is_dir():
            return cls(folder=path)
        named = _ON_A_HUB.fullmatch(str(model))
        if named and ".." not in str(model) and not isinstance(model, Path) and not path.exists():
            return cls(repository=named[1], revision=named[2] or BRANCH)
        fault = "is a file" if path.is_file() else "is neither a folder nor a name on the Hub"
        raise BadInputError(
            f"The model {model} {fault}.", "Give the model's folder, or owner/name@revision."
        )

    def __str__(self) -> str:
        return str(self.folder) if self.folder else f"{self.repository}@{self.revision}"

    def on(self, hub: Hub | None = None) -> Repository:
        """Return the repository, on the real Hub unless another is given."""
        return Repository(hub or real_hub(only_downloading=True), str(self.repository))


def resolve_commit(reference: ModelReference, hub: Hub | None = None) -> ModelReference:
    """Return the reference with its branch or tag replaced by the commit that it names now."""
    if reference.repository is None:
        return reference
    commit = reference.on(hub).resolve(reference.revision)
    return ModelReference(repository=reference.repository, revision=commit)


def available_files(pinned: ModelReference, hub: Hub | None = None) -> dict[str, RemoteFile]:
    """Return a commit's files as the hub lists them; in offline mode, those that are cached."""
    repository = pinned.on(hub)
    offline = is_offline_mode() and not repository.hub.is_local
    return (offline and _cached_files(pinned)) or repository.revision(pinned.revision).files


def download_files(
    pinned: ModelReference, files: Mapping[str, RemoteFile], hub: Hub | None = None
) -> Path:
    """Fetch at least one file of a commit into the cache, and return their folder.

    A cached copy that is damaged is fetched again.
    """
    repository = pinned.on(hub)
    # A rehearsal's files must not turn up under a real repository's name in the user's own cache.
    is_usual_hub = not repository.hub.is_local and repository.hub.endpoint == real_hub().endpoint
    cache = None if is_usual_hub else cache_folder() / "other-hubs"

    def download(name: str, *, afresh: bool) -> Path:
        with repository.hub.call(f"download {name} from {pinned}"):
            path = hf_hub_download(
                repository.name, name, revision=pinned.revision, endpoint=repository.hub.endpoint,
                token=repository.token, cache_dir=cache, force_download=afresh,
            )  # fmt: skip
        return Path(path)

    folders = []
    for name, listed in files.items():
        path = download(name, afresh=False)
        if not listed.matches(path):
            can_fetch = repository.hub.is_local or not is_offline_mode()
            if not (can_fetch and listed.matches(download(name, afresh=True))):
                raise ChangedDownloadError.of(f"{name} from {pinned}")
        folders.append(path.parents[name.count("/")])
    return folders[0]


def download_dataset_file(dataset: str, name: str, revision: str) -> Path:
    """Fetch one file of a data set on the Hub into the cache. The caller checks its hash."""
    hub = real_hub(only_downloading=True)
    with hub.call(f"download {name} from {dataset}"):
        token = hub.token_for(f"datasets/{dataset}")
        return Path(
            hf_hub_download(dataset, name, repo_type="dataset", revision=revision, token=token)
        )


def _cached_files(pinned: ModelReference) -> dict[str, RemoteFile]:
    config = try_to_load_from_cache(str(pinned.repository), "config.json", revision=pinned.revision)
    if not (isinstance(config, str) and COMMIT_ID.fullmatch(pinned.revision)):
        return {}
    snapshot = Path(config).parent
    paths = (path for path in snapshot.rglob("*") if path.is_file())
    return {path.relative_to(snapshot).as_posix(): _as_listed(path) for path in paths}


def _as_listed(cached: Path) -> RemoteFile:
    # A cached file is a link to a blob that is named by the hash which the Hub gave for it.
    blob, size = cached.readlink().name if cached.is_symlink() else "", cached.stat().st_size
    if len(blob) == _GIT_ID_LENGTH:
        return RemoteFile(size, blob, None)
    if len(blob) != _SHA256_LENGTH:  # A file system without links keeps no hash to compare with.
        with cached.open("rb") as stream:
            blob = hashlib.file_digest(stream, "sha256").hexdigest()
    return RemoteFile(size, "", blob)
