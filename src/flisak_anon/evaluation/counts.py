"""What is counted on a set of texts, and the rates that follow from the counts."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Self

from pydantic import NonNegativeInt, model_validator

from flisak_anon.stored import Strict

Metric = Literal[
    "precision",
    "recall",
    "f1",
    "leak_rate",
    "character_precision",
    "character_recall",
    "character_f1",
    "touch_rate",
]

# Numerator and denominator. They take plain counts, or the bootstrap's arrays of them.
FRACTIONS: dict[Metric, Callable[[Mapping[str, Any]], tuple[Any, Any]]] = {
    "precision": lambda c: (c["exact"], c["predicted"]),
    "recall": lambda c: (c["exact"], c["names"]),
    "f1": lambda c: (2 * c["exact"], c["predicted"] + c["names"]),
    "leak_rate": lambda c: (c["leaked_characters"], c["name_characters"]),
    "character_precision": lambda c: (c["matched_characters"], c["predicted_characters"]),
    "character_recall": lambda c: (c["matched_characters"], c["name_characters"]),
    "character_f1": lambda c: (
        2 * c["matched_characters"],
        c["predicted_characters"] + c["name_characters"],
    ),
    "touch_rate": lambda c: (c["touched_characters"], c["identifier_characters"]),
}


class Counts(Strict):
    """Counts that add up over texts. Only `characters` includes white space.

    `names` are gold spans, `predicted` are the model's, and `exact` are those with equal offsets in
    both. docs/evaluating.md defines the rest.
    """

    texts: NonNegativeInt = 0
    characters: NonNegativeInt = 0
    names: NonNegativeInt = 0
    name_characters: NonNegativeInt = 0
    other_entities: NonNegativeInt = 0
    predicted: NonNegativeInt = 0
    exact: NonNegativeInt = 0
    predicted_characters: NonNegativeInt = 0
    matched_characters: NonNegativeInt = 0
    leaked_characters: NonNegativeInt = 0
    texts_with_leak: NonNegativeInt = 0
    fragmented: NonNegativeInt = 0
    negatives_touched: NonNegativeInt = 0
    identifier_characters: NonNegativeInt = 0
    touched_characters: NonNegativeInt = 0

    @model_validator(mode="after")
    def _gives_rates_up_to_one(self) -> Self:
        for metric, fraction in FRACTIONS.items():
            part, whole = fraction(vars(self))
            if part > whole:
                raise ValueError(f"these counts make {metric} more than 1")
        return self

    @classmethod
    def total(cls, parts: Iterable[Self]) -> Self:
        """Add counts up."""
        sums = dict.fromkeys(cls.model_fields, 0)
        for part in parts:
            for name, value in vars(part).items():
                sums[name] += value
        return cls(**sums)

    def rate(self, metric: Metric) -> float | None:
        """Return a rate, or None if its denominator is zero."""
        numerator, denominator = FRACTIONS[metric](vars(self))
        return numerator / denominator if denominator else None

    @property
    def precision(self) -> float:
        """Exact-span precision; 0 without predictions."""
        return self.rate("precision") or 0.0

    @property
    def recall(self) -> float:
        """Exact-span recall; 0 without names."""
        return self.rate("recall") or 0.0

    @property
    def f1(self) -> float:
        """Exact-span F1; 0 with neither names nor predictions."""
        return self.rate("f1") or 0.0

    @property
    def leak_rate(self) -> float:
        """The share of names' characters left readable; 0 without names."""
        return self.rate("leak_rate") or 0.0
