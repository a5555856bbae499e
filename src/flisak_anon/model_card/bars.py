"""Every bar that a recipe declares: its gates and, for a compressed model, its speed-up."""

from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.evaluation.gates import GateResult, Status, judge
from flisak_anon.evaluation.report import Evaluation

SPEED_UP = "speed-up"


def judge_bars(
    recipe: Recipe, evaluation: Evaluation, compression: CompressionRecord | None
) -> list[GateResult]:
    """Return the result of each bar, in the recipe's order."""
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
