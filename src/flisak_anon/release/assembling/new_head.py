"""Assembling a new head: the checkpoint's own configuration, tokenizer and weights."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import base_weight_files
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.model_files import read_labels, read_vocabulary
from flisak_anon.bundle.weights import Tensors, read_weight_file
from flisak_anon.errors import BadInputError
from flisak_anon.release.assembling.copying import (
    AssemblyInputs,
    AssemblyResult,
    copy_inherited,
    copy_own_files,
    copy_run_record,
)
from flisak_anon.release.assembling.weights import read_checkpoint, refuse_untrained, write_weights

_SAVE_BOTH = "Save the model and its tokenizer into one folder with `save_pretrained`."


def assemble_new_head(inputs: AssemblyInputs) -> AssemblyResult:
    """Fill the bundle's folder. The base is read only if its folder was given or fetched."""
    copy_inherited(inputs)
    tokenizer = [
        name
        for name in layout.TOKENIZER_FILES
        if (inputs.checkpoint / name).is_file() and name not in inputs.recipe.inherited
    ]
    copy_own_files(inputs, [layout.CONFIG, *tokenizer], remedy=_SAVE_BOTH)
    if read_vocabulary(inputs.folder) is None:
        raise BadInputError(f"The checkpoint {inputs.checkpoint} has no tokenizer.", _SAVE_BOTH)

    # Sorted, so that neither the checkpoint's format nor its shards show in the bytes.
    stored = read_checkpoint(inputs.checkpoint)
    tensors = dict(sorted(next(iter(stored.values())).items()))
    _refuse_other_head(tensors, len(read_labels(inputs.folder)))
    base_files = {}
    if inputs.base is not None:
        base_weights = base_weight_files(layout.list_files(inputs.base))
        if base_weights:
            refuse_untrained(tensors, read_weight_file(inputs.base / base_weights[0]))
        base_files = describe_files(inputs.base, [*inputs.recipe.inherited, *base_weights])
    alike = [name for name in stored if stored[name].keys() == tensors.keys()]
    copied = alike if inputs.published else []
    digest, hashed = write_weights(tensors, inputs.folder, inputs.checkpoint, copied)
    copy_run_record(inputs, digest, tensors)
    return AssemblyResult(hashed, digest, base_files)


def _refuse_other_head(tensors: Tensors, labels: int) -> None:
    head = tensors.get("classifier.weight")
    if head is None or head.shape[:1] != (labels,):
        found = "no classifier.weight" if head is None else f"classifier.weight as {head}"
        raise BadInputError(
            f"The checkpoint has {found}, where its configuration names {labels} labels.",
            "Give a checkpoint of a token classifier, as `flisak-anon train` writes it.",
        )
