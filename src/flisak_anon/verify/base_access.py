"""The base that a model is compared with: a given folder, or the pinned one, fetched as needed."""

from collections.abc import Collection
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import base_weight_files, pinned_base
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.weights import Tensors, read_weight_file
from flisak_anon.errors import RemoteError
from flisak_anon.hub.downloads import available_files, download_files
from flisak_anon.hub.repository import RemoteFile
from flisak_anon.verify.outcomes import NoBaseError


class BaseAccess:
    """Each method raises `NoBaseError`, with the reason, when the base is not available."""

    def __init__(
        self, folder: Path | None, recipe: Recipe | None, manifest: Manifest | None
    ) -> None:
        self.given = folder.absolute() if folder else None
        self._pinned = pinned_base(recipe.base) if recipe and recipe.base else None
        self._tree: dict[str, RemoteFile] = {}
        self._fetched: dict[str, Path] = {}
        self._why_unavailable: str | None = None
        if folder is None and self._pinned is None:
            self._why_unavailable = "No base was given; --base names one."
        elif folder is None and manifest is not None and manifest.base.source == "folder":
            self._why_unavailable = (
                "The bundle was made from a local base: give that with --base DIR."
            )

    def names(self) -> Collection[str]:
        """Return the names of the base's files."""
        if self._why_unavailable is not None:
            raise NoBaseError(self._why_unavailable)
        if self.given is not None:
            return layout.list_files(self.given)
        assert self._pinned is not None
        if not self._tree:
            try:
                self._tree = available_files(self._pinned)
            except RemoteError as error:
                raise self._unreachable(error) from error
        return self._tree

    def path(self, name: str) -> Path:
        """Return the path of one of `names()`, downloading it the first time."""
        if self.given is not None:
            return self.given / name
        if name not in self._fetched:
            self.names()
            assert self._pinned is not None
            try:
                folder = download_files(self._pinned, {name: self._tree[name]})
            except RemoteError as error:
                raise self._unreachable(error) from error
            self._fetched[name] = folder / name
        return self._fetched[name]

    def listed(self, name: str) -> RemoteFile | None:
        """Return what the Hub's tree says of a file; None for a base that is a given folder."""
        return self._tree.get(name)

    def weight_files(self) -> list[str]:
        """Return the base's weight file, or its index and shards."""
        if names := base_weight_files(self.names()):
            return names
        raise NoBaseError("The base has no weight file.")

    def tensors(self) -> Tensors:
        """Read the base's weights anew."""
        entry, *_shards = [self.path(name) for name in self.weight_files()]
        return read_weight_file(entry)

    def _unreachable(self, error: RemoteError) -> NoBaseError:
        # Remembered, so that an outage is waited for once rather than by every check.
        self._why_unavailable = f"{error.cause} A copy of the base can be given with --base DIR."
        return NoBaseError(self._why_unavailable)
