"""A model's saved predictions, so that it can be compared again without being run again."""

from typing import Literal, NamedTuple

from pydantic import NonNegativeInt

from flisak_anon.bundle.hashing import WeightsIdentity
from flisak_anon.bundle.recipe.data import Sha256
from flisak_anon.evaluation.report import Environment, Pipeline
from flisak_anon.evaluation.results import Timing
from flisak_anon.stored import Strict

LARGEST_PREDICTIONS_BYTES = 256 * 2**20


class PredictedSpan(NamedTuple):
    """A predicted span."""

    start: NonNegativeInt
    end: NonNegativeInt
    kind: str


class TextPredictions(Strict):
    """`hidden` is what masking hides by default, and `entities` what it finds with all kinds on.

    `touched_characters` are those of the `identifier_characters` that the model took for an entity.
    """

    hidden: tuple[PredictedSpan, ...]
    entities: tuple[PredictedSpan, ...] = ()
    identifier_characters: NonNegativeInt = 0
    touched_characters: NonNegativeInt = 0


class SetPredictions(Strict):
    """Predictions for the texts that `rows_sha256` names, in their order."""

    rows_sha256: Sha256
    timing: Timing
    texts: tuple[TextPredictions, ...]


class Predictions(Strict):
    """Offsets only: nothing of a set's text is kept."""

    format_version: Literal[1] = 1
    reference: str | None = None
    weights: WeightsIdentity
    pipeline: Pipeline
    environment: Environment
    # The kinds of entity that the model has labels for.
    kinds: tuple[str, ...]
    masked_example: str
    sets: dict[str, SetPredictions]
