"""Estimates with 95% confidence intervals."""

from typing import NamedTuple

import numpy as np
import scipy  # its stats are slow to load, and are loaded on first use
from numpy.typing import ArrayLike


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    trials: int


def counted(value: float, trials: int) -> Estimate:
    """A value that has no sampling error."""
    return Estimate(float(value), float(value), float(value), trials)


def rate(events: ArrayLike) -> Estimate:
    """A share of successes, with Clopper and Pearson's exact interval."""
    happened = np.asarray(events, bool)
    low, high = scipy.stats.binomtest(int(happened.sum()), happened.size).proportion_ci()
    return Estimate(float(happened.mean()), float(low), float(high), happened.size)


def mean(values: ArrayLike) -> Estimate:
    array = np.asarray(values, float)
    spread = scipy.stats.t.ppf(0.975, array.size - 1) * array.std(ddof=1) / np.sqrt(array.size)
    return Estimate(array.mean(), array.mean() - spread, array.mean() + spread, array.size)


def quantile(values: ArrayLike, share: float) -> Estimate:
    """The interval runs between order statistics, so it assumes no distribution."""
    array = np.asarray(values, float)
    low, high = scipy.stats.quantile_test(array, p=share).confidence_interval()  # NaN if unbounded
    value = np.sort(array)[int(np.ceil(share * array.size)) - 1]
    return Estimate(value, np.fmax(low, -np.inf), np.fmin(high, np.inf), array.size)


def ratio(numerator: float, estimate: Estimate) -> Estimate:
    high = numerator / estimate.low if estimate.low > 0 else np.inf
    return Estimate(numerator / estimate.value, numerator / estimate.high, high, estimate.trials)
