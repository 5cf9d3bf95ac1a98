"""Fischer's exact convex fit: the fan programme on the positive points. A reconstruction.

Time O(p^3 + p s log p) for p positives. Points on the boundary count as inside.
"""

from planelearn.search.fan_on_edges import fan_bytes, heaviest_fan
from planelearn.search.sweep.island import island_cost
from planelearn.solvers.contract import Rates, Solver

SOLVER = Solver(
    name="fis95",
    family="convex",
    group="related",
    solve=lambda task: heaviest_fan(task.sample.positives, task.sample, 0, task.threads),
    cost=lambda z: island_cost(z.positive_share * z.sample, z.sample),
    memory=lambda z: fan_bytes(z.positive_share * z.sample, 0) + 100 * z.sample,
    rates=Rates(lambda x, k: x**2, None, lambda k: 6, sample_exponent=2, memory_exponent=4),
    exact=True,
    theorem="Theorem 4",
)
