"""What each kind's assembler is given and hands back, and copying files into a bundle."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import FileEntry
from flisak_anon.bundle.layout import RUN_RECORD
from flisak_anon.bundle.model_files import (
    BUILT_IN_SETTINGS,
    label_fault,
    read_json_object,
    read_labels,
    some_of,
)
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.bundle.weights import Tensors, digest_of
from flisak_anon.bundle.weights.reading import is_lfs_pointer
from flisak_anon.errors import BadInputError
from flisak_anon.progress import say


@dataclass(frozen=True)
class AssemblyInputs:
    """The inputs, as absolute paths, and the empty folder to fill."""

    recipe: Recipe
    checkpoint: Path
    base: Path | None
    folder: Path
    # Whether the checkpoint's weight files are on a hub already, so that their hashes matter.
    published: bool


@dataclass(frozen=True)
class AssemblyResult:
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


def copy_inherited(inputs: AssemblyInputs) -> None:
    """Copy the files that the recipe takes from the base."""
    if inputs.base is not None:
        remedy = "Give the whole base, or correct the recipe's `inherited`."
        copy_files(inputs.base, inputs.recipe.inherited, inputs.folder, remedy=remedy)


def copy_own_files(inputs: AssemblyInputs, names: Iterable[str], *, remedy: str) -> None:
    """Copy a checkpoint's own configuration, its tokenizer and the like, checking its labels."""
    names = list(names)
    copy_files(inputs.checkpoint, names, inputs.folder, remedy=remedy)
    if fault := label_fault(read_labels(inputs.checkpoint), inputs.recipe.labels):
        raise BadInputError(
            f"The checkpoint {inputs.checkpoint} cannot be released: {fault}.",
            "Give the checkpoint that this recipe trained, or correct the recipe's `labels`.",
        )
    if layout.TOKENIZER in names:
        _remove_built_in_settings(inputs.folder / layout.TOKENIZER)


def copy_run_record(inputs: AssemblyInputs, digest: str, trained: Tensors) -> None:
    """Copy the checkpoint's run record, if it has one and that names these weights."""
    if not (inputs.checkpoint / RUN_RECORD).is_file():
        return
    record = RunRecord.read(inputs.checkpoint / RUN_RECORD)
    if record.tensor_digest != digest and record.tensor_digest == digest_of(trained):
        # Restoring the base's pooler or its old names gave the same model another digest.
        record.model_copy(update={"tensor_digest": digest}).write(inputs.folder / RUN_RECORD)
    else:
        copy_record(inputs, RUN_RECORD, belongs=record.tensor_digest == digest)


def copy_record(inputs: AssemblyInputs, name: str, *, belongs: bool) -> None:
    """Copy a record if it `belongs` to these weights, and otherwise say that it is left out."""
    if belongs:
        shutil.copyfile(inputs.checkpoint / name, inputs.folder / name)
    else:
        say(f"Leaving out the checkpoint's {name}: it is the record of other weights")


def _remove_built_in_settings(path: Path) -> None:
    # `save_pretrained` stores whatever the tokenizer was last called with.
    content = read_json_object(path)
    if built_in := [setting for setting in BUILT_IN_SETTINGS if content.get(setting)]:
        say(f"Taking the built-in {' and '.join(built_in)} out of {path.name}")
        content |= dict.fromkeys(built_in)
        path.write_bytes(json.dumps(content, ensure_ascii=False, indent=2).encode())
