"""The teacher's checkpoint, and proof that the student gets the corpus that it was trained on."""

from dataclasses import dataclass
from pathlib import Path

from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.layout import RUN_RECORD
from flisak_anon.bundle.loaded_files import files_to_load
from flisak_anon.bundle.recipe import Recipe, load_recipe
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.bundle.weights import tensor_digest
from flisak_anon.errors import BadInputError
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.training.corpus import TrainingCorpus, build_corpus
from flisak_anon.training.finetune import train


@dataclass(frozen=True)
class TrainedTeacher:
    """A checkpoint with its recipe and the record of its run."""

    recipe: Recipe
    folder: Path
    record: RunRecord

    def corpus(self) -> TrainingCorpus:
        """Build the corpus again from the recipe, and check it by count and hash."""
        corpus = build_corpus(self.recipe)
        now, then = corpus.summary, self.record.corpus
        if now != then:
            raise BadInputError(
                f"The teacher was trained on {then.texts:,} texts with sha256 {then.sha256}, "
                f"and its recipe now gives {now.texts:,} with {now.sha256}.",
                f"Use the data editions and library versions in {self.folder / RUN_RECORD}, "
                f"or train it again: flisak-anon train {self.recipe.name} --restart",
            )
        return corpus


def find_teacher(
    recipe_name: str, checkpoint: str | Path | None, base: Path | None
) -> TrainedTeacher:
    """Return the given checkpoint, or else the recipe's own, which is trained if it is absent."""
    recipe = load_recipe(recipe_name)
    if checkpoint is None:
        folder = train(recipe, base=base)
    else:
        folder = fetch_model(
            ModelReference.parse(checkpoint),
            files=lambda names: [*files_to_load(names), *{RUN_RECORD} & set(names)],
        )
    file = folder / RUN_RECORD
    record = RunRecord.read(file) if file.is_file() else None
    if record is None or record.tensor_digest != tensor_digest(folder):
        raise BadInputError(
            f"The teacher {checkpoint or folder} has no {RUN_RECORD} that belongs to its weights, "
            "so its corpus cannot be checked.",
            f"Give a checkpoint of `flisak-anon train {recipe.name}`, or leave --teacher out.",
        )
    return TrainedTeacher(recipe, folder.absolute(), record)
