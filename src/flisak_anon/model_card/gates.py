"""Finding the missed gates and the regressions, of which the card and the preview must warn."""

from dataclasses import dataclass

from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.evaluation.formatting import percent, score
from flisak_anon.evaluation.gates import GateResult, Status, judge
from flisak_anon.evaluation.report import Evaluation, ModelResults

SPEED_UP = "speed-up"

_LARGE_F1_DROP = 0.02
_LARGE_LEAK_RISE = 0.01
# A doubled leak rate also counts, but only if it rose by this much. Less is only a name or two.
_NOTICEABLE_LEAK_RISE = 0.0025


def gate_names(recipe: Recipe) -> list[str]:
    """Return the names that `--accept` takes."""
    return [gate.name for gate in recipe.gates] + ([SPEED_UP] if recipe.compression else [])


def judge_gates(
    recipe: Recipe, evaluation: Evaluation, compression: CompressionRecord | None
) -> list[GateResult]:
    """Return the result of each gate in the recipe's order, then a compressed model's speed-up."""
    results = judge(recipe.gates, evaluation)
    if recipe.compression is None:
        return results
    lowest = recipe.compression.lowest_speedup
    bar = f"at least {lowest:g} times the speed of the reference pipeline"
    if compression is None:
        return [*results, GateResult(SPEED_UP, bar, "not judged", "there is no compression record")]
    speedup = compression.speed.speedup
    status: Status = "met" if speedup >= lowest else "missed"
    return [*results, GateResult(SPEED_UP, bar, status, f"{speedup:.2f} times")]


@dataclass(frozen=True)
class SetChange:
    """The headline figures on one set, each as the earlier release had it and as it is now."""

    name: str
    f1: tuple[float, float]
    leak_rate: tuple[float, float]

    @property
    def is_large_regression(self) -> bool:
        """Tell whether a user of the earlier release must be warned, whatever the gates say."""
        before, now = self.leak_rate
        has_doubled = now >= 2 * before and now - before >= _NOTICEABLE_LEAK_RISE
        f1_drop = self.f1[0] - self.f1[1]
        return has_doubled or now - before >= _LARGE_LEAK_RISE or f1_drop >= _LARGE_F1_DROP

    def __str__(self) -> str:
        leak, f1 = " to ".join(map(percent, self.leak_rate)), " to ".join(map(score, self.f1))
        return f"on {self.name}, the leak rate went from {leak}, and F1 from {f1}"


def changes_since(earlier: ModelResults | None, now: ModelResults) -> list[SetChange]:
    """Return the change on each set that both have results for."""
    changes = []
    for name, result in (earlier.sets if earlier else {}).items():
        if name in now.sets:
            old, new = result.figures, now.sets[name].figures
            changes.append(SetChange(name, (old.f1, new.f1), (old.leak_rate, new.leak_rate)))
    return changes
