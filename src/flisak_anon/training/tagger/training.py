"""Starting, resuming or finding the run of a word tagger's recipe."""

from pathlib import Path
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import pinned_base, require_base_folder
from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.tagger import TaggerSettings
from flisak_anon.bundle.tagger_record import TEACHER_FILE, ScoringTeacher, TaggerRecord
from flisak_anon.errors import BadInputError
from flisak_anon.training.compression.teacher import find_teacher
from flisak_anon.training.mixture import Mixture
from flisak_anon.training.run_folder import RunFolder

# Changing one of these exports the model again, and trains nothing twice.
_NOT_TRAINING = {"masking", "validation", "conflicts_of_interest"}


def train_tagger(
    recipe: Recipe,
    *,
    teacher: str | Path | None = None,
    base: Path | None = None,
    out: Path | None = None,
    restart: bool = False,
) -> Path:
    """Return the folder of the recipe's word tagger, training what is still to be trained.

    `teacher` is the teacher's checkpoint, or the folder of its scores that an earlier run left.
    Without it, the teacher's own recipe is trained once it is needed.
    """
    settings = recipe.tagger
    if settings is None:
        raise BadInputError(f"The recipe {recipe.name} has no `tagger` table.", "Add one.")
    run = RunFolder(recipe.name, out)
    inputs: dict[str, Any] = {
        "base": recipe.base,
        "tagger": settings.model_dump(exclude=_NOT_TRAINING),
    }
    if not restart:
        run.refuse_changes(inputs)
        record_file = run.checkpoint / layout.TAGGER_RECORD
        if record_file.is_file() and TaggerRecord.read(record_file).settings == settings:
            return run.checkpoint
    mixture = Mixture(recipe, settings.sources, settings.mail, settings.validation, settings.seed)
    _require_budgets(settings, mixture)
    folder = require_base_folder(base) if base else fetch_model(pinned_base(recipe.required_base))
    inputs["data"] = {used.source: used.sha256 for used in mixture.data}
    if restart:
        run.discard()
    run.refuse_changes(inputs)

    # Imported here, so that a finished run or a refusal does not wait for torch.
    from flisak_anon.training.tagger.rounds import TaggerRun

    run.start(inputs)
    rounds = TaggerRun(recipe, settings, mixture, folder, run.path)
    rounds.train_round(settings.first_round)
    if teaching := settings.teaching:
        if teacher and (Path(teacher) / TEACHER_FILE).is_file():
            scores = Path(teacher)
            _keep_to_teacher(run, inputs, ScoringTeacher.read(scores / TEACHER_FILE).tensor_digest)
        else:
            trained = find_teacher(teaching.teacher, teacher, base)
            _keep_to_teacher(run, inputs, trained.record.tensor_digest)
            scores = rounds.ask_teacher(trained, teaching)
        rounds.add_labels(scores, teaching)
        rounds.train_round(teaching.round)
    rounds.write_checkpoint(run.checkpoint, base_was_local=base is not None)
    return run.checkpoint


def _keep_to_teacher(run: RunFolder, inputs: dict[str, Any], digest: str) -> None:
    """Refuse to resume a run with another teacher than it began with."""
    inputs["teacher"] = digest
    run.refuse_changes(inputs)
    run.start(inputs)


def _require_budgets(settings: TaggerSettings, mixture: Mixture) -> None:
    """Without a teacher, unlabelled text only feeds the lexicon, and needs no budget."""
    if settings.teaching and settings.teaching.characters.keys() != mixture.unlabelled.keys():
        raise BadInputError(
            "`tagger.teaching.characters` does not name exactly the unlabelled sources.",
            f"Give a number for each of: {', '.join(mixture.unlabelled) or 'none'}.",
        )
