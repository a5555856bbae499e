"""A new head: the checkpoint's own configuration, tokenizer and weights."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.base import base_weight_files
from flisak_anon.bundle.hashing import describe_files
from flisak_anon.bundle.model_files import read_labels, read_vocabulary
from flisak_anon.bundle.weights import Tensors, read_weight_file
from flisak_anon.errors import BadInputError
from flisak_anon.release.assembling.parts import Assembled, Job, copy_inherited, copy_own_files
from flisak_anon.release.assembling.records import copy_run_record
from flisak_anon.release.assembling.weights import read_checkpoint, refuse_untrained, write_weights

_SAVE_BOTH = "Save the model and its tokenizer into one folder with `save_pretrained`."


def assemble_new_head(job: Job) -> Assembled:
    """Fill the job's folder. The base is read only if there is one at hand."""
    copy_inherited(job)
    tokenizer = [
        name
        for name in layout.TOKENIZER_FILES
        if (job.checkpoint / name).is_file() and name not in job.recipe.inherited
    ]
    copy_own_files(job, [layout.CONFIG, *tokenizer], remedy=_SAVE_BOTH)
    if read_vocabulary(job.folder) is None:
        raise BadInputError(f"The checkpoint {job.checkpoint} has no tokenizer.", _SAVE_BOTH)

    # Sorted, so that neither the checkpoint's format nor its shards show in the bytes.
    tensors = dict(sorted(next(iter(read_checkpoint(job.checkpoint).values())).items()))
    _refuse_other_head(tensors, len(read_labels(job.folder)))
    base_files = {}
    if job.base is not None:
        base_weights = base_weight_files(layout.list_files(job.base))
        if base_weights:
            refuse_untrained(tensors, read_weight_file(job.base / base_weights[0]))
        base_files = describe_files(job.base, [*job.recipe.inherited, *base_weights])
    digest, hashed = write_weights(tensors, job.folder, job.checkpoint)
    copy_run_record(job, digest, tensors)
    return Assembled(hashed, digest, base_files)


def _refuse_other_head(tensors: Tensors, labels: int) -> None:
    head = tensors.get("classifier.weight")
    if head is None or head.shape[:1] != (labels,):
        found = "no classifier.weight" if head is None else f"classifier.weight as {head}"
        raise BadInputError(
            f"The checkpoint has {found}, where its configuration names {labels} labels.",
            "Give a checkpoint of a token classifier, as `flisak-anon train` writes it.",
        )
