"""The evaluation JSON: what was measured, on what, and with which result."""

from statistics import fmean
from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from flisak_anon.bundle.hashing import WeightsIdentity
from flisak_anon.bundle.recipe.data import Sha256
from flisak_anon.evaluation.counts import Metric
from flisak_anon.evaluation.results import SetResult, Uncertainty
from flisak_anon.stored import Strict

# Every card shows what its model makes of this.
EXAMPLE_MAIL = (
    "Cześć Krzysztofie,\n"
    "przesyłam umowę od pani Krygier. hej aniu, możesz ją podpisać?\n"
    "\n"
    "Pozdrawiam\n"
    "JAN KOWALSKI"
)


class Pipeline(Strict):
    """The settings that a model ran with."""

    mode: Literal["default", "reference"]
    threshold: float
    batch_size: PositiveInt
    # The default mode's other settings, which a model may choose for itself.
    tuning: dict[str, int | float | str | tuple[str, ...]] = Field(default_factory=dict)


class Environment(Strict):
    """Where a model ran."""

    hardware: str
    versions: dict[str, str]


class Bootstrap(Strict):
    """How the intervals were drawn."""

    resamples: PositiveInt = 1000
    seed: int = Field(0, ge=0)


class EvaluatedSet(Strict):
    """A set's identity: its file's hash, and that of the texts and spans which were scored."""

    sha256: Sha256 | None = None
    rows_sha256: Sha256 | None = None


class ModelResults(Strict):
    """One model on every set. `reference` is its place on the Hub; a local path is never kept."""

    reference: str | None = None
    weights: WeightsIdentity | None = None
    pipeline: Pipeline
    environment: Environment
    sets: dict[str, SetResult]
    averaged: Uncertainty = Uncertainty()

    def average(self, metric: Metric) -> float | None:
        """Return the mean of a rate over the sets, each weighing the same; None if any lacks it."""
        rates = [result.figures.rate(metric) for result in self.sets.values()]
        known = [rate for rate in rates if rate is not None]
        return fmean(known) if len(known) == len(rates) else None


class Evaluation(Strict):
    """A model's results, beside those of the models that it is compared with."""

    format_version: Literal[1] = 1
    source: Literal["measured", "reported"]
    sets: dict[str, EvaluatedSet] = Field(min_length=1)
    bootstrap: Bootstrap | None = None
    # The example mail after the reference pipeline, which is what the card's snippet prints.
    masked_example: str
    model: ModelResults
    baseline: ModelResults | None = None
    previous: ModelResults | None = None
    variants: dict[str, ModelResults] = Field(default_factory=dict)
    # Findings that are not figures of a table, such as the errors that remain.
    notes: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.model.weights is None:
            raise ValueError("`model.weights` must say which weights these results are of")
        if self.source == "measured" and self.model.weights.by == "bin_sha256":
            raise ValueError("a measured evaluation names its weights by tensor digest")
        if {"base", "previous"} & self.variants.keys():
            raise ValueError("a variant cannot be called `base` or `previous`")
        for results in (self.model, *self.others.values()):
            if results.sets.keys() != self.sets.keys():
                raise ValueError("every model needs results for exactly the sets in `sets`")
            if any(
                (r.counts is None) == (self.source == "measured") for r in results.sets.values()
            ):
                raise ValueError("measured results are `counts`, and reported ones `reported`")
        return self

    @property
    def weights(self) -> WeightsIdentity:
        """The weights that were evaluated."""
        assert self.model.weights is not None
        return self.model.weights

    @property
    def others(self) -> dict[str, ModelResults]:
        """The models compared with this one: "base", "previous", then the variants."""
        named = {"base": self.baseline, "previous": self.previous, **self.variants}
        return {name: results for name, results in named.items() if results is not None}
