"""Checking the figures on a card that another version of this tool rendered, in other words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from flisak_anon.evaluation.report import Evaluation

# 0.932, 1.34% or 10,443. Digits inside a hash, a name or a version number (0.1.0) are no figure.
_NUMBER = re.compile(r"(?<![\w.,])(\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.(\d{1,9}))?(?!\w|\.\d)(%?)")
_FLOAT_ERROR = 1e-12


class _Figure(NamedTuple):
    value: float
    # Half a unit of the last digit shown; nothing for a count.
    rounding: float

    def agrees_with(self, other: "_Figure") -> bool:
        return abs(self.value - other.value) <= max(self.rounding, other.rounding) + _FLOAT_ERROR


@dataclass(frozen=True)
class FigureComparison:
    """What is wrong, and how many of the card's lines with figures were and were not compared."""

    faults: list[str]
    compared: int
    reworded: int


def compare_figures(card: str, rendered: str, evaluation: Evaluation) -> FigureComparison:
    """Compare the lines that both cards word alike, and look for every headline figure."""
    ours = defaultdict(list)
    for _, wording, figures in _lines_with_figures(rendered):
        ours[wording].append(figures)
    faults, compared, reworded = [], 0, 0
    shown: set[_Figure] = set()
    for number, wording, figures in _lines_with_figures(card):
        shown.update(figure for figure in figures if figure.rounding)
        if wording not in ours:
            reworded += 1
        elif any(all(map(_Figure.agrees_with, figures, expected)) for expected in ours[wording]):
            compared += 1
        else:
            faults.append(f"line {number} has a figure that the evaluation does not give")
    for name, result in evaluation.model.sets.items():
        headline = {"F1": result.figures.f1, "leak rate": result.figures.leak_rate}
        faults += [
            f"the {metric} on {name}, {value:.4f}, is not on it"
            for metric, value in headline.items()
            if not any(map(_Figure(value, 0).agrees_with, shown))
        ]
    return FigureComparison(faults, compared, reworded)


def _lines_with_figures(card: str) -> Iterator[tuple[int, str, list[_Figure]]]:
    in_code = False
    for number, line in enumerate(card.split("\n"), 1):
        in_code ^= line.startswith("```")
        if not in_code and (figures := [_figure(*found) for found in _NUMBER.findall(line)]):
            yield number, " ".join(_NUMBER.sub("\0", line.replace("\0", "")).split()), figures


def _figure(whole: str, decimals: str, percent: str) -> _Figure:
    scale = 100 if percent else 1
    rounding = 0.5 / 10 ** len(decimals) if decimals or percent else 0
    return _Figure(float(f"{whole.replace(',', '')}.{decimals}") / scale, rounding / scale)
