"""One model's results on one set, as the evaluation JSON holds them."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt, model_validator

from flisak_anon.evaluation.counts import Counts, Metric
from flisak_anon.stored import Strict

Share = Annotated[float, Field(ge=0, le=1)]


class Interval(Strict):
    """A 95% percentile bootstrap interval."""

    low: float
    high: float


class Timing(Strict):
    """Milliseconds per 1,000 characters, for the whole pipeline once the model is loaded."""

    wall_ms: NonNegativeFloat
    cpu_ms: NonNegativeFloat


class ReportedFigures(Strict):
    """Figures as their owner published them: some rates, and some counts."""

    precision: Share
    recall: Share
    f1: Share
    texts: PositiveInt
    characters: PositiveInt | None = None
    names: PositiveInt
    name_characters: PositiveInt
    other_entities: NonNegativeInt
    leaked_characters: NonNegativeInt
    texts_with_leak: NonNegativeInt
    fragmented: NonNegativeInt
    negatives_touched: NonNegativeInt

    @property
    def leak_rate(self) -> float:
        """The share of names' characters left readable."""
        return self.leaked_characters / self.name_characters

    def rate(self, metric: Metric) -> float | None:
        """Return a rate, or None if it was not published."""
        rate: float | None = getattr(self, metric, None)
        return rate


class FormFigures(Strict):
    """The names of one form, such as `surname_gen`. `reported_` rates replace missing counts."""

    names: PositiveInt
    exact: NonNegativeInt | None = None
    name_characters: NonNegativeInt | None = None
    leaked_characters: NonNegativeInt | None = None
    reported_recall: Share | None = None
    reported_leak_rate: Share | None = None

    @model_validator(mode="after")
    def _has_one_recall(self) -> Self:
        if (self.exact is None) == (self.reported_recall is None):
            raise ValueError("give either `exact` or `reported_recall`")
        if self.recall > 1:
            raise ValueError("`exact` is more than `names`")
        return self

    @property
    def recall(self) -> float:
        """The share of names found with their exact offsets."""
        return (
            (self.exact or 0) / self.names if self.reported_recall is None else self.reported_recall
        )

    @property
    def leak_rate(self) -> float | None:
        """The share of these names' characters left readable, if it is known."""
        if self.name_characters and self.leaked_characters is not None:
            return self.leaked_characters / self.name_characters
        return self.reported_leak_rate


class Negatives(Strict):
    """The gold entities of a category other than persons, and how many were taken for one."""

    entities: PositiveInt
    touched: NonNegativeInt


class Uncertainty(Strict):
    """Intervals of a model's rates, and of the evaluated model's rate minus this model's."""

    intervals: dict[Metric, Interval] = Field(default_factory=dict)
    differences: dict[Metric, Interval] = Field(default_factory=dict)


class SetResult(Uncertainty):
    """Everything about persons, except `by_kind`, whose `names` are that kind's entities."""

    counts: Counts | None = None
    reported: ReportedFigures | None = None
    timing: Timing | None = None
    by_form: dict[str, FormFigures] = Field(default_factory=dict)
    by_language: dict[str, Counts] = Field(default_factory=dict)
    by_format: dict[str, Counts] = Field(default_factory=dict)
    by_kind: dict[str, Counts] = Field(default_factory=dict)
    negatives: dict[str, Negatives] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.counts is None) == (self.reported is None):
            raise ValueError("give either `counts` or `reported`")
        return self

    @property
    def figures(self) -> Counts | ReportedFigures:
        """The measured counts, or the reported figures."""
        figures = self.counts or self.reported
        assert figures is not None
        return figures
