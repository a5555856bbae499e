"""Fetching a model: the files that a loader needs, from one commit, each checked by its hash.

This package itself uses only `fetch_model` from here, and gives it a `Hub`. The other names, and
the Hub client's arguments `endpoint` and `token`, are kept because flisak-anon 0.1.0 exported them.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from flisak_anon.atomic import atomic_file
from flisak_anon.bundle import layout
from flisak_anon.bundle.loaded_files import files_to_load
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.hub import downloads
from flisak_anon.hub.calls import hub_call
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.hubs import Hub, real_hub
from flisak_anon.hub.repository import ChangedDownloadError, RemoteFile, Revision

__all__ = [
    "ChangedDownloadError", "HubError", "ModelReference", "RemoteFile", "Token", "download_files",
    "fetch_model", "files_to_load", "hub_call", "list_tree", "resolve_commit",
]  # fmt: skip

# As in the Hub client: None is the user's saved token, and False is no token at all.
Token = str | bool | None


def fetch_model(
    reference: ModelReference,
    *,
    files: Iterable[str] | Callable[[Collection[str]], Iterable[str]] | None = None,
    hub: Hub | None = None,
    endpoint: str | None = None,
    token: Token = None,
) -> Path:
    """Return a folder that holds the model. A local folder is returned as it is.

    `files` are names or patterns, of which those that exist are fetched, or a function that
    chooses from the repository's names. The default is `files_to_load`.
    """
    if reference.folder is not None:
        return reference.folder
    hub = hub or _hub_at(endpoint, token)
    pinned = downloads.resolve_commit(reference, hub)
    tree = downloads.available_files(pinned, hub)
    if files is None or callable(files):
        names = list((files or files_to_load)(tree))
    else:
        patterns = list(files)
        names = [name for name in tree if any(fnmatchcase(name, glob) for glob in patterns)]
    if not names:
        raise BadInputError(f"{reference} holds none of a model's files.", "Check its name.")
    _require_safe_paths(pinned, names)
    return downloads.download_files(pinned, {name: tree[name] for name in names}, hub)


def resolve_commit(
    reference: ModelReference, *, endpoint: str | None = None, token: Token = None
) -> ModelReference:
    """Return the reference with its branch or tag replaced by the commit that it names now."""
    return downloads.resolve_commit(reference, _hub_at(endpoint, token))


def list_tree(
    reference: ModelReference, *, endpoint: str | None = None, token: Token = None
) -> dict[str, RemoteFile]:
    """Return every file of a revision. This always asks the Hub, whatever is cached."""
    return reference.on(_hub_at(endpoint, token)).revision(reference.revision).files


def download_files(
    pinned: ModelReference,
    files: dict[str, RemoteFile],
    *,
    into: Path | None = None,
    endpoint: str | None = None,
    token: Token = None,
) -> Path:
    """Fetch files of a commit into the cache, or past it `into` a folder. Return their folder."""
    _require_safe_paths(pinned, files)
    hub = _hub_at(endpoint, token)
    if into is None:
        return downloads.download_files(pinned, files, hub)
    for name, listed in files.items():
        with atomic_file(into / name) as stream:
            stream.writelines(pinned.on(hub).stream(Revision(pinned.revision, files), name))
        if not listed.matches(into / name):
            raise ChangedDownloadError.of(f"{name} from {pinned}")
    return into


def _hub_at(endpoint: str | None, token: Token) -> Hub:
    usual = real_hub(only_downloading=True)
    return replace(
        usual,
        endpoint=endpoint or usual.endpoint,
        sends_token=usual.sends_token if token is None else bool(token),
        given_token=token if isinstance(token, str) else None,
    )


def _require_safe_paths(pinned: ModelReference, names: Iterable[str]) -> None:
    if not all(map(layout.is_safe_path, names)):
        raise CheckFailedError(f"{pinned} lists a path that leaves its folder.", "Do not use it.")
