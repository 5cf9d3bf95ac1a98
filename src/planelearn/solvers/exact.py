"""`exact`: the best shape of each class, by the quickest search that we have for it."""

import math
from dataclasses import replace

from planelearn.search.halfplane_sweep import exact_halfplane, exact_halfplane_cost
from planelearn.search.proof.exact import exact_convex, exact_kgon
from planelearn.search.rectangles import exact_rectangle
from planelearn.search.sweep.island import island_bytes, island_cost
from planelearn.solvers.contract import Rates, Solver, vc_sample

CONVEX = Solver(
    name="exact",
    family="convex",
    group="ours",
    solve=exact_convex,
    cost=lambda z: island_cost(z.positive_share * z.sample, z.sample),
    memory=lambda z: island_bytes(z.positive_share * z.sample, z.sample),
    rates=Rates(lambda x, k: x**2, None, lambda k: 6, sample_exponent=2, memory_exponent=4),
    exact=True,
    theorem="Theorem 4",
    takes_goal=True,
)
KGON = replace(
    CONVEX,
    family="k-gon",
    solve=exact_kgon,
    rates=Rates(vc_sample, None, lambda k: 12, sample_exponent=2, memory_exponent=8),
    theorem="Theorem 10",
)
HALFPLANE = replace(
    CONVEX,
    family="halfplane",
    solve=exact_halfplane,
    cost=lambda z: exact_halfplane_cost(z.positive_share * z.sample, z.sample),
    memory=lambda z: 300 * z.sample,
    rates=Rates(lambda x, k: x**2, None, lambda k: 4, 2, 2, lambda x, z: math.log2(z.sample + 1)),
    theorem="Theorem 10",
)
RECTANGLE = replace(
    CONVEX,
    family="rectangle",
    solve=exact_rectangle,
    cost=lambda z: 2 * (z.positive_share * z.sample) ** 3 + z.sample,
    memory=lambda z: 32 * (z.positive_share * z.sample) ** 2 + 100 * z.sample,
    theorem="Theorem 10",
)
