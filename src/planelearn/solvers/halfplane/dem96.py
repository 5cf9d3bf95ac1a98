"""Dobkin, Eppstein and Mitchell's exact halfplane, adapted to labels. A reconstruction.

The best line can be pushed in until it touches a positive point, and is then turned about it. One
sort per pivot stands in for their walk of the dual arrangement: O(s^2 log s) time, O(s) memory.
"""

import math

from planelearn.search.halfplane_sweep import (
    exact_halfplane,
    exact_halfplane_cost,
)
from planelearn.solvers.contract import Rates, Solver

SOLVER = Solver(
    name="dem96",
    family="halfplane",
    group="related",
    solve=exact_halfplane,
    cost=lambda z: exact_halfplane_cost(z.positive_share * z.sample, z.sample),
    memory=lambda z: 300 * z.sample,
    rates=Rates(
        lambda x, k: x**2,
        None,
        lambda k: 4,
        sample_exponent=2,
        memory_exponent=2,
        logs=lambda x, z: math.log2(z.sample + 1),
    ),
    exact=True,
    theorem="Theorem 10",
)
