"""Adapting a word tagger to a user's own labelled text, in minutes and with nothing downloaded.

Three things guard against forgetting. The steps are small; every epoch also replays general text;
and the tuned weights are averaged with the old ones, as in WiSE-FT (Wortsman and others, 2022).
The result is then scored on general text too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from flisak_anon.atomic import atomic_folder
from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.bundle.recipe.tagger import Round
from flisak_anon.bundle.run_record import Scores
from flisak_anon.bundle.tagger_record import TaggerRecord, Tuning
from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.corpora.reading import read_corpus
from flisak_anon.errors import BadInputError
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.masking.kinds import MODEL_KINDS, PERSON, kind_of
from flisak_anon.masking.models.loading import locate
from flisak_anon.masking.models.tagger.classifier import WordTagger
from flisak_anon.resources import shipped
from flisak_anon.training.generator.mail import generate
from flisak_anon.training.sampling import count_names
from flisak_anon.training.selection import person_scores

FEWEST_TEXTS = 20
_HELD_OUT_SHARE = 0.2
_LEARNING_RATE = 5e-4
_REPLAYED_FOR_A_CHARACTER = 4
_SHARE_OF_TUNED_WEIGHTS = 0.7
# The user's text is read until about this much of it has been seen.
_CHARACTERS_TO_READ = 1_200_000
_FEWEST_EPOCHS, _MOST_EPOCHS = 2, 8
_CHARACTERS_IN_A_GENERATED_TEXT = 100
# A change smaller than these is within the noise of so few texts.
_F1_SLACK, _LEAK_SLACK = 0.02, 0.005


@dataclass(frozen=True)
class BeforeAndAfter:
    """The scores of the whole pipeline on one set, which no epoch has read."""

    before: Scores
    after: Scores

    @property
    def is_worse(self) -> bool:
        """Whether the tuned model leaks more, or has a lower F1, by more than noise."""
        return (
            self.after.leak_rate > self.before.leak_rate + _LEAK_SLACK
            or self.after.f1 < self.before.f1 - _F1_SLACK
        )


@dataclass(frozen=True)
class TuningResult:
    """How the tuned model fares on the user's held-out texts, and on general office text."""

    training_texts: int
    held_out: BeforeAndAfter
    general: BeforeAndAfter


def tune(
    data: Sequence[Path], out: Path, *, model: str | Path | None = None, seed: int = 0
) -> TuningResult:
    """Write a tuned copy of `model`, by default the embedded one, to the folder `out`."""
    training, held_out = _divide(_read(data), seed)
    start = locate(model)
    if not (start / layout.TAGGER_RECORD).is_file():
        raise BadInputError(
            f"{model or 'The embedded model'} is not a word tagger with its record.",
            "Give the folder of one with --model. Other models are fine-tuned by `train`.",
        )
    _require_replaceable(out)
    record = TaggerRecord.read(start / layout.TAGGER_RECORD)
    general = read_corpus(shipped("release") / "data" / "office-validation.jsonl").texts
    with atomic_folder(out) as folder:
        # The weights can give away the names that they were tuned on.
        folder.chmod(0o700)
        _train(start, record, training, folder, seed)
        before, after = Anonymiser.load(start), Anonymiser.load(folder)
        own, other = (
            BeforeAndAfter(person_scores(before, texts), person_scores(after, texts))
            for texts in (held_out, general)
        )
        tuning = Tuning(
            tuned_from=record.onnx_sha256,
            training_texts=len(training),
            held_out_before=own.before,
            held_out_after=own.after,
        )
        sha256 = file_sha256(folder / layout.QUANTISED_ONNX)
        changes = {"onnx_sha256": sha256, "tunings": (*record.tunings, tuning)}
        record.model_copy(update=changes).write(folder / layout.TAGGER_RECORD)
    return TuningResult(len(training), own, other)


def _read(data: Sequence[Path]) -> list[LabelledText]:
    # By text, so that none is both trained on and held out. A later correction wins.
    texts: dict[str, LabelledText] = {}
    for path in data:
        read = read_corpus(path).texts
        labelled = {PERSON, *(kind_of(span.label) for text in read for span in text.spans)}
        unlabelled = frozenset(MODEL_KINDS) - labelled
        texts |= {t.text: replace(t, unlabelled_kinds=unlabelled) for t in read if t.text.strip()}
    return list(texts.values())


def _divide(texts: list[LabelledText], seed: int) -> tuple[list[LabelledText], list[LabelledText]]:
    if len(texts) < FEWEST_TEXTS:
        raise BadInputError(
            f"Tuning needs {FEWEST_TEXTS} different texts, and there are {len(texts)}.",
            "Label more of them.",
        )
    if sum(count_names(text) > 0 for text in texts) < 2:
        raise BadInputError(
            "Fewer than two texts label a person, so tuning would teach that there are none.",
            'Give each name a span with the label "PERSON".',
        )
    Random(seed).shuffle(texts)
    # Texts that name someone come first, so that both parts get their share of them.
    texts.sort(key=lambda text: not count_names(text))
    every = round(1 / _HELD_OUT_SHARE)
    return [text for index, text in enumerate(texts) if index % every], texts[::every]


def _require_replaceable(out: Path) -> None:
    record_file = out / layout.TAGGER_RECORD
    is_tuned = record_file.is_file() and TaggerRecord.read(record_file).tunings
    own = {
        layout.CONFIG,
        *layout.TAGGER_TABLES,
        layout.QUANTISED_ONNX,
        layout.PARITY,
        record_file.name,
    }
    present = set(layout.list_files(out))
    if out.is_file() or (present and not (is_tuned and present <= own)):
        raise BadInputError(
            f"{out} holds something other than a tuned model.", "Give a new or empty folder."
        )


def _train(
    start: Path, record: TaggerRecord, texts: Sequence[LabelledText], folder: Path, seed: int
) -> None:
    # Imported here, so that a refusal does not wait for torch.
    import torch

    from flisak_anon.training.tagger.batches import Batches
    from flisak_anon.training.tagger.export import export
    from flisak_anon.training.tagger.fitting import fit
    from flisak_anon.training.tagger.graph import read_network

    torch.manual_seed(seed)
    tagger = WordTagger(start)
    network = read_network(start / layout.QUANTISED_ONNX, record.settings.network)
    # It would move the vectors of all the pieces that this text never shows.
    network.piece_projection.requires_grad_(False)
    characters = sum(len(text.text) for text in texts)
    epochs = min(max(_CHARACTERS_TO_READ // characters, _FEWEST_EPOCHS), _MOST_EPOCHS)
    teaching = record.settings.teaching
    last_round = teaching.round if teaching else record.settings.first_round
    settings = Round(
        epochs=epochs,
        learning_rate=_LEARNING_RATE,
        weight_decay=0,
        words_in_a_batch=768,
        # Any other weight would shift every score, and the model's threshold would no longer fit.
        person_weight=last_round.person_weight,
    )

    files = sorted((shipped("release") / "data" / "written").glob("*.jsonl"))
    written = [text for file in files for text in read_corpus(file).texts]

    def batches_of(epoch: int) -> Batches:
        replayed = _REPLAYED_FOR_A_CHARACTER * characters
        mixed = [*texts, *_replayed(written, replayed, seed * _MOST_EPOCHS + epoch)]
        size = settings.words_in_a_batch
        return Batches(mixed, tagger.featuriser, tagger.labels, size, f"{seed}/{epoch}")

    old_weights = [weights.detach().clone() for weights in network.parameters()]
    fit(network, tagger.labels, settings, batches_of, "Tuning")
    for weights, old in zip(network.parameters(), old_weights, strict=True):
        weights.detach().lerp_(old, 1 - _SHARE_OF_TUNED_WEIGHTS)
    export(network, tagger.labels, tagger.defaults, start, folder)


def _replayed(written: Sequence[LabelledText], characters: int, seed: int) -> list[LabelledText]:
    """Return about this much general text: half of it generated mail, and half `written`."""
    share = min(characters / 2 / sum(len(text.text) for text in written), 1)
    sample = Random(seed).sample(written, round(share * len(written)))
    count = characters // 2 // _CHARACTERS_IN_A_GENERATED_TEXT + 1
    mail = GeneratedMail(
        split="train", count=count, seed=seed, profile="office", addresses_and_dates=True
    )
    return [*sample, *generate(mail, None)]
