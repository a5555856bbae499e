"""A recipe's data files: found under FLISAK_DATA or downloaded, and known by their hash."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPException, IncompleteRead
from pathlib import Path, PurePosixPath
from urllib.error import URLError
from urllib.request import urlopen

from flisak_anon.atomic import atomic_file
from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import DataSource, Edition, HubFile
from flisak_anon.bundle.run_record import DataUsed
from flisak_anon.errors import BadInputError, RemoteError
from flisak_anon.progress import say
from flisak_anon.resources import cache_folder, shipped

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class FoundSource:
    """A source's files, and the edition that they turned out to be."""

    paths: tuple[Path, ...]
    used: DataUsed

    @property
    def path(self) -> Path:
        """The file of a source that has only one."""
        return self.paths[0]


def find_source(recipe: Recipe, name: str, *, download: bool = True) -> FoundSource:
    """Return a recipe's data source from FLISAK_DATA, else from the cache, else from its owner."""
    source = recipe.data[name]
    if not source.files:
        return _find_file(name, source, download)
    paths = tuple(_find_file(name, one, download).path for one in _single_files(source))
    # A run record takes one hash for a source, so the files' hashes are hashed together.
    sha256 = hashlib.sha256("".join(source.files.values()).encode()).hexdigest()
    edition = f"{len(paths)} files"
    return FoundSource(
        paths, DataUsed(source=name, title=source.title, edition=edition, sha256=sha256)
    )


def find_own_file(recipe: Recipe, path: str) -> FoundSource:
    """Return a file that a recipe names by its path, which starts at the recipe's own folder."""
    file = recipe.folder / Path(path).expanduser()
    if not file.is_file():
        raise BadInputError(
            f"The recipe {recipe.name} names {path}, and there is no file {file}.",
            "Correct the path, which starts at the folder that the recipe is in.",
        )
    # The record is published, so it holds the file's name and not the folders above it.
    used = DataUsed(source=file.name, title=file.name, edition="local", sha256=file_sha256(file))
    return FoundSource((file,), used)


def _single_files(source: DataSource) -> Iterator[DataSource]:
    for path, sha256 in source.files.items():
        name = PurePosixPath(path).name
        edition = Edition(name=name, path=path, sha256=sha256)
        url = source.url and f"{source.url.rstrip('/')}/{name}"
        yield source.model_copy(update={"editions": (edition,), "files": {}, "url": url})


def _find_file(name: str, source: DataSource, download: bool) -> FoundSource:
    folder = shipped("release") / "data" if source.shipped else os.environ.get("FLISAK_DATA")
    if folder:
        for edition in source.editions:
            if (path := Path(folder, edition.path)).is_file():
                here = [other for other in source.editions if other.path == edition.path]
                return _identify(name, source, path, here)
    first = source.editions[0]
    # The commit stands in for a hash where none is known, so it is part of the cached name.
    cached = cache_folder() / "data" / (source.hub.revision if source.hub else "") / first.path
    if not cached.is_file():
        if not download or not (source.hub or source.url):
            raise BadInputError(f"{source.title} is missing.", _where_to_get(source))
        _download(source, cached)
    return _identify(name, source, cached, [first])


def _identify(name: str, source: DataSource, path: Path, editions: list[Edition]) -> FoundSource:
    sha256 = file_sha256(path)
    matching = [edition for edition in editions if edition.sha256 == sha256]
    accepted = matching or [edition for edition in editions if edition.sha256 is None]
    if not accepted:
        raise BadInputError(
            f"{path} has sha256 {sha256}, which is no accepted edition of {source.title}.",
            f"Delete it, or list its hash under `editions`. {_where_to_get(source)}",
        )
    used = DataUsed(source=name, title=source.title, edition=accepted[0].name, sha256=sha256)
    return FoundSource((path,), used)


def _download(source: DataSource, target: Path) -> None:
    say(f"Downloading {source.title}")
    try:
        if source.hub:
            _copy_from_hub(source.hub, target)
        else:
            _copy_from_url(str(source.url), target)
    except (RemoteError, URLError, HTTPException, TimeoutError, ConnectionError) as error:
        reason = error.cause if isinstance(error, RemoteError) else f"The download failed: {error}."
        raise RemoteError(f"{source.title} is missing. {reason}", _where_to_get(source)) from None


def _copy_from_hub(file: HubFile, target: Path) -> None:
    from flisak_anon.hub.downloads import download_dataset_file

    path = download_dataset_file(file.dataset, file.file, file.revision)
    with path.open("rb") as stream, atomic_file(target) as copy:
        shutil.copyfileobj(stream, copy)


def _copy_from_url(url: str, target: Path) -> None:
    if not url.startswith(("https://", "http://")):
        raise BadInputError(f"{url} is not a web address.", "Correct the data source's `url`.")
    with urlopen(url, timeout=_TIMEOUT_SECONDS) as reply, atomic_file(target) as copy:
        shutil.copyfileobj(reply, copy)
        # When read in chunks, a connection that closes early raises nothing by itself.
        if reply.length:
            raise IncompleteRead(b"", reply.length)


def _where_to_get(source: DataSource) -> str:
    save = f"as {source.editions[0].path} in the folder that FLISAK_DATA names."
    if hub := source.hub:
        return f"Save {hub.file} of the Hub data set {hub.dataset}, at {hub.revision}, {save}"
    return f"Save {source.url or 'it'} {save}"
