"""How often BMR22 splits a chain at each height threshold, and what that buys."""

from collections.abc import Iterator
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
from planelearn.study.harness.experiment import Experiment, Tables
from planelearn.study.harness.results import Results
from planelearn.study.harness.settings.sections import Limits
from planelearn.study.report.blocks import Block, Table

_HEIGHTS = (1, 2, 3, 6)
_DISTRIBUTIONS = ("disc/clean", "triangle/clean", "5-gon/clean")


def measure_splitting(resolutions: tuple[int, ...], _: Limits) -> Tables:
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


def report(results: Results) -> Iterator[Block]:
    groups = results["splitting"].groupby(["resolution", "height"])
    yield Table(
        "How many of bmr22's chains are split, by 1/gamma and height threshold: means over "
        "three clean targets.",
        groups[["splits", "operations", "excess_error"]].mean().reset_index(),
    )


EXPERIMENT = Experiment(
    tuple[PositiveInt, ...], measure_splitting, report, page="Exponents", reads_clock=False
)
