"""A recipe's fine-tuning: its data, its schedule, and how a checkpoint is chosen."""

from pathlib import PurePath
from typing import Literal, Self

from pydantic import Field, model_validator

from flisak_anon.bundle.recipe.data import DataSet, GeneratedMail, ReaderSettings
from flisak_anon.stored import Strict, added_key


class TrainingSource(ReaderSettings):
    """One source of training text: a data source, or a file beside the recipe.

    The keys of `ReaderSettings` describe the file that `path` names. A data source has its own.
    """

    source: str | None = None
    path: str | None = None
    # How many times an epoch reads the text. A fraction is a random share of its documents.
    weight: float = Field(1, ge=0)
    # The share of the documents that is held out for validation.
    held_out: float = Field(0, ge=0, lt=1)
    # The kinds that the text labels wherever they occur; by default, those that it labels at all.
    # The model is not taught that any other kind is absent.
    kinds: tuple[str, ...] | None = None
    # Sentences without a person are most of a corpus and teach the least; below 1, this share of
    # them is kept and sentences are no longer read as running text.
    share_without_persons: float = Field(1, ge=0, le=1)
    # The same, of the sentences that hold no entity at all. Thinning out only these leaves persons
    # as common among names as they are in real text.
    share_without_entities: float = Field(1, ge=0, le=1)
    # The share of the texts in which people, firms, places and products get invented names.
    blended_share: float = Field(0, ge=0, le=1)
    # How many more times each sentence that names a person is read, naming someone else.
    swapped_copies: float = Field(0, ge=0)
    # The share of the texts that is put in one letter case.
    recased_share: float = Field(0, ge=0, le=1)
    # The share that loses its accents, or gets scanning errors or hard wraps.
    noisy_share: float = Field(0, ge=0, le=1)

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.source is None) == (self.path is None):
            raise ValueError("give either `source` or `path`")
        own_settings = ReaderSettings(**self.model_dump(include={*ReaderSettings.model_fields}))
        if self.source and own_settings != ReaderSettings():
            raise ValueError(
                "`format`, `language`, `text_key` and `labels` go with `path`; "
                "a data source has them in its own table"
            )
        return self

    @property
    def name(self) -> str:
        """The data source's name, or the file's path."""
        return str(self.source or self.path)

    @property
    def short_name(self) -> str:
        """The name without any folders, as a card shows it."""
        return PurePath(self.name).name


class Replay(Strict):
    """The short way to give a single source, a part of which is held out to validate on."""

    source: str
    held_out: float = Field(0.1, gt=0, lt=1)
    repeats: int = Field(1, ge=0)
    share_without_persons: float = Field(1, ge=0, le=1)
    swapped_copies: int = Field(0, ge=0)
    recased_share: float = Field(0, ge=0, le=1)


class Schedule(Strict):
    """The optimiser's settings."""

    epochs: float = Field(gt=0)
    batch_size: int = Field(gt=0)
    learning_rate: float = Field(gt=0)
    weight_decay: float = Field(0.01, ge=0)
    warmup_share: float = Field(0.06, ge=0, lt=1)
    clip_norm: float = Field(1, gt=0)
    bf16: bool = True
    dropout: bool = True
    freeze_word_embeddings: bool = False
    frozen_layers: int = Field(0, ge=0)
    group_by_length: bool = False
    save_every: int = Field(50, gt=0)


class Selection(Strict):
    """Which checkpoint is kept. Ranking is by leak rate, leaking texts, F1, then step."""

    every: int = Field(gt=0)
    rank_on: Literal["synthetic", "real"] = "synthetic"
    # A checkpoint is eligible only if its person F1 on real text is at most this far below the
    # base's.
    largest_f1_drop: float | None = Field(None, ge=0, le=1)
    # It must also reach this F1 there, since a model that hides everything leaks nothing either.
    lowest_f1: float | None = Field(None, ge=0, le=1)
    # Training stops after this many validations without a better checkpoint.
    patience: int | None = Field(None, gt=0)
    # For a model whose threshold is chosen afterwards, F1 says more than the leak at a fixed one.
    rank_first_by: Literal["leak_rate", "f1"] = added_key("leak_rate")


class TrainingSettings(Strict):
    """Everything that decides the trained weights, given the base."""

    seed: int = 0
    mail: GeneratedMail | None = None
    validation_mail: GeneratedMail | None = None
    replay: Replay | None = None
    sources: tuple[TrainingSource, ...] = added_key(())
    # Real text to validate on, beside what the sources hold out.
    validation: tuple[DataSet, ...] = added_key(())
    window: int = Field(256, ge=16)
    overlap: int = Field(32, ge=0)
    # The classifier is also trained on this layer's output, so a student cut there starts well.
    exit_layer: int | None = Field(None, gt=0)
    schedule: Schedule
    selection: Selection

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        splits = ((self.mail, "train"), (self.validation_mail, "validation"))
        if any(mail and mail.split != split for mail, split in splits):
            raise ValueError(
                "`mail` takes the train split, and `validation_mail` the validation one"
            )
        if self.overlap * 2 > self.window:
            raise ValueError("`overlap` may be at most half of `window`")
        rule = self.selection
        guarded = rule.largest_f1_drop is not None or rule.lowest_f1 is not None
        if not (self.mail or self.all_sources):
            raise ValueError("there is nothing to train on: give `sources` or `mail`")
        needs_real = guarded or rule.rank_on == "real" or self.validation_mail is None
        has_real = self.validation or any(source.held_out for source in self.all_sources)
        if needs_real and not has_real:
            raise ValueError(
                "selecting on real text needs a source with `held_out`, a `validation` set "
                "or a `replay` table"
            )
        return self

    @property
    def all_sources(self) -> tuple[TrainingSource, ...]:
        """The sources, with `replay` as the first of them."""
        if self.replay is None:
            return self.sources
        keys = self.replay.model_dump(exclude={"repeats"})
        return TrainingSource(weight=self.replay.repeats, **keys), *self.sources
