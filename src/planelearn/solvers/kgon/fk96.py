"""Fischer and Kwek's exact k-gon, O(k s^6): the cycle search on all flags of the sample.

A reconstruction. Each side of a best k-gon can be pushed in until it touches a positive point, so
only those are pivots.
"""

from planelearn.search.flags.cycle import heaviest_kgon, search_bytes, search_cost
from planelearn.search.task import Solution, Task
from planelearn.solvers.contract import Rates, Solver, vc_sample


def solve(task: Task) -> Solution:
    return heaviest_kgon(task, task.sample.points, task.sample.weights > 0)


SOLVER = Solver(
    name="fk96",
    family="k-gon",
    group="prior",
    solve=solve,
    cost=lambda z: search_cost(z.positive_share * z.sample, z.sample, z.corners, z.sample),
    memory=lambda z: search_bytes(z.positive_share * z.sample, z.sample, z.corners, z.sample),
    rates=Rates(vc_sample, None, time_exponent=lambda k: 12, sample_exponent=2, memory_exponent=8),
    exact=True,
    theorem="Theorem 10",
    warm_up=(10,) * 4,
)
