"""Fine-tuning a recipe's base, from its data to a checkpoint with a run record."""

import shutil
from pathlib import Path
from typing import Any

from flisak_anon.atomic import atomic_folder
from flisak_anon.bundle.base_model import pinned_base, require_base_folder
from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.layout import RUN_RECORD
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.bundle.versions import library_versions
from flisak_anon.bundle.weights import tensor_digest
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.progress import say
from flisak_anon.training.corpus import TrainingCorpus, build_corpus, training_settings
from flisak_anon.training.run_folder import RunFolder
from flisak_anon.training.windows import TagEncoder, training_windows

_F1_LIMITS = {"lowest_f1", "largest_f1_drop"}
_LIBRARIES = (
    "accelerate", "faker", "morfeusz2", "numpy", "phonenumbers", "tokenizers", "torch",
    "transformers",
)  # fmt: skip


def train(
    recipe: Recipe, *, base: Path | None = None, out: Path | None = None, restart: bool = False
) -> Path:
    """Train or resume, unless the run has finished, and return its checkpoint's folder.

    `base` is a folder to use instead of the recipe's base. `restart` first deletes the run.
    """
    settings = training_settings(recipe)
    run = RunFolder(recipe.name, out)
    inputs: dict[str, Any] = {
        "base": recipe.base,
        "local base": tensor_digest(require_base_folder(base)) if base else None,
        "labels": recipe.labels,
        "training": settings.model_dump(exclude={"schedule": {"save_every"}}),
        "evaluation": {"mode": recipe.evaluation.mode},
    }
    if not restart:
        run.refuse_changes(inputs)
        if run.checkpoint.is_dir():
            return run.checkpoint
    corpus = build_corpus(recipe)
    inputs |= {"data": {used.source: used.sha256 for used in corpus.data}, "corpus": corpus.summary}
    folder = base or fetch_model(pinned_base(recipe.required_base))
    if restart:
        _restart(run)
    run.refuse_changes(inputs)
    _train(recipe, corpus, folder, run, inputs)
    return run.checkpoint


def _restart(run: RunFolder) -> None:
    from flisak_anon.training.machine import process_count

    if process_count() > 1:
        raise BadInputError("--restart needs a single process.", f"Delete {run.path} first.")
    run.discard()


def _train(
    recipe: Recipe, corpus: TrainingCorpus, base: Path, run: RunFolder, inputs: dict[str, Any]
) -> None:
    # Imported here, so that a finished run or a refusal does not wait for torch.
    from flisak_anon.training import machine
    from flisak_anon.training.layers import require_fewer_layers
    from flisak_anon.training.loop import fit
    from flisak_anon.training.losses import tagging_loss
    from flisak_anon.training.start_model import load_base
    from flisak_anon.training.validation import Validator

    settings = training_settings(recipe)
    trainable = load_base(recipe, base, settings.seed)
    model = trainable.model
    require_fewer_layers(model, settings.exit_layer, "exit_layer")
    trainable.require_room_for(settings.window)
    tags, tokenizer = TagEncoder(trainable.labels, corpus.texts), trainable.plain_tokenizer()
    windows = list(
        training_windows(
            corpus.texts, tokenizer, tags, settings.window, settings.overlap, recipe.evaluation.mode
        )
    )
    tokens = sum(len(window.input_ids) for window in windows)
    if machine.is_first_process():
        run.start(inputs)
        say(
            f"An epoch has {len(corpus.texts):,} texts: {len(windows):,} windows, {tokens:,} tokens"
        )

    validator = Validator(trainable, corpus, settings.selection, recipe.evaluation, run.saves)
    if machine.process_count() == 1:
        model.to(machine.device_type())
    validator.measure_base()
    history = fit(
        model,
        windows,
        tagging_loss(model.classifier, settings.exit_layer),
        settings.schedule,
        seed=settings.seed,
        saves=run.saves,
        title=f"Training {recipe.name}",
        should_continue=validator.should_continue,
    )
    if not machine.is_first_process():
        return
    chosen = validator.choose(last_step=len(history.losses))
    if chosen is None:
        # With no eligible checkpoint, the F1 limits had no effect on training. They are dropped
        # from the recorded inputs, so that the user can relax them without training again.
        run.start(inputs | {"training": settings.model_dump(exclude={"selection": _F1_LIMITS})})
        raise CheckFailedError(
            "No checkpoint that was kept has the F1 on real text that the recipe asks for.",
            "Change the recipe and train again with --restart. Or, to take the last step, set "
            "`lowest_f1` and `largest_f1_drop` so that it wins, and run this command again.",
        )
    with atomic_folder(run.checkpoint) as folder:
        shutil.copytree(validator.weights_of(chosen), folder, dirs_exist_ok=True)
        RunRecord(
            recipe=recipe.name,
            base=recipe.required_base,
            base_was_local=inputs["local base"] is not None,
            tensor_digest=tensor_digest(folder),
            settings=settings,
            data=corpus.data,
            corpus=corpus.summary,
            windows=len(windows),
            tokens=tokens,
            versions=library_versions(_LIBRARIES),
            hardware=machine.describe_hardware(settings.schedule.bf16),
            seconds=round(history.seconds, 1),
            planned_steps=history.planned_steps,
            base_scores=validator.history.base_scores,
            validations=validator.history.validations,
            chosen_step=chosen.step,
        ).write(folder / RUN_RECORD)
    shutil.rmtree(run.saves)
