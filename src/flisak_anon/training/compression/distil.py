"""Distilling a teacher into one student for each seed. Each stage is saved, for resuming."""

import math
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from flisak_anon.atomic import atomic_folder
from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.recipe.compression import CompressionSettings, WordList
from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.stored import Strict, read_text
from flisak_anon.training.compression.graph import require_exportable
from flisak_anon.training.compression.student import prune, with_teacher_logits
from flisak_anon.training.compression.teacher import TrainedTeacher
from flisak_anon.training.compression.vocabulary import count_pieces, trim
from flisak_anon.training.corpus import TrainingCorpus
from flisak_anon.training.layers import require_fewer_layers
from flisak_anon.training.loop import fit
from flisak_anon.training.losses import distillation_loss
from flisak_anon.training.start_model import load_trainable
from flisak_anon.training.windows import TagEncoder, Window, as_model_input, training_windows

_METRICS_FILE = "lesson.json"


class StudentMetrics(Strict):
    """One student's training. `loss` is the mean over the last tenth of the steps."""

    steps: int
    seconds: float
    loss: float


class Distillation:
    """The teacher, the trimmed tokenizer, and the corpus as that tokenizer splits it."""

    def __init__(
        self,
        settings: CompressionSettings,
        teacher: TrainedTeacher,
        corpus: TrainingCorpus,
        more_texts: Sequence[LabelledText],
        folder: Path,
    ) -> None:
        """The student reads a share of the teacher's `corpus`, and all of `more_texts`."""
        self._settings, self._folder = settings, folder
        loaded = load_trainable(teacher.folder)
        self.teacher = loaded.model
        require_exportable(self.teacher.config)
        require_fewer_layers(self.teacher, settings.layers, "compression.layers")
        # The vocabulary is trimmed before training, because trimming changes how words are split.
        whole, mode = loaded.plain_tokenizer(), teacher.recipe.evaluation.mode
        all_texts = (*corpus.texts, *more_texts)
        texts = [as_model_input(text, mode).text for text in all_texts]
        counts = count_pieces(whole, texts, map(_words, settings.word_lists))
        self.trimmed = trim(whole, counts, settings.vocabulary)
        tags, windowing = TagEncoder(loaded.labels, all_texts), teacher.record.settings
        of_corpus, of_more_texts = (
            list(
                training_windows(
                    part, self.trimmed.tokenizer, tags, windowing.window, windowing.overlap, mode
                )
            )
            for part in (corpus.texts, more_texts)
        )
        self.windows = _sample(of_corpus, settings.corpus_share) + of_more_texts

    def student(self, seed: int) -> tuple[Any, StudentMetrics]:
        """Return this seed's student, training it unless that is done."""
        kept, saves = self._folder / f"student-{seed}", self._folder / "saves" / str(seed)
        if not kept.is_dir():
            settings = self._settings
            model = prune(self.teacher, settings.layers, self.trimmed.old_ids)
            history = fit(
                model,
                self._windows_with_logits,
                distillation_loss(settings.gold_weight, settings.temperature),
                settings.schedule,
                seed=seed,
                saves=saves,
                title=f"Distilling with seed {seed}",
            )
            steps = len(history.losses)
            loss = fmean(history.losses[-max(steps // 10, 1) :])
            with atomic_folder(kept) as folder:
                model.save_pretrained(folder)
                metrics = StudentMetrics(steps=steps, seconds=round(history.seconds, 1), loss=loss)
                metrics.write(folder / _METRICS_FILE)
            shutil.rmtree(saves)
        return type(self.teacher).from_pretrained(kept).eval(), StudentMetrics.read(
            kept / _METRICS_FILE
        )

    @cached_property
    def _windows_with_logits(self) -> Sequence[Window]:
        folder = self._folder / "saves" / "teacher-logits"
        old_ids, bf16 = self.trimmed.old_ids, self._settings.schedule.bf16
        return with_teacher_logits(self.teacher, self.windows, old_ids, folder, bf16=bf16)


def _sample(windows: list[Window], share: float) -> list[Window]:
    chosen = Random(0).sample(range(len(windows)), math.ceil(len(windows) * share))
    return [windows[index] for index in sorted(chosen)]


def _words(source: WordList) -> list[str]:
    reference = ModelReference(repository=source.repository, revision=source.revision)
    pieces = read_text(fetch_model(reference, files=["vocab.txt"]) / "vocab.txt").split("\n")
    return [piece for piece in pieces if len(piece) > 1 and piece.isalpha()][: source.words]
