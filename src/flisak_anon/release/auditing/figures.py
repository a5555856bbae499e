"""Running a release's evaluation again, and setting its counts beside the card's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.counts import Metric
from flisak_anon.evaluation.evaluate import evaluate
from flisak_anon.evaluation.report import Environment, Evaluation, ModelResults
from flisak_anon.evaluation.results import SetResult
from flisak_anon.release.auditing.sets import find_sets
from flisak_anon.verify.report import Check

# On another processor, or with other libraries, a score near the threshold may cross it.
TOLERANCES: dict[Metric, float] = {
    "precision": 0.01,
    "recall": 0.01,
    "f1": 0.01,
    "leak_rate": 0.003,
}
_SHOWN = ("texts", "names", "predicted", "exact", "leaked_characters", "texts_with_leak")
_NOT_COUNTS = {"timing", "intervals", "differences"}
_LARGEST_BATCH = 256


def check_figures(
    folder: Path, recorded: Evaluation, recipe: Recipe, base: Path | None, files: Sequence[Path]
) -> Iterator[Check]:
    """Yield a check for each model on each set."""
    corpora, absent = find_sets(recorded, recipe, files)
    if not corpora:
        reasons = [f"  {name}: {reason}" for name, reason in absent.items()]
        raise BadInputError(
            "\n".join(["None of the evaluation's sets can be had:", *reasons]),
            "Provide one, or audit without --reproduce.",
        )
    yield from (Check("reproduce", name, "skipped", reason) for name, reason in absent.items())
    pipeline = recorded.model.pipeline
    chosen = pipeline.model_dump(include={"mode", "threshold"})
    chosen["batch_size"] = min(pipeline.batch_size, _LARGEST_BATCH)
    settings = EvaluationSettings.parse(chosen, "The evaluation's pipeline")
    again = evaluate(folder, corpora, settings, baseline=base if recorded.baseline else None)
    for name in again.sets:
        yield _compare(name, name, recorded.model, again.model)
        if recorded.baseline and again.baseline:
            yield _compare(f"{name}, base", name, recorded.baseline, again.baseline)
    if left_out := [name for name in recorded.others if name not in again.others]:
        detail = f"Not available, so not run again: {', '.join(left_out)}."
        yield Check("reproduce", "other models", "skipped", detail)


def _compare(title: str, name: str, recorded: ModelResults, again: ModelResults) -> Check:
    card, ours = recorded.sets[name], again.sets[name]
    shown = f"Card / this run: {_side_by_side(card, ours)}."
    before, now = (result.model_dump(exclude=_NOT_COUNTS) for result in (card, ours))
    if before == now:
        return Check("reproduce", title, "passed", f"Every count is equal. {shown}")
    runs = f"Card: {_described(recorded.environment)}. This run: {_described(again.environment)}."
    if card.counts and recorded.environment == again.environment:
        parts = ", ".join(part for part in before if before[part] != now[part])
        detail = f"On the same libraries and processor, these differ: {parts}. {shown} {runs}"
        return Check("reproduce", title, "failed", detail)
    beyond = [
        metric
        for metric, tolerance in TOLERANCES.items()
        if abs(getattr(card.figures, metric) - getattr(ours.figures, metric)) > tolerance
    ] + [n for n in ("texts", "names") if getattr(card.figures, n) != getattr(ours.figures, n)]
    limits = ", ".join(f"{metric} {tolerance:g}" for metric, tolerance in TOLERANCES.items())
    if beyond:
        detail = f"Beyond the tolerance ({limits}): {', '.join(beyond)}. {shown} {runs}"
        return Check("reproduce", title, "failed", detail)
    return Check("reproduce", title, "passed", f"Within the tolerance ({limits}). {shown} {runs}")


def _side_by_side(card: SetResult, ours: SetResult) -> str:
    theirs, own = card.figures, ours.figures
    counts = [f"{n} {getattr(theirs, n)} / {getattr(own, n)}" for n in _SHOWN if hasattr(theirs, n)]
    rates = [f"{m} {getattr(theirs, m):.4f} / {getattr(own, m):.4f}" for m in TOLERANCES]
    return ", ".join(counts + rates)


def _described(environment: Environment) -> str:
    versions = [f"{library} {version}" for library, version in environment.versions.items()]
    return ", ".join([environment.hardware, *versions])
