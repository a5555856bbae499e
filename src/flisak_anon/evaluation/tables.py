"""An evaluation as tables of plain text, for the terminal and for the card."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from flisak_anon.evaluation import formatting as show
from flisak_anon.evaluation.counts import Counts, Metric
from flisak_anon.evaluation.report import ModelResults
from flisak_anon.evaluation.results import FormFigures, SetResult

# Column heading, then results. The evaluated model comes first.
Columns = Mapping[str, ModelResults]

_NAMES: dict[Metric, str] = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "leak_rate": "Leak rate",
    "character_precision": "Character precision",
    "character_recall": "Character recall",
    "character_f1": "Character F1",
    "touch_rate": "Touch rate",
}
_AVERAGED: tuple[Metric, ...] = ("character_precision", "character_recall", "character_f1")
_COMPARED: tuple[Metric, ...] = ("f1", "leak_rate", "character_f1", "touch_rate")
_SLICED: tuple[Metric, ...] = ("f1", "character_f1", "leak_rate")


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its name; the rest are figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def summary(columns: Columns, set_name: str) -> Table:
    """Return the headline figures of one set."""
    results = [model.sets[set_name] for model in columns.values()]
    lines: list[tuple[str, Callable[[SetResult], str]]] = [
        *((_NAMES[m], _rate_cell(m)) for m in ("precision", "recall", "f1", "leak_rate")),
        ("Leaked characters", _count_cell("leaked_characters", "name_characters")),
        ("Texts with a leak", _count_cell("texts_with_leak", "texts")),
        ("Fragmented names", lambda result: f"{result.figures.fragmented:,}"),
        ("Hard negatives touched", _count_cell("negatives_touched", "other_entities")),
        *((_NAMES[m], _rate_cell(m)) for m in (*_AVERAGED, "touch_rate")),
        ("Wall (CPU) ms per 1,000 characters", _timing_cell),
    ]
    rows = [[name, *map(cell, results)] for name, cell in lines]
    figures = results[0].figures
    size = f", {figures.characters:,} characters" if figures.characters else ""
    title = f"{set_name}: {figures.texts:,} texts{size}, {figures.names:,} names"
    return Table(title, ["", *columns], [row for row in rows if set(row[1:]) != {show.UNKNOWN}])


def across_sets(columns: Columns) -> list[Table]:
    """Return the averages over sets and the paired differences, where there are any."""
    own = next(iter(columns.values()))
    tables = list(_differences(columns))
    if len(own.sets) > 1 and own.average("character_f1") is not None:
        rows = [
            [_NAMES[metric]]
            + [
                show.rate(metric, model.average(metric), model.averaged.intervals.get(metric))
                for model in columns.values()
            ]
            for metric in _AVERAGED
        ]
        tables.insert(0, Table("Averaged over the sets", ["", *columns], rows))
    return tables


def breakdowns(columns: Columns, set_name: str) -> list[Table]:
    """Return a set's results by name form, language, format, kind and hard negative."""
    results = {label: model.sets[set_name] for label, model in columns.items()}
    tables = [
        _by_form(results),
        _by_slice("Language", {label: r.by_language for label, r in results.items()}),
        _by_slice("Format", {label: r.by_format for label, r in results.items()}),
        _by_kind(results),
        _negatives(results),
    ]
    return [table for table in tables if table.rows]


def _rate_cell(metric: Metric) -> Callable[[SetResult], str]:
    return lambda r: show.rate(metric, r.figures.rate(metric), r.intervals.get(metric))


def _count_cell(part: str, whole: str) -> Callable[[SetResult], str]:
    return lambda r: show.out_of(getattr(r.figures, part), getattr(r.figures, whole))


def _timing_cell(result: SetResult) -> str:
    timing = result.timing
    return f"{timing.wall_ms:,.0f} ({timing.cpu_ms:,.0f})" if timing else show.UNKNOWN


def _differences(columns: Columns) -> Iterator[Table]:
    (own_label, own), *others = columns.items()
    for label, other in others:
        rows = [
            [name]
            + [
                show.difference(
                    m,
                    own.sets[name].figures.rate(m),
                    result.figures.rate(m),
                    result.differences.get(m),
                )
                for m in _COMPARED
            ]
            for name, result in other.sets.items()
            if result.differences
        ]
        if len(rows) > 1:
            paired = other.averaged.differences
            cells = [
                show.difference(m, own.average(m), other.average(m), paired.get(m))
                for m in _COMPARED
            ]
            rows.append(["Averaged", *cells])
        if rows:
            header = ["Set", "F1", "Leak rate, points", "Character F1", "Touch rate, points"]
            yield Table(f"Paired differences: {own_label} minus {label}", header, rows)


def _by_form(results: Mapping[str, SetResult]) -> Table:
    rows = [
        [form, f"{figures.names:,}", *(_form_cell(r.by_form.get(form)) for r in results.values())]
        for form, figures in next(iter(results.values())).by_form.items()
    ]
    return Table("By name form: exact recall, and leak rate", ["Form", "Names", *results], rows)


def _form_cell(figures: FormFigures | None) -> str:
    if figures is None:
        return show.UNKNOWN
    if figures.exact is None:
        cell = f"{figures.recall:g}"
    else:
        cell = f"{show.score(figures.recall)} ({figures.exact:,} found)"
    if figures.reported_leak_rate is not None:
        return f"{cell}, {figures.reported_leak_rate * 100:g}%"
    return cell if figures.leak_rate is None else f"{cell}, {show.percent(figures.leak_rate)}"


def _by_slice(heading: str, slices: Mapping[str, Mapping[str, Counts]]) -> Table:
    own = next(iter(slices.values()))
    rows = [
        [key, f"{counts.names:,}", *(_rates(s.get(key), _SLICED) for s in slices.values())]
        for key, counts in own.items()
        if len(own) > 1
    ]
    title = f"By {heading.lower()}: F1 / character F1 / leak rate"
    return Table(title, [heading, "Names", *slices], rows)


def _by_kind(results: Mapping[str, SetResult]) -> Table:
    metrics: tuple[Metric, ...] = ("f1", *_AVERAGED)
    rows = [
        [
            kind,
            f"{counts.names:,}",
            *(_rates(r.by_kind.get(kind), metrics) for r in results.values()),
        ]
        for kind, counts in next(iter(results.values())).by_kind.items()
    ]
    title = "By kind: F1 / character precision / recall / F1 (ANY does not tell the kinds apart)"
    return Table(title, ["Kind", "Entities", *results], rows)


def _rates(counts: Counts | None, metrics: Sequence[Metric]) -> str:
    if counts is None:
        return show.UNKNOWN
    return " / ".join(show.rate(metric, counts.rate(metric)) for metric in metrics)


def _negatives(results: Mapping[str, SetResult]) -> Table:
    rows = []
    for label, own in next(iter(results.values())).negatives.items():
        touched = [
            r.negatives[label].touched if label in r.negatives else 0 for r in results.values()
        ]
        if any(touched):
            rows.append([label, *(f"{count:,}" for count in (own.entities, *touched))])
    return Table("Hard negatives touched, by category", ["Category", "Entities", *results], rows)
