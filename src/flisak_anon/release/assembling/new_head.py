"""A new head: the checkpoint's own configuration, tokenizer and weights."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import base_weight_files
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.model_files import read_labels, read_vocabulary
from flisak_anon.bundle.weights import Tensors, read_weight_file
from flisak_anon.errors import BadInputError
from flisak_anon.release.assembling.parts import (
    Assembled,
    Assembly,
    copy_inherited,
    copy_own_files,
    copy_run_record,
)
from flisak_anon.release.assembling.weights import read_checkpoint, refuse_untrained, write_weights

_SAVE_BOTH = "Save the model and its tokenizer into one folder with `save_pretrained`."


def assemble_new_head(assembly: Assembly) -> Assembled:
    """Fill the bundle's folder. The base is read only if there is one at hand."""
    copy_inherited(assembly)
    tokenizer = [
        name
        for name in layout.TOKENIZER_FILES
        if (assembly.checkpoint / name).is_file() and name not in assembly.recipe.inherited
    ]
    copy_own_files(assembly, [layout.CONFIG, *tokenizer], remedy=_SAVE_BOTH)
    if read_vocabulary(assembly.folder) is None:
        raise BadInputError(f"The checkpoint {assembly.checkpoint} has no tokenizer.", _SAVE_BOTH)

    # Sorted, so that neither the checkpoint's format nor its shards show in the bytes.
    stored = read_checkpoint(assembly.checkpoint)
    tensors = dict(sorted(next(iter(stored.values())).items()))
    _refuse_other_head(tensors, len(read_labels(assembly.folder)))
    base_files = {}
    if assembly.base is not None:
        base_weights = base_weight_files(layout.list_files(assembly.base))
        if base_weights:
            refuse_untrained(tensors, read_weight_file(assembly.base / base_weights[0]))
        base_files = describe_files(assembly.base, [*assembly.recipe.inherited, *base_weights])
    alike = [name for name in stored if stored[name].keys() == tensors.keys()]
    untouched = alike if assembly.published else []
    digest, hashed = write_weights(tensors, assembly.folder, assembly.checkpoint, untouched)
    copy_run_record(assembly, digest, tensors)
    return Assembled(hashed, digest, base_files)


def _refuse_other_head(tensors: Tensors, labels: int) -> None:
    head = tensors.get("classifier.weight")
    if head is None or head.shape[:1] != (labels,):
        found = "no classifier.weight" if head is None else f"classifier.weight as {head}"
        raise BadInputError(
            f"The checkpoint has {found}, where its configuration names {labels} labels.",
            "Give a checkpoint of a token classifier, as `flisak-anon train` writes it.",
        )
