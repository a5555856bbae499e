"""Writing both weight files, while the checks that need every byte run beside it."""

import shutil
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from flisak_anon.bundle.hashing import FileEntry, describe_file
from flisak_anon.bundle.layout import PICKLED, SAFETENSORS
from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.weights import Tensors, digest_of, read_weight_file, weight_files
from flisak_anon.bundle.weights.keys import classifier_tensors, is_untrained
from flisak_anon.bundle.weights.pickle_file import write_pickled
from flisak_anon.bundle.weights.safetensors_file import write_safetensors
from flisak_anon.errors import BadInputError
from flisak_anon.progress import progress


def read_checkpoint(checkpoint: Path) -> dict[str, Tensors]:
    """Return the tensors of each weight file in a checkpoint. If there are two, they must agree."""
    found = {name: read_weight_file(checkpoint / name) for name in weight_files(checkpoint)}
    if not found:
        raise BadInputError(
            f"The checkpoint {checkpoint} holds neither {SAFETENSORS} nor {PICKLED}.",
            "Give the folder that `flisak-anon train` or `save_pretrained` wrote.",
        )
    (first, ours), *others = (
        (name, classifier_tensors(tensors)) for name, tensors in found.items()
    )
    for name, theirs in others:
        if ours.keys() != theirs.keys() or not all(ours[key].equals(theirs[key]) for key in ours):
            raise BadInputError(
                f"{first} and {name} in {checkpoint} hold different weights.",
                "One of them is left over from an earlier run: remove it.",
            )
    return found


def refuse_untrained(tensors: Tensors, base: Tensors) -> None:
    """Stop a release that would only repeat its base."""
    if is_untrained(tensors, base):
        raise BadInputError(
            "The checkpoint holds only the base's own weights.",
            "Give the fine-tuned checkpoint, not the base.",
        )


def write_weights(
    tensors: Tensors, folder: Path, checkpoint: Path, copied: Collection[str] = ()
) -> tuple[str, dict[str, FileEntry]]:
    """Return the tensor digest and both files' hashes. Those in `copied` keep their bytes."""

    def write(name: str) -> FileEntry:
        if name in copied:
            shutil.copyfile(checkpoint / name, folder / name)
        elif name == SAFETENSORS:
            return write_safetensors(folder / name, tensors)
        else:
            write_pickled(folder / name, tensors)
        return describe_file(folder / name)

    with ThreadPoolExecutor(4) as pool, progress("Writing the weights", 4) as advance:
        written = {name: pool.submit(write, name) for name in (PICKLED, SAFETENSORS)}
        digest, finite = pool.submit(digest_of, tensors), pool.submit(_refuse_non_finite, tensors)
        running: list[Future[Any]] = [*written.values(), digest, finite]
        for _ in as_completed(running):
            advance(1)
    finite.result()
    return digest.result(), {name: entry.result() for name, entry in written.items()}


def _refuse_non_finite(tensors: Tensors) -> None:
    if broken := [name for name, tensor in tensors.items() if not tensor.is_finite()]:
        raise BadInputError(
            f"The checkpoint has NaN or infinite values in {some_of(broken)}.",
            "Its training diverged: give an earlier checkpoint, or train at a lower rate.",
        )
