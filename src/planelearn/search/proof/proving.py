"""Prove how near the best a shape is, by the search that suits its class."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from planelearn.compiled.meter import phase
from planelearn.compiled.progress import status_line
from planelearn.compiled.threads import until
from planelearn.counting.depth import deep_points
from planelearn.limits import MAX_OPERATIONS, QUICK, TooLargeError, check_limits
from planelearn.search.cells.lattice import ConvexCells
from planelearn.search.cells.polygons import PolygonCells
from planelearn.search.flags import pivots
from planelearn.search.proof.narrowing import SCALAR_COST, Standing, narrow
from planelearn.search.rectangles import between_cuts, rectangle_bound, spread
from planelearn.search.sweep.island import heaviest_island, island_cost
from planelearn.search.task import Solution, Task

MEMORY = 1_500_000_000  # bytes for a level's edges and tables
_PER_SECOND, _FEW_POSITIVES_BUDGET = 8 * QUICK, 250 * QUICK  # by the flags' cost formula
_MOST_FOR_DEPTH = 20_000
_ROUNDING = 2e-7  # of the gap is kept back, for weights and scores that are rounded
_RECTANGLE_CUTS = 128, 256, 512, 1024, 2048


def narrow_convex(standing: Standing, effort: float = np.inf, memory: int | None = None) -> None:
    """With few errors, only the outermost positives can be vertices, however skewed they are."""
    task, sample = standing.task, standing.task.sample
    if len(sample.positives) <= _MOST_FOR_DEPTH:
        is_deep = deep_points(sample, sample.positive_mass - standing.weight)
        net = sample.where(~is_deep).positives
        if island_cost(len(net), sample.size) <= min(standing.patience, 2 * QUICK):
            return standing.accept(heaviest_island(net, sample, task.threads, bounds_all=True))
    narrow(standing, ConvexCells(sample, task.threads, memory or MEMORY), effort)


def narrow_rectangles(standing: Standing) -> None:
    sample, threads = standing.task.sample, standing.task.threads
    values, ordered = list(map(np.unique, sample.positives.T)), np.sort(sample.points, axis=0).T
    exact_cost = SCALAR_COST * len(values[0]) ** 2 * len(values[1])
    for size in _RECTANGLE_CUTS:
        if standing.bound > standing.target and exact_cost > SCALAR_COST**2 * size**3:
            cuts = [np.unique(spread(axis, size)) for axis in ordered]
            standing.limit(rectangle_bound(sample, cuts, threads))
    if standing.bound > standing.target:
        with suppress(TooLargeError):
            check_limits(
                "exact", 32 * len(values[0]) * len(values[1]), exact_cost, standing.patience
            )
            standing.accept(between_cuts(sample, values, threads))


def narrow_polygons(standing: Standing) -> None:
    """For k-gons, or with no corners for halfplanes."""
    task, sample = standing.task, standing.task.sample
    if task.corners > 5:  # so many corners come near the best convex set, which is easier to bound
        convex = Standing(
            task._replace(corners=0), standing.region, standing.weight, standing.bound
        )
        convex.allowed, convex.patience = standing.allowed, min(standing.patience, 10 * QUICK)
        convex.on_level = lambda: standing.limit(convex.bound)
        narrow_convex(convex, 10 * QUICK)
    if standing.bound <= standing.target:
        return None
    cells = PolygonCells(sample, task.corners or 1, task.threads, MEMORY)
    if cells.positives and task.corners and standing.allowed == 0:
        with suppress(TooLargeError):  # few positives make flags quick, and cells slow
            budget = min(standing.patience, _FEW_POSITIVES_BUDGET)
            return standing.accept(pivots.improve(task, standing.region.vertices, budget))
    narrow(standing, cells)


def prove(
    narrowing: Callable[[Standing], None],
    task: Task,
    start: Solution,
    gap: float = 0,
    seconds_left: Callable[[], float] = lambda: np.inf,
) -> Solution:
    """A shape at least as heavy as the start, with a bound within `gap` of the sample's mass."""
    sample = task.sample
    standing = Standing.at(task, start)
    standing.allowed = max(0, int((gap - _ROUNDING) * sample.mass))
    standing.patience = min(MAX_OPERATIONS, seconds_left() * _PER_SECOND)
    if standing.bound > standing.target and seconds_left() > 0:
        with phase("search"), status_line() as show:
            standing.on_level = lambda: show(
                f"gap {(standing.bound - standing.weight) / sample.mass:.3%}"
            )
            until(lambda: seconds_left() <= 0, lambda: narrowing(standing))
    return Solution(standing.region, standing.bound)


def prove_if_quick(task: Task, start: Solution) -> Solution:
    """For a convex set, within a budget of operations that is worth about a second."""
    standing = Standing.at(task, start)
    standing.patience = QUICK
    if standing.bound > standing.weight:
        narrow_convex(standing, QUICK / 8, MEMORY // 20)
    return Solution(standing.region, standing.bound)
