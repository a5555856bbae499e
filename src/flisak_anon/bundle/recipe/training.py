"""A recipe's fine-tuning: its data, its schedule, and how a checkpoint is chosen."""

from typing import Literal, Self

from pydantic import Field, model_validator

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.stored import Strict


class Replay(Strict):
    """Real text in training, a part of which is held out to validate on."""

    source: str
    held_out: float = Field(0.1, gt=0, lt=1)
    repeats: int = Field(1, ge=0)
    # Sentences without a person are most of a corpus and teach the least; below 1, this share of
    # them is kept and sentences are no longer read as running text.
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
    # A checkpoint is eligible only within this much person F1, on real text, of the base...
    largest_f1_drop: float | None = Field(None, ge=0, le=1)
    # ...and at or above this F1 there, since hiding everything also leaks nothing.
    lowest_f1: float | None = Field(None, ge=0, le=1)
    patience: int | None = Field(None, gt=0)


class TrainingSettings(Strict):
    """Everything that decides the trained weights, given the base."""

    seed: int = 0
    mail: GeneratedMail
    validation_mail: GeneratedMail
    replay: Replay | None = None
    window: int = Field(256, ge=16)
    overlap: int = Field(32, ge=0)
    # The classifier is also trained on this layer's output, so a student cut there starts well.
    exit_layer: int | None = Field(None, gt=0)
    schedule: Schedule
    selection: Selection

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.mail.split, self.validation_mail.split) != ("train", "validation"):
            raise ValueError(
                "`mail` takes the train split, and `validation_mail` the validation one"
            )
        if self.overlap * 2 > self.window:
            raise ValueError("`overlap` may be at most half of `window`")
        rule = self.selection
        guarded = rule.largest_f1_drop is not None or rule.lowest_f1 is not None
        if self.replay is None and (guarded or rule.rank_on == "real"):
            raise ValueError("selecting on real text needs a `replay` table")
        return self
