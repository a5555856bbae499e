"""The model and tokenizer that fine-tuning starts from, and how a checkpoint of them is saved."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers import AutoModelForTokenClassification, AutoTokenizer, set_seed
from transformers.utils import logging

from flisak_anon.bundle import layout
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.errors import BadInputError
from flisak_anon.training.windows import bio_labels

_SAFELY = {"local_files_only": True, "trust_remote_code": False}


@dataclass(frozen=True)
class Trainable:
    """A model in memory, with the files that are copied unchanged into each checkpoint."""

    model: Any
    tokenizer: Any
    unchanged_files: tuple[Path, ...]

    @property
    def labels(self) -> list[str]:
        """The labels, in the order of the logits."""
        return [label for _, label in sorted(self.model.config.id2label.items())]

    def plain_tokenizer(self) -> Any:
        """Return a `tokenizers.Tokenizer` that neither truncates nor pads."""
        from tokenizers import Tokenizer

        plain = Tokenizer.from_str(self.tokenizer.backend_tokenizer.to_str())
        plain.no_truncation()
        plain.no_padding()
        return plain

    def require_room_for(self, window: int) -> None:
        """Refuse windows longer than the model's positions."""
        longest = min(self.tokenizer.model_max_length, self.model.config.max_position_embeddings)
        if window > longest:
            raise BadInputError(
                f"`window` is {window}, and the model reads at most {longest} tokens.", "Lower it."
            )

    def save(self, folder: Path) -> None:
        """Write a folder that `from_pretrained` loads."""
        self.model.save_pretrained(folder, save_original_format=False)
        _copy(self.unchanged_files, folder)


def load_base(recipe: Recipe, folder: Path, seed: int) -> Trainable:
    """Load a recipe's base. A drop-in keeps its classifier, and a new-head model gets a new one."""
    labels = bio_labels(recipe.labels)
    set_seed(seed)
    has_new_head = recipe.model_kind.base == "extended"
    return load_trainable(folder, recipe.inherited, labels if has_new_head else None)


def load_trainable(
    folder: Path, inherited: Iterable[str] = (), new_labels: list[str] | None = None
) -> Trainable:
    """Load a model folder. The tokenizer is built only from files that a release would ship."""
    # Otherwise transformers warns of a new head's missing weights, and draws a bar for each save.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    present = [name for name in layout.TOKENIZER_FILES if (folder / name).is_file()]
    unchanged = tuple(folder / name for name in inherited or present)
    head: dict[str, Any] = {}
    if new_labels:
        head = {
            "id2label": dict(enumerate(new_labels)),
            "label2id": {label: index for index, label in enumerate(new_labels)},
            "ignore_mismatched_sizes": True,
        }
    try:
        with tempfile.TemporaryDirectory() as shipped:
            _copy((folder / layout.CONFIG, *unchanged), Path(shipped))
            tokenizer = AutoTokenizer.from_pretrained(shipped, **_SAFELY)
        model, report = AutoModelForTokenClassification.from_pretrained(
            folder, dtype="float32", weights_only=True, output_loading_info=True, **head, **_SAFELY
        )
    except Exception as error:  # each weight and tokenizer format fails in its own way
        raise BadInputError(
            f"Cannot load the model in {folder}: {str(error).partition(chr(10))[0]}",
            "Check that it has its configuration, tokenizer files and whole weights.",
        ) from error
    expected = ("classifier.",) if new_labels else ()
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(expected)):
        raise BadInputError(
            f"The model in {folder} lacks {missing[0]}.",
            "Give a whole model; an encoder without a classifier needs the kind `new-head`.",
        )
    return Trainable(model, tokenizer, unchanged)


def _copy(files: Iterable[Path], folder: Path) -> None:
    for file in files:
        shutil.copyfile(file, folder / file.name)
