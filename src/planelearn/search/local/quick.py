"""k-gons in milliseconds: a few rough ones on coarse cells, each polished side by side.

It is for work that takes many fits, or a large mask. It tries less than `auto`.
"""

import numpy as np

from planelearn.compiled.jit import leaf
from planelearn.counting.sample import WeightedPoints, draw_net, merge_duplicates
from planelearn.counting.thinning import one_per_run
from planelearn.geometry.polygon import contains, convex_hull, sorted_distinct
from planelearn.geometry.region import Region
from planelearn.geometry.reshaping import circumscribed, scaled, tangent_crossings
from planelearn.geometry.types import Floats, Integers, Points
from planelearn.search.local.polygons import local_search
from planelearn.search.local.refinement import best_on_net
from planelearn.search.local.ties import centred, in_the_gaps
from planelearn.search.sides import polished
from planelearn.search.task import Solution, Task

_CELLS = 56  # a side
_NET, _TANGENTS, _STARTS, _MOST_ZOOMS = 120, 13, 2, 4


def _coarse(sample: WeightedPoints) -> WeightedPoints:
    """Each cell's weight, at the mean of its points. Rows and columns hold equal shares."""
    if sample.size <= _CELLS**2:
        return sample
    some = np.sort(sample.points[:: 1 + sample.size // 20_011], axis=0)
    cuts = some[np.arange(1, _CELLS) * len(some) // _CELLS]
    sums = np.zeros((_CELLS**2, 4))
    sum_cells(sample.points, sample.weights, np.vstack([[-np.inf] * 2, cuts, [np.inf] * 2]), sums)
    sums = sums[sums[:, 2] > 0]
    return merge_duplicates(sums[:, :2] / sums[:, 2:3], sums[:, 3].astype(np.int64))


@leaf
def sum_cells(points: Points, weights: Integers, cuts: Points, sums: Floats) -> None:
    """sums (cells, 4) adds up x, y, 1 and weight. cuts (_CELLS + 1, 2) bounds columns and rows."""
    column = row = 0
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        while x > cuts[column + 1, 0]:
            column += 1
        if not cuts[row, 1] < y <= cuts[row + 1, 1]:  # a pixel is mostly in the last one's row
            row = 0
            for cut in range(1, _CELLS):
                row += cuts[cut, 1] < y
        for place, value in enumerate((x, y, 1.0, float(weights[index]))):
            sums[column * _CELLS + row, place] += value


def _rough_convex(task: Task, rng: np.random.Generator) -> tuple[Points, WeightedPoints]:
    """With the coarse cells round it. It looks again closer in while the set is small."""
    window, best, weight, cells = task.sample, task.sample.positives[:1], 0, task.sample
    for _ in range(_MOST_ZOOMS):
        part = _coarse(window)
        if (positives := part.where(part.weights > 0)).size == 0:
            positives = (part := window).where(window.weights > 0)
        rim = rng.permutation(convex_hull(positives.points))[: _NET // 3]
        net = sorted_distinct(np.concatenate([best, rim, draw_net(positives, _NET, rng)]))
        found = best_on_net(task._replace(corners=0), net, part, len(net))
        if (heavier := window.weight_in(found)) > weight:
            best, weight, cells = found, heavier, part
        if len(best) < 3:
            break
        around = scaled(best, 2.5)
        if 3 * contains(around, one_per_run(window, _CELLS**2).points).mean() > 1:
            break
        if (window := window.where(contains(around, window.points))).positive_mass == 0:
            break
    return best, cells


def quick_kgon(task: Task) -> Solution:
    task = task._replace(threads=1)  # no piece is long enough to share
    rng, sample = np.random.default_rng(task.seed), task.sample
    convex, cells = _rough_convex(task, rng)
    if len(convex) < 3:  # no area stands out from the rest
        return in_the_gaps(local_search(task), sample)
    starts = [circumscribed(convex, task.corners)]
    for _ in range(_STARTS * (len(convex) > task.corners)):
        crossings = tangent_crossings(convex, _TANGENTS, rng.random())
        crossings = crossings[contains(scaled(starts[0], 3), crossings)]
        net = sorted_distinct(np.concatenate([starts[0], rng.permutation(convex)[:40], crossings]))
        starts.append(best_on_net(task, net, cells, len(net)))
    best = max((polished(cells, one, task.corners, 0.25) for one in starts), key=cells.weight_in)
    if cells is not sample:
        best = polished(sample, best, task.corners, 0.03)
    return centred(Solution(Region(best)), sample)
