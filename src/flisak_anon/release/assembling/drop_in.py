"""Assembling a drop-in: the base's own files, with new weights under the base's tensor names."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import base_weight_files
from flisak_anon.bundle.hashing import describe_files, file_sha256
from flisak_anon.bundle.model_files import (
    label_fault,
    read_json_object,
    read_labels,
    read_vocabulary,
    some_of,
)
from flisak_anon.bundle.weights import Tensors, is_constant_buffer, read_weight_file
from flisak_anon.bundle.weights.keys import (
    classifier_tensors,
    current_name,
    describe_shapes,
    shape_differences,
)
from flisak_anon.bundle.weights.safetensors_file import has_torch_format
from flisak_anon.errors import BadInputError
from flisak_anon.progress import say
from flisak_anon.release.assembling.copying import (
    AssemblyInputs,
    AssemblyResult,
    copy_inherited,
    copy_run_record,
)
from flisak_anon.release.assembling.weights import read_checkpoint, refuse_untrained, write_weights

# These change what a model computes without changing the shape of any tensor.
_ARCHITECTURE_SETTINGS = (
    "model_type", "num_attention_heads", "n_heads", "hidden_act", "activation", "layer_norm_eps",
    "position_embedding_type",
)  # fmt: skip
_GIVE_FINE_TUNED = "Give a checkpoint that was fine-tuned from this base, with its head kept."


def assemble_drop_in(inputs: AssemblyInputs) -> AssemblyResult:
    """Fill the bundle's folder with the inherited files and both weight files."""
    base = inputs.base
    assert base is not None
    copy_inherited(inputs)
    base_weights = base_weight_files(layout.list_files(base))
    if not base_weights:
        raise BadInputError(
            f"The base {base} holds no weights, and a drop-in takes its keys from them.",
            f"Add the base's {layout.PICKLED} or {layout.SAFETENSORS}.",
        )
    with ThreadPoolExecutor(1) as pool:
        # Hashed while torch is being imported, which leaves a core idle.
        base_files = pool.submit(describe_files, base, [*inputs.recipe.inherited, *base_weights])
        stored = read_checkpoint(inputs.checkpoint)
        _refuse_other_settings(inputs.checkpoint, base)
        original = read_weight_file(base / base_weights[0])
        trained = next(iter(stored.values()))
        tensors = _under_base_keys(trained, original)
        refuse_untrained(tensors, original)
        copied = _files_to_keep(inputs, stored, tensors)
        digest, hashed = write_weights(tensors, inputs.folder, inputs.checkpoint, copied)
    copy_run_record(inputs, digest, trained)
    return AssemblyResult(hashed, digest, base_files.result(), describe_shapes(original))


def _refuse_other_settings(checkpoint: Path, base: Path) -> None:
    base_labels = read_labels(base)
    if fault := label_fault(base_labels):
        raise BadInputError(
            f"The base cannot have a drop-in: {fault}.", "Use a recipe of the kind new-head."
        )
    vocabulary = read_vocabulary(checkpoint)
    if vocabulary and vocabulary != (read_vocabulary(base) or vocabulary):
        raise BadInputError("The checkpoint's vocabulary is not the base's.", _GIVE_FINE_TUNED)
    if not (checkpoint / layout.CONFIG).is_file():
        say(f"The checkpoint has no {layout.CONFIG}, so its labels are taken to be the base's")
        return

    labels = read_labels(checkpoint)
    if labels != base_labels:
        other = sorted(set(labels).symmetric_difference(base_labels))
        fault = f"they differ in {some_of(other)}" if other else "they are in another order"
        raise BadInputError(
            f"The checkpoint has other labels than the base: {fault}.",
            f"{_GIVE_FINE_TUNED} For new labels, use a recipe of the kind new-head.",
        )
    ours, theirs = (read_json_object(folder / layout.CONFIG) for folder in (checkpoint, base))
    for key in _ARCHITECTURE_SETTINGS:
        if key in ours and key in theirs and ours[key] != theirs[key]:
            raise BadInputError(
                f"The checkpoint has {key} = {ours[key]}, where the base has {theirs[key]}.",
                _GIVE_FINE_TUNED,
            )


def _under_base_keys(trained: Tensors, original: Tensors) -> Tensors:
    faults = shape_differences(
        describe_shapes(classifier_tensors(trained)), describe_shapes(classifier_tensors(original))
    )
    if faults:
        raise BadInputError(
            f"The checkpoint does not fit the base: it {'; it '.join(faults)}.", _GIVE_FINE_TUNED
        )
    by_name = {current_name(name): tensor for name, tensor in trained.items()}
    return {
        name: tensor if is_constant_buffer(name) else by_name.get(current_name(name), tensor)
        for name, tensor in original.items()
    }


def _files_to_keep(
    inputs: AssemblyInputs, stored: dict[str, Tensors], tensors: Tensors
) -> list[str]:
    """Return the checkpoint's weight files that are copied, since saving would change the bytes."""
    pickled, safetensors = stored.get(layout.PICKLED), stored.get(layout.SAFETENSORS)
    has_base_keys = bool(
        pickled and pickled.keys() == tensors.keys() and _is_part_of(pickled, tensors)
    )
    safetensors_fits = bool(
        safetensors
        and _is_part_of(safetensors, tensors)
        and all(name in safetensors or is_constant_buffer(name) for name in tensors)
    )
    is_in_order = has_base_keys and list(pickled or ()) == list(tensors)
    has_format = safetensors_fits and has_torch_format(inputs.checkpoint / layout.SAFETENSORS)
    if is_in_order and has_format:
        return [layout.PICKLED, layout.SAFETENSORS]
    # Fixing the key order or the header's `format` changes a file's hash, so a published file is
    # kept as it is.
    if inputs.published or (has_base_keys and _is_pinned(inputs)):
        fits = {layout.PICKLED: has_base_keys, layout.SAFETENSORS: safetensors_fits}
        return [name for name, keep in fits.items() if keep]
    return [layout.PICKLED] if is_in_order else []


def _is_pinned(inputs: AssemblyInputs) -> bool:
    pins = [files.get(layout.PICKLED) for files in inputs.recipe.pins.values()]
    pinned = {pin.sha256 for pin in pins if pin}
    return bool(pinned) and file_sha256(inputs.checkpoint / layout.PICKLED) in pinned


def _is_part_of(stored: Tensors, tensors: Tensors) -> bool:
    # The trained tensors came from `stored`, so only those taken from the base need comparing.
    trained = classifier_tensors(stored)
    return all(
        name in tensors and (current_name(name) in trained or tensor.equals(tensors[name]))
        for name, tensor in stored.items()
    )
