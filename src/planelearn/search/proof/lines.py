"""Bound the weight on crowded rows and columns apart from the rest.

A column of 0s and 1s, or one with many zeros, puts much of a sample on a few lines, and no cell is
small enough to split a line. But a convex shape holds just one run of each line's points.
"""

from collections.abc import Callable

import numpy as np

from planelearn.compiled.meter import model
from planelearn.counting.sample import WeightedPoints
from planelearn.geometry.types import Booleans
from planelearn.search.proof.narrowing import SPARE, Standing
from planelearn.search.task import Solution

_FEWEST, _LEAST_SHARE = 200, 0.01  # of the points, on a crowded line
_WORTHWHILE = 0.03  # of the mass, on all such lines


def heaviest_runs(sample: WeightedPoints) -> tuple[Booleans, int]:
    """Which points are on crowded lines, and the most that a convex shape can weigh on those."""
    is_taken, most = np.zeros(sample.size, bool), 0
    for axis in sample.points.T:
        values, counts = np.unique(axis[~is_taken], return_counts=True)
        for value in values[counts >= max(_FEWEST, _LEAST_SHARE * sample.size)]:
            is_on = (axis == value) & ~is_taken  # the sample's order is that along the line
            totals = np.r_[0, sample.weights[is_on].cumsum()]
            most += int((totals - np.minimum.accumulate(totals)).max())
            is_taken |= is_on
    model(sample.size * sample.size.bit_length())
    return is_taken, most


def bound_by_lines(standing: Standing, narrowing: Callable[[Standing], None]) -> None:
    """No shape weighs more than the heaviest runs and the best shape for the other points."""
    sample = standing.task.sample
    is_taken, most = heaviest_runs(sample)
    if sample.where(is_taken).mass < _WORTHWHILE * sample.mass:
        return
    others = sample.where(~is_taken)
    rest = Standing.at(standing.task._replace(sample=others), Solution(standing.region))
    rest.patience = standing.patience

    def follow() -> None:
        standing.offer(rest.region)
        spare = standing.target - most - rest.weight
        rest.allowed = max(spare, -spare // 2, int(SPARE * others.mass))
        standing.limit(most + rest.bound)

    rest.on_change = follow
    follow()
    if standing.is_open and rest.is_open:
        narrowing(rest)
