"""Eppstein, Overmars, Rote and Woeginger's heaviest k-gon with corners on the data, O(k s^3).

A reconstruction: the fan programme with a count of its triangles. A best k-gon's corners need not
be data points, so this is not exact over all k-gons.
"""

from planelearn.search.fan_on_edges import fan_bytes, heaviest_fan
from planelearn.search.sweep.island import island_cost
from planelearn.search.task import Solution, Task
from planelearn.solvers.contract import Rates, Solver, vc_sample


def solve(task: Task) -> Solution:
    sample = task.sample
    return heaviest_fan(sample.points, sample, task.corners, task.threads)._replace(bound=None)


SOLVER = Solver(
    name="eor92",
    family="k-gon",
    group="related",
    solve=solve,
    cost=lambda z: (z.corners - 2) * island_cost(z.sample, z.sample),
    memory=lambda z: fan_bytes(z.sample, z.corners),
    rates=Rates(vc_sample, None, time_exponent=lambda k: 6, sample_exponent=2, memory_exponent=4),
    flaw="puts its corners on the data, where those of the best k-gon need not be",
)
