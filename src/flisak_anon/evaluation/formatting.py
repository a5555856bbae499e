"""Figures as people read them. Rounding never turns a miss into a perfect score."""

from flisak_anon.evaluation.counts import Metric
from flisak_anon.evaluation.results import Interval

UNKNOWN = "–"
_IN_PERCENT = ("leak_rate", "touch_rate")


def score(value: float) -> str:
    """Return a precision, a recall or an F1."""
    decimals = 4 if 0.999 <= value < 1 else 3
    while value < 1 and round(value, decimals) == 1:
        decimals += 1
    return f"{value:.{decimals}f}"


def percent(value: float) -> str:
    """Return a leak rate or a touch rate."""
    decimals = 2
    while value > 0 and round(value * 100, decimals) == 0:
        decimals += 1
    return f"{value:.{decimals}%}"


def rate(metric: Metric, value: float | None, interval: Interval | None = None) -> str:
    """Return any rate, with its interval if it has one."""
    if value is None:
        return UNKNOWN
    shown = percent if metric in _IN_PERCENT else score
    if interval is None:
        return shown(value)
    return f"{shown(value)} ({shown(interval.low).removesuffix('%')}–{shown(interval.high)})"


def difference(
    metric: Metric, own: float | None, other: float | None, interval: Interval | None
) -> str:
    """Return one rate minus another; percentages differ by points."""
    if own is None or other is None or interval is None:
        return UNKNOWN
    scale, decimals = (100, 2) if metric in _IN_PERCENT else (1, 3)
    value, low, high = (
        f"{number * scale:+z.{decimals}f}".replace("-", "−")
        for number in (own - other, interval.low, interval.high)
    )
    return f"{value} ({low} to {high})"


def out_of(part: int, whole: int) -> str:
    """Return a count with what it is counted among."""
    return f"{part:,} / {whole:,}"
