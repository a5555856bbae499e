"""What each kind's assembler is given and hands back, and copying files into a bundle."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import FileEntry
from flisak_anon.bundle.json_files import read_json_object
from flisak_anon.bundle.model_files import BUILT_IN_SETTINGS, label_fault, read_labels, some_of
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.weights.reading import is_lfs_pointer
from flisak_anon.errors import BadInputError
from flisak_anon.progress import say


@dataclass(frozen=True)
class Job:
    """The inputs, as absolute paths, and the empty folder to fill."""

    recipe: Recipe
    checkpoint: Path
    base: Path | None
    folder: Path


@dataclass(frozen=True)
class Assembled:
    """What an assembler learnt while writing, so that nothing is read twice."""

    hashed: dict[str, FileEntry]
    tensor_digest: str | None = None
    base_files: dict[str, FileEntry] = field(default_factory=dict)
    base_tensors: dict[str, str] = field(default_factory=dict)


def copy_files(source: Path, names: Iterable[str], folder: Path, *, remedy: str) -> None:
    """Copy files byte for byte. Only their content is kept: no link, mode or date."""
    names = list(names)
    if missing := [name for name in names if not (source / name).is_file()]:
        raise BadInputError(f"{source} lacks {some_of(missing)}.", remedy)
    for name in names:
        if is_lfs_pointer(source / name):
            raise BadInputError(
                f"{source / name} is a Git LFS pointer.", "Fetch the file with `git lfs pull`."
            )
        if name.endswith(".json"):
            read_json_object(source / name)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, folder / name)


def copy_inherited(job: Job) -> None:
    """Copy the files that the recipe takes from the base."""
    if job.base is not None:
        remedy = "Give the whole base, or correct the recipe's `inherited`."
        copy_files(job.base, job.recipe.inherited, job.folder, remedy=remedy)


def copy_own_files(job: Job, names: Iterable[str], *, remedy: str) -> None:
    """Copy a checkpoint's own configuration, its tokenizer and the like, checking its labels."""
    names = list(names)
    copy_files(job.checkpoint, names, job.folder, remedy=remedy)
    if fault := label_fault(read_labels(job.checkpoint), job.recipe.labels):
        raise BadInputError(
            f"The checkpoint {job.checkpoint} cannot be released: {fault}.",
            "Give the checkpoint that this recipe trained, or correct the recipe's `labels`.",
        )
    if layout.TOKENIZER in names:
        _remove_built_in_settings(job.folder / layout.TOKENIZER)


def _remove_built_in_settings(path: Path) -> None:
    # `save_pretrained` stores whatever the tokenizer was last called with.
    content = read_json_object(path)
    if built_in := [setting for setting in BUILT_IN_SETTINGS if content.get(setting)]:
        say(f"Taking the built-in {' and '.join(built_in)} out of {path.name}")
        content |= dict.fromkeys(built_in)
        path.write_bytes(json.dumps(content, ensure_ascii=False, indent=2).encode())
