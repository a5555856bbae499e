"""How a recipe's model is measured, and the bar that it declares beforehand."""

from typing import Literal

from pydantic import Field

from flisak_anon.bundle.recipe.data import DataSet
from flisak_anon.stored import Strict


class EvaluationSettings(Strict):
    """The pipeline that is measured. Without a threshold, the mode's own applies."""

    mode: Literal["default", "reference"] = "default"
    threshold: float | None = Field(None, ge=0, lt=1)
    batch_size: int = Field(8, gt=0)
    sets: tuple[DataSet, ...] = ()


class Gate(Strict):
    """One bar. `f1` is a floor; the rest are ceilings.

    `slice_drop` is the largest fall on any slice of the set from the model named by `against`.
    """

    name: str
    set: str
    metric: Literal["f1", "leak_rate", "slice_drop"]
    bar: float = Field(ge=0, le=1)
    against: Literal["base", "previous"] | None = None
