"""How a recipe's model is measured, and the gates that it must pass."""

from typing import Literal, Self

from pydantic import Field, model_validator

from flisak_anon.bundle.recipe.data import DataSet
from flisak_anon.stored import Strict


class EvaluationSettings(Strict):
    """The pipeline that is measured. Without a threshold, the mode's own applies."""

    mode: Literal["default", "reference"] = "default"
    threshold: float | None = Field(None, ge=0, lt=1)
    batch_size: int = Field(8, gt=0)
    sets: tuple[DataSet, ...] = ()
    # For each version, the names of the gates that it may miss. None carries over to the next one.
    accepted_misses: dict[str, tuple[str, ...]] = {}

    @model_validator(mode="after")
    def _names_each_set_once(self) -> Self:
        if len({data_set.name for data_set in self.sets}) < len(self.sets):
            raise ValueError("two sets have the same name")
        return self


class Gate(Strict):
    """A limit, `bar`, on one metric of one evaluation set.

    The bar is a minimum for the F1 metrics, and a maximum for the others. With `against`, it is
    how much worse than that model the figure may be. `slice_drop` is the largest fall on any slice.
    """

    name: str
    set: str
    metric: Literal["f1", "character_f1", "leak_rate", "touch_rate", "slice_drop"]
    bar: float = Field(ge=0, le=1)
    against: Literal["base", "previous", "teacher"] | None = None
    # `slice_drop` ignores slices with fewer names, in which one mistake would exceed any sensible
    # bar. The whole set always counts.
    fewest_names: int = Field(20, gt=0)

    @model_validator(mode="after")
    def _has_something_to_drop_from(self) -> Self:
        if self.metric == "slice_drop" and self.against is None:
            raise ValueError("`slice_drop` needs `against`")
        return self
