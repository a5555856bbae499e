"""Fetching a model: the files that a loader needs, from one commit, each checked by its hash."""

from collections.abc import Callable, Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.loaded_files import files_to_load
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.hub.downloads import (
    ModelReference,
    available_files,
    download_files,
    resolve_commit,
)
from flisak_anon.hub.hubs import Hub


def fetch_model(
    reference: ModelReference,
    *,
    files: Iterable[str] | Callable[[Collection[str]], Iterable[str]] = files_to_load,
    hub: Hub | None = None,
) -> Path:
    """Return a folder that holds the model. A local folder is returned as it is.

    `files` are names or patterns, of which those that exist are fetched, or a function that
    chooses from the repository's names.
    """
    if reference.folder is not None:
        return reference.folder
    pinned = resolve_commit(reference, hub)
    tree = available_files(pinned, hub)
    if callable(files):
        names = list(files(tree))
    else:
        patterns = list(files)
        names = [name for name in tree if any(fnmatchcase(name, glob) for glob in patterns)]
    if not names:
        raise BadInputError(f"{reference} holds none of a model's files.", "Check its name.")
    if not all(map(layout.is_safe_path, names)):
        raise CheckFailedError(f"{pinned} lists a path that leaves its folder.", "Do not use it.")
    return download_files(pinned, {name: tree[name] for name in names}, hub)
