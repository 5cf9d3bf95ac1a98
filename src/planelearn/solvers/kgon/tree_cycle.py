"""k-gons in about epsilon^-5 for every k, and in epsilon^-4 with one more corner.

Both run the cycle search on the flags of a net, with corner weights that are rounded so that a tree
can take each transition. `cut-cycle` starts only from flags that are all but vertical, which costs
it a side. Both end with a few rounds of local search, which keep only gains on the whole sample.
Time O(k n^5 log^2 n) or O(k n^4 log^2 n), and O(n^2 s); memory O(n^4 + n s).
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from planelearn.compiled.lanes import WIDTH
from planelearn.compiled.meter import phase
from planelearn.counting.sample import find_points
from planelearn.geometry.polygon import sorted_distinct
from planelearn.geometry.region import Region
from planelearn.search.flags.cycle import WIDE, heaviest_cycle, search_bytes
from planelearn.search.flags.polygon import solve_over_flags
from planelearn.search.local.refinement import Candidate, refine
from planelearn.search.task import Solution, Task
from planelearn.solvers.contract import Rates, Sizes, Solver, hitting_net, vc_sample

_FINENESS = 2  # an offset may be off by the sample's mass over this many times the net's size
_WIDEST, _NARROWEST = 0.3, 0.03  # bands of the local search


def solve(task: Task, is_cut: bool = False) -> Solution:
    task = task._replace(corners=task.corners + is_cut)
    sample, net = task.sample, sorted_distinct(task.net)
    # A smaller net has no transition wide enough for a tree, and so no need of rounding.
    tolerance = sample.mass // (_FINENESS * task.net_size) if len(net) >= WIDE else None
    found = solve_over_flags(
        lambda flags: heaviest_cycle(flags, sample, task.corners, task.threads, tolerance, is_cut),
        sample,
        net,
        is_pivot=find_points(sample, net)[1] > 0,
    )
    if len(net) == sample.size and not tolerance and not is_cut:
        return found
    with phase("polish"):
        start = Candidate(found.vertices, sample.weight_in(found.vertices))
        end = refine(task, start, np.random.default_rng(task.seed), _WIDEST, _NARROWEST)
        is_better = sample.weight_in(end.vertices) > start.weight
    return Solution(Region(end.vertices if is_better else start.vertices))


def _cost(sizes: Sizes, is_cut: bool = False) -> float:
    pivots = sizes.positive_share * sizes.net
    flags, layers = 2 * pivots * sizes.net, sizes.corners - 2 + is_cut
    starts = min(flags, 8 * WIDTH * pivots) if is_cut else flags
    saving = min(1, 2 * WIDE / sizes.net * (math.log(sizes.net) / math.log(2 * WIDE)) ** 2)
    saving = saving if sizes.net > 2 * WIDE else 1
    return layers * starts * flags**2 * saving / 144 + flags**2 / 2 + pivots**2 * sizes.sample


def _rates(exponent: int) -> Rates:
    def logs(x: float, sizes: Sizes) -> float:
        of_the_net = hitting_net(sizes.corners * x) / (sizes.corners * x)
        return of_the_net**exponent * math.log(sizes.net) ** 2

    return Rates(
        vc_sample,
        lambda x, k: hitting_net(k * x),
        time_exponent=lambda k: exponent,
        sample_exponent=2,
        memory_exponent=4,
        logs=logs,
    )


PROPER = Solver(
    name="tree-cycle",
    family="k-gon",
    group="ours",
    solve=solve,
    cost=_cost,
    memory=lambda z: 1.2 * search_bytes(z.positive_share * z.net, z.net, z.corners + 1, z.sample),
    rates=_rates(5),
    default_net=lambda k: 64,
    net_source="sample",
    theorem="Theorem 14",
)
IMPROPER = replace(
    PROPER,
    name="cut-cycle",
    solve=partial(solve, is_cut=True),
    cost=partial(_cost, is_cut=True),
    rates=_rates(4),
    theorem="Theorem 15",
    extra_corners=1,
)
