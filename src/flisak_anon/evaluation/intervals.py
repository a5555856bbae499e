"""Percentile bootstrap intervals. All models share the resamples, so differences are paired."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from flisak_anon.evaluation.counts import FRACTIONS, Counts, Metric
from flisak_anon.evaluation.report import Bootstrap
from flisak_anon.evaluation.results import Interval

# Each rate in every resample; NaN where a resample has nothing to take it of.
ResampledRates = Mapping[Metric, NDArray[np.float64]]

_DECIMALS = 6


def resample(rows: Sequence[Counts], set_name: str, bootstrap: Bootstrap) -> ResampledRates:
    """Draw a set's texts with replacement, and return each rate in each draw."""
    table = np.array([list(vars(row).values()) for row in rows], dtype=np.float64)
    # Seeded by name, so that a set's intervals do not depend on which other sets are evaluated.
    generator = np.random.default_rng([bootstrap.seed, zlib.crc32(set_name.encode())])
    totals = np.array(
        [
            np.bincount(generator.integers(len(rows), size=len(rows)), minlength=len(rows)) @ table
            for _ in range(bootstrap.resamples)
        ]
    )
    columns = dict(zip(vars(rows[0]), totals.T, strict=True))
    with np.errstate(invalid="ignore", divide="ignore"):
        return {metric: np.divide(*fraction(columns)) for metric, fraction in FRACTIONS.items()}


def averaged(sets: Sequence[ResampledRates]) -> ResampledRates:
    """Return the draws of each rate's mean over sets."""
    return {metric: np.mean([draws[metric] for draws in sets], axis=0) for metric in FRACTIONS}


def difference(first: ResampledRates, second: ResampledRates) -> ResampledRates:
    """Return the draws of the first model's rates minus the second's."""
    return {metric: first[metric] - second[metric] for metric in FRACTIONS}


def intervals(draws: ResampledRates) -> dict[Metric, Interval]:
    """Return the middle 95% of each rate that is defined in any draw."""
    bounds = {
        metric: np.nanpercentile(values, [2.5, 97.5]).round(_DECIMALS)
        for metric, values in draws.items()
        if not np.isnan(values).all()
    }
    return {metric: Interval(low=low, high=high) for metric, (low, high) in bounds.items()}
