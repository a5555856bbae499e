"""Percentile bootstrap intervals. All models share the resamples, so differences are paired."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from flisak_anon.evaluation.counts import FRACTIONS, Counts, Metric
from flisak_anon.evaluation.report import Bootstrap
from flisak_anon.evaluation.results import Interval

# Each rate in every resample; NaN where its denominator is zero.
ResampledRates = Mapping[Metric, NDArray[np.float64]]

_DECIMALS = 6


def resample(rows: Sequence[Counts], set_name: str, bootstrap: Bootstrap) -> ResampledRates:
    """Resample a set's texts with replacement, and return each rate in each resample."""
    table = np.array([list(vars(row).values()) for row in rows], dtype=np.float64)
    # The seed includes the set's name, so its intervals do not depend on the other sets.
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
    """Return the resamples of each rate's mean over sets."""
    return {
        metric: np.mean([resamples[metric] for resamples in sets], axis=0) for metric in FRACTIONS
    }


def difference(first: ResampledRates, second: ResampledRates) -> ResampledRates:
    """Return the resamples of the first model's rates minus the second's."""
    return {metric: first[metric] - second[metric] for metric in FRACTIONS}


def intervals(resamples: ResampledRates) -> dict[Metric, Interval]:
    """Return the middle 95% of each rate that is defined in any resample."""
    bounds = {
        metric: np.nanpercentile(values, [2.5, 97.5]).round(_DECIMALS)
        for metric, values in resamples.items()
        if not np.isnan(values).all()
    }
    return {metric: Interval(low=low, high=high) for metric, (low, high) in bounds.items()}
