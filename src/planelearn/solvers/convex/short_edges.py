"""Convex sets in about epsilon^-3, with a proof: `multiscale`, with edges longer by a log.

Each doubling of the net may cost the best set a sliver, whose depth goes with 1 / reach. There are
about log x doublings, so the reach grows by that factor. A side may also be made of collinear
edges, as along a row of pixels. Time O(x^3 log^3 x) for x = n^(2/3).
"""

import math

from planelearn.search.sweep.multiscale import (
    short_edges_bytes,
    short_edges_cost,
    sweep_short_edges,
)
from planelearn.solvers.contract import Rates, Solver


def reach(net: float) -> float:
    """In units of x. It passes that of `multiscale` at a net of about a thousand."""
    return math.log(10 * max(net, 1) ** (2 / 3)) / 7


SOLVER = Solver(
    name="short-edges",
    family="convex",
    group="ours",
    solve=lambda task: sweep_short_edges(task, reach(len(task.net)), follows_rows=True),
    cost=lambda z: short_edges_cost(z.net, z.sample, reach(z.net)),
    memory=lambda z: short_edges_bytes(z.net, z.sample, reach(z.net)),
    rates=Rates(
        lambda x, k: x**2,
        lambda x, k: x**1.5,
        time_exponent=lambda k: 3,
        sample_exponent=2,
        memory_exponent=2,
        logs=lambda x, z: reach(z.net) ** 2 * math.log(x),
    ),
    default_net=lambda k: 4000,
    net_source="marginal",
    theorem="Theorem 16",
)
