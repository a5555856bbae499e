"""The manifest, `release.json`: what a bundle holds and what it was made from."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from flisak_anon.bundle.compat import Compatibility
from flisak_anon.bundle.hashing import FileEntry, WeightsIdentity, describe_files
from flisak_anon.bundle.layout import MANIFEST, OUTSIDE_MANIFEST, PICKLED, list_files
from flisak_anon.bundle.recipe.data import CommitId, Sha256
from flisak_anon.bundle.recipe.schema import Recipe, RepositoryName, SafePath
from flisak_anon.bundle.withdrawals import Withdrawal
from flisak_anon.errors import BadInputError
from flisak_anon.stored import Strict, added_key

__all__ = ["BaseRecord", "FileEntry", "Manifest", "describe_bundle", "read_manifest", "rehash"]

LARGEST_MANIFEST_BYTES = 2**20


class BaseRecord(Strict):
    """The base, where its files came from, and the ones that were read."""

    # Both are absent if the recipe names no base.
    repository: RepositoryName | None = None
    revision: CommitId | None = None
    # `folder` means a local folder given with --base, and `unused` that no file was needed.
    source: Literal["hub", "folder", "unused"]
    files: dict[SafePath, FileEntry] = Field(default_factory=dict)
    inherited: tuple[SafePath, ...] = ()
    # For a drop-in: the base's keys in its order, each with its dtype and shape.
    tensors: dict[str, str] = Field(default_factory=dict)


class Manifest(Strict):
    """All that is needed to check a bundle. It holds no timestamp and no local path."""

    format_version: Literal[1] = 1
    files: dict[SafePath, FileEntry]
    # Absent for an ONNX model, which is known by its file's hash.
    tensor_digest: Sha256 | None = None
    base: BaseRecord
    # The gates that were missed, and that the maintainer accepted by name.
    accepted_misses: tuple[str, ...] = ()
    # Published safetensors files that were kept byte for byte, though their header has no `format`.
    kept_without_format: tuple[SafePath, ...] = added_key(())
    # The earlier versions that had been withdrawn when this one was made, which its card lists.
    withdrawn: tuple[Withdrawal, ...] = added_key(())
    # What the recipe's own card files gave, as Markdown for each block of the card.
    card_prose: dict[str, str] = added_key({})
    versions: dict[str, str]
    # Kept here so that the card's table of tested versions depends on the bundle alone.
    compatibility: Compatibility | None = None
    recipe: Recipe

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if outside := sorted(OUTSIDE_MANIFEST & self.files.keys()):
            raise ValueError(f"`files` cannot list {outside[0]}")
        if (self.tensor_digest is not None) != self.recipe.model_kind.uses_transformers:
            raise ValueError("`tensor_digest` is given for torch weights, and for no ONNX graph")
        if self.base.source != "unused" and not (self.base.repository and self.base.revision):
            raise ValueError("a base that was read needs its `repository` and `revision`")
        return self

    @property
    def identity(self) -> WeightsIdentity:
        """The weights, as `identify` names them."""
        graph = self.recipe.model_kind.graph
        if graph is None:
            return WeightsIdentity(by="tensor_digest", sha256=str(self.tensor_digest))
        if graph.file not in self.files:
            raise BadInputError(f"The manifest lists no {graph.file}.", "Assemble it again.")
        return WeightsIdentity(by="onnx_sha256", sha256=self.files[graph.file].sha256)

    def holds(self, weights: WeightsIdentity) -> bool:
        """Tell whether an evaluation or a record that names `weights` is about this bundle."""
        if weights.by == "bin_sha256":
            return PICKLED in self.files and self.files[PICKLED].sha256 == weights.sha256
        return weights == self.identity


def read_manifest(bundle: Path) -> Manifest:
    """Return a bundle's manifest."""
    if not (bundle / MANIFEST).is_file():
        raise BadInputError(
            f"{bundle} is not a bundle: it has no {MANIFEST}.",
            "Make one with `flisak-anon assemble`, or check any model with `flisak-anon audit`.",
        )
    return Manifest.read(bundle / MANIFEST, largest_bytes=LARGEST_MANIFEST_BYTES)


def describe_bundle(bundle: Path) -> dict[str, FileEntry]:
    """Hash every file of a folder that belongs in a manifest."""
    return describe_files(bundle, set(list_files(bundle)) - OUTSIDE_MANIFEST)


def rehash(bundle: Path, manifest: Manifest | None = None) -> Manifest:
    """Write `manifest`, or the bundle's own, with `files` made to match the folder as it is."""
    updated = (manifest or read_manifest(bundle)).model_copy(
        update={"files": describe_bundle(bundle)}
    )
    updated.write(bundle / MANIFEST)
    return updated
