"""The base model that a recipe starts from: fetching it, and checking a local copy of it."""

from collections.abc import Collection
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.hashing import describe_file
from flisak_anon.bundle.layout import INDEX_SUFFIX, weight_files_among, with_shards
from flisak_anon.bundle.manifest import BaseRecord
from flisak_anon.bundle.recipe.schema import Base
from flisak_anon.errors import BadInputError
from flisak_anon.hub.downloads import ModelReference, available_files, download_files


def pinned_base(base: Base | BaseRecord) -> ModelReference:
    """Return the base at its commit."""
    assert base.revision is not None
    return ModelReference(repository=base.repository, revision=base.revision)


def base_weight_files(names: Collection[str]) -> list[str]:
    """Choose the weight file that a drop-in takes its tensor names from: the pickle, if any.

    The Hub's converter adds a safetensors file to old repositories, and may drop their buffers.
    """
    entries = weight_files_among(names)
    pickled = [name for name in entries if name.removesuffix(INDEX_SUFFIX) == layout.PICKLED]
    return [name for entry in (pickled or entries)[:1] for name in with_shards(entry, names)]


def base_files(names: Collection[str], inherited: Collection[str] = ()) -> list[str]:
    """Choose all that assembling and verifying read from a base."""
    small = dict.fromkeys((layout.CONFIG, *layout.TOKENIZER_FILES, *inherited))
    return [name for name in small if name in names] + base_weight_files(names)


def fetch_base(base: ModelReference, inherited: Collection[str] = ()) -> Path:
    """Return a folder with all that assembling and verifying read from a base."""
    return fetch_model(base, files=lambda names: base_files(names, inherited))


def require_base_folder(folder: Path) -> Path:
    """Return a `--base` folder, having made sure that it holds a model."""
    if not (folder / layout.CONFIG).is_file():
        raise BadInputError(
            f"The base {folder} is not a model's folder: it has no {layout.CONFIG}.",
            "Give the folder with the base's configuration, tokenizer and weights.",
        )
    return folder


def mismatched_base_files(base: BaseRecord) -> list[str]:
    """Return the files read from a `--base` folder that differ from the pinned base on the Hub.

    A bundle may go to the real Hub only if there are none. No weights are downloaded.
    """
    if base.source != "folder":
        return []
    pinned = pinned_base(base)
    tree = available_files(pinned)

    def is_in_pinned_base(name: str) -> bool:
        listed, read = tree.get(name), base.files[name]
        if listed is None or listed.size != read.size:
            return False
        if listed.sha256 is not None:
            return listed.sha256 == read.sha256
        folder = download_files(pinned, {name: listed})
        return describe_file(folder / name) == read

    # A manifest that lists no files of the base gives no evidence, so it must not pass.
    return (
        [name for name in base.files if not is_in_pinned_base(name)]
        if base.files
        else [layout.CONFIG]
    )
