"""Judging an evaluation by its recipe's gates. A gate's `bar` is the limit on its metric."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from flisak_anon.bundle.recipe.evaluation import Gate
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.evaluation.formatting import rate, score
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.evaluation.results import SetResult

Status = Literal["met", "missed", "not judged", "not applicable"]

# A figure that is exactly at its bar may differ from it by a rounding error of subtraction.
_TOLERANCE = 1e-12
_METRICS = {
    "f1": "F1",
    "character_f1": "character F1",
    "leak_rate": "leak rate",
    "touch_rate": "touch rate",
}
_HIGHER_IS_BETTER = ("f1", "character_f1")
_COMPARED_WITH = {"base": "the base", "previous": "the previous release", "teacher": "the teacher"}


@dataclass(frozen=True)
class GateResult:
    """One gate's result. `bar` states the requirement in words, and `detail` the measurement."""

    name: str
    bar: str
    status: Status
    detail: str

    @property
    def stops_release(self) -> bool:
        """Whether a release needs --accept. A gate that could not be judged counts as missed."""
        return self.status in ("missed", "not judged")


def judge(gates: Sequence[Gate], evaluation: Evaluation) -> list[GateResult]:
    """Return each gate's result, in order."""
    return [GateResult(gate.name, _wording(gate), *_verdict(gate, evaluation)) for gate in gates]


def enforce(results: Sequence[GateResult], accepted: Collection[str] = ()) -> tuple[str, ...]:
    """Raise unless every miss is accepted by name. Return the acceptances that were needed."""
    names = [result.name for result in results]
    if unknown := sorted(set(accepted) - set(names)):
        raise BadInputError(
            f"There is no gate {unknown[0]} to accept.",
            f"The gates are: {', '.join(names)}." if names else "The recipe declares none.",
        )
    missed = [result for result in results if result.stops_release]
    if refused := [result for result in missed if result.name not in accepted]:
        lines = [f"  {r.name}, {r.status}: {r.bar}; {r.detail}." for r in refused]
        flags = " ".join(f"--accept {result.name}" for result in refused)
        raise CheckFailedError(
            "\n".join(["The model did not clear its recipe's bar:", *lines]),
            f"Improve or measure it again; or pass {flags}, and the card will say so at its top.",
        )
    return tuple(result.name for result in missed)


def _wording(gate: Gate) -> str:
    bar = _unrounded(gate, gate.bar)
    if gate.against is None:
        limit = "at least" if gate.metric in _HIGHER_IS_BETTER else "at most"
        return f"{_METRICS[gate.metric]} on {gate.set} {limit} {bar}"
    other = _COMPARED_WITH[gate.against]
    if gate.metric == "slice_drop":
        return (
            f"no slice of {gate.set} with {gate.fewest_names} names or more "
            f"is over {bar} below {other}"
        )
    return f"{_METRICS[gate.metric]} on {gate.set} at most {bar} worse than {other}"


def _verdict(gate: Gate, evaluation: Evaluation) -> tuple[Status, str]:
    if gate.against == "previous" and evaluation.previous is None:
        return "not applicable", "no previous release was evaluated"
    if gate.set not in evaluation.sets:
        return "not judged", f"the evaluation has no set called {gate.set}"
    own = evaluation.model.sets[gate.set]
    other = None
    if gate.against is not None:
        if gate.against not in evaluation.others:
            return "not judged", f"{_COMPARED_WITH[gate.against]} was not evaluated"
        other = evaluation.others[gate.against].sets[gate.set]
    measured = _shortfall(gate, own, other)
    if measured is None:
        return "not judged", "the evaluation does not have this figure"
    shortfall, detail = measured
    suffix = ", as reported" if evaluation.source == "reported" else ""
    return "missed" if shortfall > _TOLERANCE else "met", detail + suffix


def _shortfall(gate: Gate, own: SetResult, other: SetResult | None) -> tuple[float, str] | None:
    """Return how far the figure is on the wrong side of the bar, and the figure in words."""
    if gate.metric == "slice_drop":
        assert other is not None
        if own.figures.names == 0:
            return None
        name, after, before = min(_slices(own, other, gate.fewest_names), key=lambda s: s[1] - s[2])
        return (
            before - after - gate.bar,
            f"at worst {score(after)} against {score(before)}, in {name}",
        )
    sign = -1 if gate.metric in _HIGHER_IS_BETTER else 1
    value = own.figures.rate(gate.metric)
    if value is None:
        return None
    if other is None:
        shortfall, shown = sign * (value - gate.bar), rate(gate.metric, value)
        # A narrow miss must not be rounded to the bar itself.
        is_narrow = shortfall > _TOLERANCE and shown == rate(gate.metric, gate.bar)
        return shortfall, _unrounded(gate, value) if is_narrow else shown
    theirs = other.figures.rate(gate.metric)
    if theirs is None:
        return None
    detail = f"{rate(gate.metric, value)} against {rate(gate.metric, theirs)}"
    return sign * (value - theirs) - gate.bar, detail


def _slices(own: SetResult, other: SetResult, fewest: int) -> Iterator[tuple[str, float, float]]:
    yield "F1 over the whole set", own.figures.f1, other.figures.f1
    for ours, theirs in ((own.by_language, other.by_language), (own.by_format, other.by_format)):
        for key, counts in ours.items():
            if counts.names >= fewest and key in theirs:
                yield f"F1 on {key}", counts.f1, theirs[key].f1
    for form, figures in own.by_form.items():
        if figures.names >= fewest and form in other.by_form:
            yield f"recall of {form}", figures.recall, other.by_form[form].recall


def _unrounded(gate: Gate, value: float) -> str:
    return f"{value * 100:g}%" if gate.metric in ("leak_rate", "touch_rate") else f"{value:g}"
