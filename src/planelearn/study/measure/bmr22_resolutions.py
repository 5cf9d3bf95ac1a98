"""How often BMR22 splits a chain at each height threshold, and what that buys."""

from itertools import product

import numpy as np
import pandas as pd
from pydantic import PositiveInt

from planelearn.compiled.meter import tally
from planelearn.counting.sample import from_labels
from planelearn.datasets.planted import planted
from planelearn.geometry.polygon import convex_hull, no_vertices
from planelearn.search.task import Task
from planelearn.solvers.convex.bmr22 import solve_with_splits
from planelearn.study.config.sections import Limits
from planelearn.study.measure import Tables

Settings = tuple[PositiveInt, ...]  # the resolutions

_HEIGHTS = (1, 2, 3, 6)
_DISTRIBUTIONS = ("disc/clean", "triangle/clean", "5-gon/clean")


def measure(resolutions: Settings, limits: Limits) -> Tables:
    rows = []
    for resolution, height, name in product(resolutions, _HEIGHTS, _DISTRIBUTIONS):
        problem = planted(name)
        sample = from_labels(*problem(8 * resolution**2, np.random.default_rng(resolution)))
        with tally() as spent:
            solution, splits = solve_with_splits(Task(sample, 0, no_vertices(), resolution), height)
        excess = round(problem.excess(convex_hull(solution.vertices)), 6)
        rows.append((resolution, height, name, splits, spent(), excess))
    columns = ["resolution", "height", "distribution", "splits", "operations", "excess_error"]
    return {"splitting": pd.DataFrame(rows, columns=columns)}
