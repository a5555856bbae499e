"""Evaluation during training, through the whole masking pipeline, and keeping the best weights."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal

from flisak_anon.atomic import atomic_folder
from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.bundle.recipe.training import Selection
from flisak_anon.bundle.run_record import Scores, Validation
from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.masking.models.torch_model import TorchClassifier
from flisak_anon.masking.options import Options
from flisak_anon.progress import say
from flisak_anon.stored import Strict
from flisak_anon.training import machine, selection
from flisak_anon.training.corpus import TrainingCorpus
from flisak_anon.training.loop import TrainingHistory
from flisak_anon.training.selection import describe, person_scores
from flisak_anon.training.start_model import Trainable


class ValidationHistory(Strict):
    """The validation scores of an unfinished run, kept on disk so that it can resume."""

    format_version: Literal[1] = 1
    base_scores: Scores | None = None
    validations: tuple[Validation, ...] = ()


class Validator:
    """Scores checkpoints. A new best one is saved before the history records it."""

    def __init__(
        self,
        trainable: Trainable,
        corpus: TrainingCorpus,
        rule: Selection,
        pipeline: EvaluationSettings,
        folder: Path,
    ) -> None:
        self._trainable, self._corpus, self._rule, self._folder = trainable, corpus, rule, folder
        # The recipe's threshold is not used, because it is chosen later, for the final weights.
        options = Options(mode=pipeline.mode, batch_size=pipeline.batch_size)
        self._anonymiser = Anonymiser(
            TorchClassifier(trainable.model, trainable.tokenizer), options
        )
        self._file = folder / "standings.json"
        self.history = (
            ValidationHistory.read(self._file) if self._file.is_file() else ValidationHistory()
        )

    def measure_base(self) -> None:
        """Score the untrained model, if eligibility depends on it."""
        is_due = self._rule.largest_f1_drop is not None and self.history.base_scores is None
        if is_due and machine.is_first_process():
            say("Scoring the base on the held-out real text")
            self._keep(ValidationHistory(base_scores=self._score(self._corpus.real_validation)))

    def should_continue(self, training: TrainingHistory) -> bool:
        """Evaluate if this step is due, and tell whether training should go on."""
        step = len(training.losses)
        if step % self._rule.every and step != training.planned_steps:
            return True
        done = self.history.validations
        # A resumed run may pass a step that was evaluated before it was killed.
        if machine.is_first_process() and not (done and step <= done[-1].step):
            self._validate(step, fmean(training.losses[done[-1].step if done else 0 :]))
        so_far = [each for each in self.history.validations if each.step <= step]
        return bool(
            machine.from_first_process(not selection.has_run_out_of_patience(self._rule, so_far))
        )

    def choose(self, last_step: int) -> Validation | None:
        """Return the best eligible checkpoint, or None if there is none or its weights are gone.

        The model in memory is that of `last_step`. Eligibility is judged again, because the user
        may have relaxed the F1 limits after a run in which no checkpoint met them.
        """
        base = self.history.base_scores
        judged = tuple(
            each.model_copy(update={"eligible": selection.is_eligible(self._rule, each.real, base)})
            for each in self.history.validations
        )
        self.history = ValidationHistory(base_scores=base, validations=judged)
        chosen = selection.best(self._rule, judged)
        if chosen and chosen.step == last_step and not self.weights_of(chosen).is_dir():
            self._save(chosen)
        return chosen if chosen and self.weights_of(chosen).is_dir() else None

    def weights_of(self, validation: Validation) -> Path:
        """Return the folder that holds the best checkpoint."""
        return self._folder / f"best-{validation.step}"

    def _validate(self, step: int, loss: float) -> None:
        held_out, base = self._corpus.real_validation, self.history.base_scores
        real = self._score(held_out) if held_out else None
        mail = self._corpus.synthetic_validation
        validation = Validation(
            step=step,
            loss=loss,
            synthetic=self._score(mail) if mail else None,
            real=real,
            eligible=selection.is_eligible(self._rule, real, base),
        )
        validations = (*self.history.validations, validation)
        is_best = selection.best(self._rule, validations) is validation
        if is_best:
            self._save(validation)
        self._keep(ValidationHistory(base_scores=base, validations=validations))
        if is_best:
            for beaten in set(self._folder.glob("best-*")) - {self.weights_of(validation)}:
                shutil.rmtree(beaten)
        say(_describe(validation, is_best))

    def _save(self, validation: Validation) -> None:
        with atomic_folder(self.weights_of(validation)) as folder:
            self._trainable.save(folder)

    def _keep(self, history: ValidationHistory) -> None:
        history.write(self._file)
        self.history = history

    def _score(self, texts: Sequence[LabelledText]) -> Scores:
        return person_scores(self._anonymiser, texts)


def _describe(validation: Validation, is_best: bool) -> str:
    sets = {"synthetic": validation.synthetic, "real": validation.real}
    figures = "; ".join(f"{name} {describe(scores)}" for name, scores in sets.items() if scores)
    verdict = " (best so far)" if is_best else "" if validation.eligible else " (not eligible)"
    return f"Step {validation.step}: loss {validation.loss:.4f}; {figures}{verdict}"
