"""Rough polygons for the refinement to start from."""

import numpy as np

from planelearn.compiled.meter import model, phase
from planelearn.counting.sample import WeightedPoints, draw_net
from planelearn.counting.thinning import in_positive_surroundings, lightened, thinned
from planelearn.geometry.polygon import contains, convex_hull, no_vertices, sorted_distinct
from planelearn.geometry.reshaping import centroid, circumscribed, scaled, tangent_crossings
from planelearn.geometry.types import Points
from planelearn.search.local.refinement import Candidate, best_on_net
from planelearn.search.rectangles import between_cuts, spread
from planelearn.search.task import Task

_SAMPLE = 24_000
_NET = 360
_TANGENTS = 25
_CUTS = 192
_MOST_ZOOMS = 6
_WINDOW = 3.0  # times the polygon, about its centroid


def rough_convex_sets(task: Task, rng: np.random.Generator) -> list[Candidate]:
    """The best first. A second is worth trying if a small, clear target lies elsewhere."""
    sample = task.sample
    found = [_zoom(task, rng, sample)]
    # With negatives half as heavy again, a mixed area is worth nothing, however large it is.
    strict = sample._replace(weights=sample.weights * np.where(sample.weights > 0, 2, 3))
    every = sample.points[:: 1 + sample.size // _SAMPLE]
    cuts = [np.unique(spread(np.sort(axis), _CUTS)) for axis in every.T]
    with phase("prepare"):
        block = convex_hull(between_cuts(strict, cuts, task.threads).vertices)
    if len(block) > 2:
        is_covered = contains(found[0].vertices, centroid(block)[None])[0]
        if not is_covered or found[0].weight < sample.weight_in(block):
            found.append(_zoom(task, rng, _window(sample, block)))
    found.sort(key=lambda candidate: -candidate.weight)
    return [one for one in found if 2 * one.weight >= found[0].weight]


def _zoom(task: Task, rng: np.random.Generator, window: WeightedPoints) -> Candidate:
    """Solve on a small net, and again closer in while the answer is small in its window."""
    sample, task = task.sample, task._replace(corners=0)
    best = Candidate(no_vertices(), 0)
    for _ in range(_MOST_ZOOMS):
        promising, positive = in_positive_surroundings(window), window.weights > 0
        part = thinned(window, _SAMPLE, rng, promising)
        pools = [window.where(keep) for keep in (positive, positive & promising) if keep.any()]
        net = [best.vertices, *(draw_net(pool, _NET // len(pools), rng) for pool in pools)]
        distinct = sorted_distinct(np.concatenate(net))
        vertices = best_on_net(task, distinct, lightened(part), len(distinct))
        model(2 * sample.size)
        if (weight := sample.weight_in(vertices)) > best.weight:
            best = Candidate(vertices, weight)
        if len(vertices) < 3:
            break
        closer = _window(sample, best.vertices if len(best.vertices) > 2 else vertices)
        if not 0 < closer.size < window.size / 2 or closer.positive_mass == 0:
            break
        window = closer
    if best.weight < sample.weights.max():
        best = Candidate(sample.points[[sample.weights.argmax()]], int(sample.weights.max()))
    return best


def _window(sample: WeightedPoints, vertices: Points) -> WeightedPoints:
    return sample.where(contains(scaled(vertices, _WINDOW), sample.points))


def rough_kgon(task: Task, convex: Points, rng: np.random.Generator) -> Candidate:
    """The best k-gon on a net scattered about the boundary of a good convex set."""
    around, centre = circumscribed(convex, task.corners), centroid(convex)
    scattered = []
    for polygon, scatter in ((convex, 0.2), (convex, 0.6), (around, 0.3)):
        side, share = rng.integers(len(polygon), size=_NET // 4), rng.random((_NET // 4, 1))
        boundary = polygon[side] + share * (polygon[side - 1] - polygon[side])
        scattered.append(centre + (boundary - centre) * rng.lognormal(0, scatter, (_NET // 4, 1)))
    net = np.concatenate([*scattered, around, rng.permutation(convex)[: _NET // 4]])
    return _best_kgon(task, sorted_distinct(net), around, rng)


def tangent_kgon(task: Task, convex: Points, rng: np.random.Generator) -> Candidate:
    """The best k-gon between tangents of a good convex set, however far off they meet.

    Where the set runs off the data, vertices out there cost nothing.
    """
    net = sorted_distinct(tangent_crossings(convex, _TANGENTS, rng.random()))
    return _best_kgon(task, net, circumscribed(convex, task.corners), rng)


def _best_kgon(task: Task, net: Points, around: Points, rng: np.random.Generator) -> Candidate:
    near = contains(scaled(around, 1.5), task.sample.points)
    part = lightened(thinned(task.sample, _SAMPLE, rng, near))
    vertices = best_on_net(task, net, part, len(net))
    model(3 * task.sample.size)
    return Candidate(vertices, task.sample.weight_in(vertices))
