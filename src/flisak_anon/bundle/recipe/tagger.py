"""A recipe's word tagger: its data, its size, and its two rounds of training."""

from typing import Self

from pydantic import Field, model_validator

from flisak_anon.bundle.recipe.data import DataSet, GeneratedMail
from flisak_anon.bundle.recipe.training import TrainingSource
from flisak_anon.stored import Strict


class NetworkSize(Strict):
    """The width of each part of the network, in the order that a word passes through them."""

    piece: int = Field(128, gt=0)
    hash_buckets: int = Field(2**17, gt=0)
    spelling: int = Field(16, gt=0)
    word: int = Field(256, gt=0)
    lstm: int = Field(160, gt=0)
    head: int = Field(128, gt=0)


class Round(Strict):
    """The optimiser's settings for one round. The learning rate falls linearly to zero."""

    epochs: int = Field(gt=0)
    learning_rate: float = Field(2.5e-3, gt=0)
    weight_decay: float = Field(0.05, ge=0)
    dropout: float = Field(0.2, ge=0, lt=1)
    # How much more a word of a person's name counts in the loss than any other word.
    person_weight: float = Field(2, gt=0)
    words_in_a_batch: int = Field(2304, gt=0)


class Teaching(Strict):
    """A second round, on the same sources and on unlabelled text that a teacher has labelled."""

    # A recipe's name or path.
    teacher: str
    # How much of each unlabelled source the teacher reads, by the source's name.
    characters: dict[str, int]
    # In these languages, the first round's tagger has as much say in the labels as the teacher.
    averaged_languages: tuple[str, ...] = ()
    round: Round


class TaggerSettings(Strict):
    """Everything that decides a word tagger, given the base that its piece vectors come from."""

    seed: int = 0
    sources: tuple[TrainingSource, ...] = ()
    # Generated afresh for each epoch. Its name lists also go into the lexicon.
    mail: GeneratedMail | None = None
    validation: tuple[DataSet, ...] = ()
    network: NetworkSize = NetworkSize()
    first_round: Round
    teaching: Teaching | None = None
    # The model's own masking defaults, such as `threshold`; they go into its config.json.
    masking: dict[str, bool | int | float] = {}
    conflicts_of_interest: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not (self.mail or self.sources):
            raise ValueError("there is nothing to train on: give `sources` or `mail`")
        if self.mail and self.mail.split != "train":
            raise ValueError("`mail` takes the train split")
        return self
