"""The card's charts, as SVG: plain text, so the same bytes on every platform."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flisak_anon.bundle.run_record import RunRecord, Validation
from flisak_anon.evaluation.formatting import score
from flisak_anon.evaluation.report import ModelResults
from flisak_anon.model_card.templates import render


@dataclass(frozen=True)
class Panel:
    """One plot of the learning curve. `lines` hold, by name, each point's step and value."""

    title: str
    ticks: Sequence[float]
    unit: str
    lines: Mapping[str, Sequence[tuple[int, float]]]


def forms_chart(columns: Mapping[str, ModelResults], *, reported: bool) -> str | None:
    """Draw recall by name form, on the set with the most forms, for the first two columns."""
    shown = dict(list(columns.items())[:2])
    own = next(iter(shown.values()))
    set_name = max(own.sets, key=lambda name: len(own.sets[name].by_form))
    by_model = [model.sets[set_name].by_form for model in shown.values()]
    rows = [
        (form, figures.names, [forms[form].recall for forms in by_model])
        for form, figures in by_model[0].items()
        if all(form in forms for forms in by_model)
    ]
    if not rows:
        return None
    rows.sort(key=lambda row: row[2][::-1])
    return render(
        "charts/name-forms.svg.j2",
        labels=list(shown),
        rows=rows,
        set_name=set_name,
        reported=reported,
        recall_text=_recall_text,
    )


def learning_curve(record: RunRecord) -> str | None:
    """Draw the loss, F1 and leak rate at each validation, and the step that was kept."""
    if not record.validations:
        return None
    panels = [
        _panel("Training loss", "", {"loss": [(v.step, v.loss) for v in record.validations]}),
        _panel("Validation F1", "", _scores(record.validations, "f1", 1)),
        _panel("Validation leak rate", "%", _scores(record.validations, "leak_rate", 100)),
    ]
    last_step = max(1, record.chosen_step, *(v.step for v in record.validations))
    return render(
        "charts/learning-curve.svg.j2", panels=panels, last_step=last_step, kept=record.chosen_step
    )


def _recall_text(recall: float) -> str:
    # A rate that was reported with two decimals must not be shown with three.
    return f"{recall:.2f}" if recall == round(recall, 2) else score(recall)


def _scores(
    validations: Sequence[Validation], metric: str, scale: int
) -> dict[str, list[tuple[int, float]]]:
    return {
        "generated mail": [
            (v.step, getattr(v.synthetic, metric) * scale) for v in validations if v.synthetic
        ],
        "real text": [(v.step, getattr(v.real, metric) * scale) for v in validations if v.real],
    }


def _panel(title: str, unit: str, lines: Mapping[str, Sequence[tuple[int, float]]]) -> Panel:
    values = [value for line in lines.values() for _, value in line]
    drawn = {name: line for name, line in lines.items() if line}
    return Panel(title, round_ticks(min(values), max(values)), unit, drawn)


def round_ticks(low: float, high: float) -> list[float]:
    """Return two to six round numbers that enclose a range."""
    if high - low < 1e-6:
        low, high = min(0, low), high or 1
    # The exponent is read from text, since log10 may differ in its last bit between platforms.
    exponent = f"{(high - low) / 4:e}".partition("e")[2]
    steps = (float(f"{digit}e{exponent}") for digit in (1, 2, 5, 10))
    step = next((step for step in steps if (high - low) / step <= 4.001), 1.0)
    first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
    return [index * step for index in range(first, max(last, first + 1) + 1)]
