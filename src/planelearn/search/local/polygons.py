"""k-gons and convex sets with no settings: exact where that is quick, otherwise coarse to fine.

What counts as quick is a number of operations, so the machine's speed does not affect the result.
"""

from contextlib import suppress

import numpy as np

from planelearn.compiled.meter import model
from planelearn.compiled.progress import tracked
from planelearn.counting.sample import WeightedPoints
from planelearn.geometry.polygon import contains, convex_hull
from planelearn.geometry.region import Region
from planelearn.geometry.reshaping import circumscribed
from planelearn.limits import QUICK, SMALL_SAMPLE, TooLargeError
from planelearn.search.flags import pivots
from planelearn.search.local.first_guess import rough_convex_sets, rough_kgon, tangent_kgon
from planelearn.search.local.refinement import Candidate, refine
from planelearn.search.local.separating import separating_kgon
from planelearn.search.sweep.island import heaviest_island, island_cost
from planelearn.search.task import Solution, Task

_WIDEST, _MIDWAY = 0.3, 0.02
_STARTS_IF_SMALL, _STARTS_IF_LARGE = 8, 2


def local_search(task: Task) -> Solution:
    rng = np.random.default_rng(task.seed)
    if (exact := _quick_convex(task)) is None:
        starts = rough_convex_sets(task, rng)
        found = (_from_convex(task, start, None, rng) for start in starts)
        return max(found, key=lambda solution: solution.weight(task.sample))
    vertices = convex_hull(exact.vertices)
    if len(vertices) <= (task.corners or len(vertices)):
        return Solution(Region(vertices), exact.bound)
    return _from_convex(task, Candidate(vertices, exact.bound or 0), exact.bound, rng)


def _from_convex(
    task: Task, convex: Candidate, bound: int | None, rng: np.random.Generator
) -> Solution:
    if task.corners and len(convex.vertices) > 2:
        return _kgon(task, convex, bound, rng)
    return Solution(Region(refine(task, convex, rng, _WIDEST).vertices))


def _quick_convex(task: Task) -> Solution | None:
    hull = convex_hull(task.sample.positives)
    relevant = task.sample.where(contains(hull, task.sample.points))
    model(task.sample.size)
    if relevant.weights.min() > 0:
        return Solution(Region(hull), relevant.positive_mass)
    if len(hull) == 2:
        return _best_run(relevant)
    # A k-gon uses the convex optimum only as a start and a bound.
    if island_cost(len(relevant.positives), relevant.size) > QUICK / (8 if task.corners else 1):
        return None
    return heaviest_island(relevant.positives, relevant, task.threads)


def _best_run(collinear: WeightedPoints) -> Solution:
    totals = np.concatenate([[0], np.cumsum(collinear.weights)])
    end = int(np.argmax(totals - np.minimum.accumulate(totals)))
    begin = int(np.argmin(totals[:end]))
    return Solution(Region(collinear.points[[begin, end - 1]]), int(totals[end] - totals[begin]))


def _kgon(task: Task, convex: Candidate, bound: int | None, rng: np.random.Generator) -> Solution:
    around = circumscribed(convex.vertices, task.corners)
    best = Candidate(around, task.sample.weight_in(around))
    unproved = 0
    if bound is not None and best.weight < bound:
        with suppress(TooLargeError):
            rested = pivots.resting_on(task, convex.vertices, QUICK)
            if (weight := task.sample.weight_in(rested.vertices)) > best.weight:
                best = Candidate(rested.vertices, weight)
    if bound is not None and best.weight < bound:
        sample = task.sample
        outside = sample.points[~contains(convex.vertices, sample.points) & (sample.weights < 0)]
        clean = separating_kgon(convex.vertices, outside, task.corners)
        if sample.weight_in(clean) == bound:
            best = Candidate(clean, bound)
    small = task.sample.size < SMALL_SAMPLE
    for attempt in tracked("starts", range(_STARTS_IF_SMALL if small else _STARTS_IF_LARGE)):
        if best.weight == bound:
            return Solution(Region(best.vertices), bound)
        start = (rough_kgon if attempt % 4 else tangent_kgon)(task, convex.vertices, rng)
        if attempt == 0 and best.weight > start.weight:
            start = best
        found = refine(task, start, rng, _WIDEST, 1e-9 if small else _MIDWAY)
        best = max(best, found, key=lambda candidate: candidate.weight)
        if bound is not None and bound > best.weight > unproved:
            with suppress(TooLargeError):
                return pivots.improve(task, best.vertices, QUICK)
            unproved = best.weight
    best = refine(task, best, rng, 2 * _MIDWAY)
    return Solution(Region(best.vertices), bound)
