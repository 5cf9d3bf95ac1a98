"""Bound apart the points that no one grid suits: those on crowded lines, and those in heavy tails.

No shape weighs more on a sample than the sum of the best weights on its parts. A convex shape
holds just one run of a line's points, and the best convex set bounds any other part.
"""

from collections.abc import Callable

import numpy as np

from planelearn.compiled.meter import model
from planelearn.counting.sample import WeightedPoints
from planelearn.counting.thinning import one_per_run
from planelearn.geometry.frame import cloud_frame
from planelearn.geometry.types import Booleans
from planelearn.search.local.polygons import local_search
from planelearn.search.proof.narrowing import SPARE, Standing
from planelearn.search.task import Solution

_FEWEST, _LEAST_SHARE = 200, 0.01  # of the points, on a crowded line
_WORTHWHILE = 0.03  # of the mass, on all such lines or in the gap
_CORE, _HEAVY = 0.7, 5  # tails are heavy if 1% of the points are so many times as far as the core's
_SMALL_TAIL = 2000  # points, which an exact search takes however they lie

Narrowing = Callable[[Standing], None]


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


def bound_by_lines(standing: Standing, narrowing: Narrowing) -> None:
    is_taken, most = heaviest_runs(sample := standing.task.sample)
    if sample.where(is_taken).mass >= _WORTHWHILE * sample.mass:
        _bound_the_rest(standing, sample.where(~is_taken), most, narrowing)


def bound_by_tails(standing: Standing, narrowing: Narrowing, narrow_convex: Narrowing) -> None:
    """The points outside the core are cut into rings, each with two thirds of what is left."""
    task, sample = standing.task, standing.task.sample
    if sample.size <= _SMALL_TAIL or standing.left < _WORTHWHILE:
        return
    distances = np.hypot(
        *cloud_frame(one_per_run(sample, _SMALL_TAIL).points).into(sample.points).T
    )
    order = np.argsort(distances, kind="stable")
    core, tail = np.split(order, [int(_CORE * sample.size)])
    if not distances[order[-1 - sample.size // 100]] > _HEAVY * distances[core[-1]]:
        return
    most = 0
    while len(tail):
        ring, tail = np.split(tail, [2 * len(tail) // 3 if len(tail) > _SMALL_TAIL else len(tail)])
        own = task._replace(sample=sample.take(np.sort(ring)), corners=0)
        if own.sample.positive_mass:
            convex = Standing.at(own, local_search(own))
            convex.allowed = int(max(standing.gap, _WORTHWHILE) * own.sample.mass)
            if convex.is_open:
                narrow_convex(convex)
            most += convex.bound
    _bound_the_rest(standing, sample.take(np.sort(core)), most, narrowing)


def _bound_the_rest(
    standing: Standing, others: WeightedPoints, most: int, narrowing: Narrowing
) -> None:
    """`most` bounds a shape's weight on all points but these others."""
    rest = Standing.at(standing.task._replace(sample=others), Solution(standing.region))
    rest.patience = standing.patience

    def follow() -> None:
        standing.offer(rest.region)
        standing.limit(most + rest.bound)
        spare = standing.target - most - rest.weight
        # If the split itself takes most of the gap, a rough bound is all that it is good for.
        rough = max(standing.allowed, -spare // 2, int(SPARE * others.mass))
        rest.allowed = spare if 3 * spare > standing.allowed > 0 else rough

    rest.on_change = follow
    follow()
    if standing.is_open and rest.is_open:
        narrowing(rest)
