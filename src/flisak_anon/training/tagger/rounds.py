"""Training a word tagger as a recipe says: its tables, a first round, a teacher, a second round.

Each stage leaves its result in the run's folder, so an interrupted run loses at most one epoch.
"""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch

from flisak_anon.atomic import atomic_folder
from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.tagger import Round, TaggerSettings, Teaching
from flisak_anon.bundle.tagger_record import (
    TEACHER_FILE,
    RoundRecord,
    ScoringTeacher,
    TaggerRecord,
    TeacherRecord,
)
from flisak_anon.bundle.versions import library_versions
from flisak_anon.corpora.labelled import CorpusDocument
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.masking.models.tagger.classifier import WordTagger
from flisak_anon.masking.models.tagger.features import Featuriser
from flisak_anon.masking.models.torch_model import TorchClassifier
from flisak_anon.progress import say
from flisak_anon.training import machine
from flisak_anon.training.compression.teacher import TrainedTeacher
from flisak_anon.training.datasets import name_list_paths
from flisak_anon.training.generator.names import NameFiles
from flisak_anon.training.mixture import Mixture
from flisak_anon.training.selection import describe, person_scores
from flisak_anon.training.tagger import tables, teaching
from flisak_anon.training.tagger.batches import Batches
from flisak_anon.training.tagger.export import export
from flisak_anon.training.tagger.fitting import fit
from flisak_anon.training.tagger.network import Network
from flisak_anon.training.windows import bio_labels

_LIBRARIES = ("faker", "morfeusz2", "numpy", "onnx", "onnxruntime", "torch")
# Of XLM-R's 768 axes. Training chooses which of their directions the shipped table keeps.
_AXES_KEPT = 512
_WORDS_CACHED = 2**20


class TaggerRun:
    """The network, its training text and the folder that holds each finished stage."""

    def __init__(
        self, recipe: Recipe, settings: TaggerSettings, mixture: Mixture, base: Path, folder: Path
    ) -> None:
        self._recipe, self._settings = recipe, settings
        self._mixture, self._folder = mixture, folder
        self._labels = bio_labels(recipe.labels)
        self._tables = folder / "tables"
        self._rounds: list[RoundRecord] = []
        self._teacher: TeacherRecord | None = None
        base_ids = tables.write_pieces(base, self._tables)
        if not (self._tables / layout.TAGGER_LEXICON).is_file():
            say("Counting names and words for the lexicon")
            lists = name_list_paths(recipe, settings.mail) if settings.mail else {}
            texts = (
                " ".join(sentence.text for sentence in document.sentences)
                for document in mixture.training_documents()
            )
            tables.write_lexicon(NameFiles(**lists) if lists else None, texts, self._tables)
        self._featuriser = Featuriser.load(self._tables, words_cached=_WORDS_CACHED)
        torch.manual_seed(settings.seed)
        vectors = torch.from_numpy(tables.piece_vectors(base, base_ids, _AXES_KEPT))
        self._network = Network(settings.network, vectors, len(self._labels))

    def train_round(self, settings: Round) -> None:
        """Train the network for one more round, and score it on the validation sets."""
        number, epochs_before = len(self._rounds) + 1, sum(len(r.epochs) for r in self._rounds)

        def batches_of(epoch: int) -> Batches:
            texts = self._mixture.epoch(epochs_before + epoch).texts
            seed = f"{self._settings.seed}/{epochs_before + epoch}"
            return Batches(texts, self._featuriser, self._labels, settings.words_in_a_batch, seed)

        save = self._folder / f"round-{number}.pt"
        epochs = fit(self._network, self._labels, settings, batches_of, f"Round {number}", save)
        with atomic_folder(self._folder / f"round-{number}") as folder:
            export(self._network, self._labels, self._settings.masking, self._tables, folder)
        anonymiser = Anonymiser.load(self._folder / f"round-{number}")
        scores = {
            name: person_scores(anonymiser, texts)
            for name, texts in self._mixture.validation.items()
        }
        say("\n".join(f"  {name}: {describe(each)}" for name, each in scores.items()))
        self._rounds.append(RoundRecord(epochs=tuple(epochs), validation=scores))

    def ask_teacher(self, teacher: TrainedTeacher, settings: Teaching) -> Path:
        """Have the teacher read the unlabelled sources, and return the folder of its scores."""
        folder = self._folder / "teacher-scores"
        if (folder / TEACHER_FILE).is_file():
            return folder
        device = "cuda" if machine.device_type() == "cuda" else "cpu"
        model = TorchClassifier.load(teacher.folder, device=device, threads=None)
        tagger = WordTagger(self._folder / "round-1")
        for name, passages in self._passages.items():
            if not (file := _scores_file(folder, name)).is_file():
                chosen = teaching.choose_passages(passages, tagger, settings.characters[name])
                with torch.autocast(device, torch.bfloat16, enabled=machine.supports_bf16()):
                    teaching.score_passages(chosen, model, tagger, file)
        digest = teacher.record.tensor_digest
        ScoringTeacher(recipe=teacher.recipe.name, tensor_digest=digest).write(
            folder / TEACHER_FILE
        )
        return folder

    def add_labels(self, scores: Path, settings: Teaching) -> None:
        """Label the unlabelled sources by a teacher's scores, for every later epoch to read."""
        tagger, characters = WordTagger(self._folder / "round-1"), {}
        for name, passages in self._passages.items():
            language = self._mixture.unlabelled[name][0].sentences[0].language
            share = 0.5 if language in settings.averaged_languages else 0
            texts = teaching.label_passages(passages, _scores_file(scores, name), tagger, share)
            documents = [CorpusDocument("", (replace(text, language=language),)) for text in texts]
            self._mixture.add_labels(name, documents)
            characters[Path(name).name] = sum(len(text.text) for text in texts)
        teacher = ScoringTeacher.read(scores / TEACHER_FILE)
        self._teacher = TeacherRecord(
            recipe=teacher.recipe, tensor_digest=teacher.tensor_digest, characters=characters
        )

    @cached_property
    def _passages(self) -> dict[str, list[str]]:
        unlabelled = self._mixture.unlabelled
        return {name: teaching.cut_passages(documents) for name, documents in unlabelled.items()}

    def write_checkpoint(self, checkpoint: Path, *, base_was_local: bool) -> None:
        """Write the finished model with its record."""
        with atomic_folder(checkpoint) as folder:
            export(self._network, self._labels, self._settings.masking, self._tables, folder)
            TaggerRecord(
                recipe=self._recipe.name,
                base=self._recipe.required_base,
                base_was_local=base_was_local,
                onnx_sha256=file_sha256(folder / layout.QUANTISED_ONNX),
                settings=self._settings,
                data=self._mixture.data,
                rounds=tuple(self._rounds),
                teacher=self._teacher,
                hardware=machine.describe_processor(),
                versions=library_versions(_LIBRARIES),
            ).write(folder / layout.TAGGER_RECORD)


def _scores_file(folder: Path, source: str) -> Path:
    return folder / f"{Path(source).name}.npz"
