"""Convex sets in about epsilon^-3: the edge sweep on short edges, with a constant reach.

For x = n^(2/3), its excess error is O(log x / x), and is conjectured to be O(1 / x).
"""

import math

from planelearn.search.sweep.multiscale import (
    short_edges_bytes,
    short_edges_cost,
    sweep_short_edges,
)
from planelearn.solvers.contract import Rates, Solver

_REACH = 1.0

SOLVER = Solver(
    name="multiscale",
    family="convex",
    group="ours",
    solve=lambda task: sweep_short_edges(task, _REACH),
    cost=lambda z: short_edges_cost(z.net, z.sample, _REACH),
    memory=lambda z: short_edges_bytes(z.net, z.sample, _REACH),
    rates=Rates(
        lambda x, k: x**2,
        lambda x, k: x**1.5,
        time_exponent=lambda k: 3,
        sample_exponent=2,
        memory_exponent=2,
        logs=lambda x, z: math.log(x),
    ),
    default_net=lambda k: 4000,
    net_source="marginal",
)
