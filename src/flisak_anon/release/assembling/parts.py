"""What each kind's assembler is given and hands back, and copying files into a bundle."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.hashing import FileEntry
from flisak_anon.bundle.layout import COMPRESSION_RECORD, RUN_RECORD, TAGGER_RECORD
from flisak_anon.bundle.model_files import (
    BUILT_IN_SETTINGS,
    label_fault,
    read_json_object,
    read_labels,
    some_of,
)
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.bundle.tagger_record import TaggerRecord
from flisak_anon.bundle.weights import Tensors, digest_of
from flisak_anon.bundle.weights.reading import is_lfs_pointer
from flisak_anon.errors import BadInputError
from flisak_anon.progress import say


@dataclass(frozen=True)
class Assembly:
    """The inputs, as absolute paths, and the empty folder to fill."""

    recipe: Recipe
    checkpoint: Path
    base: Path | None
    folder: Path
    # Whether the checkpoint's weight files are on a hub already, so that their hashes matter.
    published: bool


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


def copy_inherited(assembly: Assembly) -> None:
    """Copy the files that the recipe takes from the base."""
    if assembly.base is not None:
        remedy = "Give the whole base, or correct the recipe's `inherited`."
        copy_files(assembly.base, assembly.recipe.inherited, assembly.folder, remedy=remedy)


def copy_own_files(assembly: Assembly, names: Iterable[str], *, remedy: str) -> None:
    """Copy a checkpoint's own configuration, its tokenizer and the like, checking its labels."""
    names = list(names)
    copy_files(assembly.checkpoint, names, assembly.folder, remedy=remedy)
    if fault := label_fault(read_labels(assembly.checkpoint), assembly.recipe.labels):
        raise BadInputError(
            f"The checkpoint {assembly.checkpoint} cannot be released: {fault}.",
            "Give the checkpoint that this recipe trained, or correct the recipe's `labels`.",
        )
    if layout.TOKENIZER in names:
        _remove_built_in_settings(assembly.folder / layout.TOKENIZER)


def copy_run_record(assembly: Assembly, digest: str, trained: Tensors) -> None:
    """Copy the checkpoint's run record, if it has one and that names these weights."""
    if not (assembly.checkpoint / RUN_RECORD).is_file():
        return
    record = RunRecord.read(assembly.checkpoint / RUN_RECORD)
    if record.tensor_digest != digest and record.tensor_digest == digest_of(trained):
        # Restoring the base's pooler or its old names gave the same model another digest.
        record.model_copy(update={"tensor_digest": digest}).write(assembly.folder / RUN_RECORD)
    else:
        _copy_if(assembly, RUN_RECORD, belongs=record.tensor_digest == digest)


def copy_graph_records(assembly: Assembly, onnx_sha256: str) -> None:
    """Copy the records that name this ONNX file. A compressed model's run is its teacher's."""
    trained = onnx_sha256
    optional = assembly.recipe.model_kind.optional_files
    present = {name for name in optional if (assembly.checkpoint / name).is_file()}
    if TAGGER_RECORD in present:
        named = TaggerRecord.read(assembly.checkpoint / TAGGER_RECORD).onnx_sha256
        _copy_if(assembly, TAGGER_RECORD, belongs=named == onnx_sha256)
    if COMPRESSION_RECORD in present:
        record = CompressionRecord.read(assembly.checkpoint / COMPRESSION_RECORD)
        belongs = bool(record.students) and record.onnx_sha256 == onnx_sha256
        trained = record.teacher.tensor_digest if belongs else trained
        _copy_if(assembly, COMPRESSION_RECORD, belongs=belongs)
    if RUN_RECORD in present:
        named = RunRecord.read(assembly.checkpoint / RUN_RECORD).tensor_digest
        _copy_if(assembly, RUN_RECORD, belongs=named == trained)


def _copy_if(assembly: Assembly, name: str, *, belongs: bool) -> None:
    if belongs:
        shutil.copyfile(assembly.checkpoint / name, assembly.folder / name)
    else:
        say(f"Leaving out the checkpoint's {name}: it is the record of other weights")


def _remove_built_in_settings(path: Path) -> None:
    # `save_pretrained` stores whatever the tokenizer was last called with.
    content = read_json_object(path)
    if built_in := [setting for setting in BUILT_IN_SETTINGS if content.get(setting)]:
        say(f"Taking the built-in {' and '.join(built_in)} out of {path.name}")
        content |= dict.fromkeys(built_in)
        path.write_bytes(json.dumps(content, ensure_ascii=False, indent=2).encode())
