"""The gap that is left after some time: by cells, by flags alone, and by the integer programme."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from planelearn.counting.sample import from_labels
from planelearn.datasets.planted import planted
from planelearn.geometry.polygon import convex_hull, no_vertices
from planelearn.geometry.types import Booleans, Points
from planelearn.learning.fitting import fit
from planelearn.limits import MAX_OPERATIONS
from planelearn.search.proof.exact import by_flags
from planelearn.search.task import Task
from planelearn.study.config.sections import Limits
from planelearn.study.rivals.integer_programme import best_kgon
from planelearn.timing.isolation import run_isolated
from planelearn.timing.runner import timed

_SIZES, _LIMITS = (1, 10), (0.5, 1.5, 3)  # times the largest size, and the seconds, of `optimum`


def _by_cells(points: Points, labels: Booleans, seconds: float) -> float:
    found = fit(points, labels, time_limit=seconds, threads=1)
    return found.score - (found.lower_bound or 0)


def _by_flags(points: Points, labels: Booleans, seconds: float) -> float:
    sample = from_labels(points, labels)
    found = by_flags(Task(sample, 3, no_vertices(), 0), MAX_OPERATIONS)
    return (found.bound_for(sample) - sample.weight_in(convex_hull(found.vertices))) / len(points)


def _by_programme(points: Points, labels: Booleans, seconds: float) -> float:
    found = best_kgon(points, labels, 3, seconds)
    return (found.errors - found.fewest) / len(points)


_PROVERS = {"cells": _by_cells, "flags alone": _by_flags, "HiGHS": _by_programme}


def _rows(largest: int, seconds: float, limits: Limits) -> Iterator[tuple[object, ...]]:
    for size, (name, prover) in product(_SIZES, _PROVERS.items()):
        examples = planted("triangle/flips")(size * largest, np.random.default_rng(0))
        # The flags have no answer until they end, so they get only the longest limit.
        for limit in seconds * np.array(_LIMITS[-1:] if prover is _by_flags else _LIMITS):
            work = partial(timed, partial(prover, *examples, limit))
            outcome = run_isolated(work, limit + max(2, limit), limits.megabytes)
            gap, spent, _ = outcome.value or (np.nan, np.nan, None)
            yield name, size * largest, limit, outcome.status, round(gap, 6), round(spent, 3)
            if gap == 0:
                break


def measure_gaps(largest: int, seconds: float, limits: Limits) -> pd.DataFrame:
    fit(*planted("triangle/flips")(3000, np.random.default_rng(1)), gap=0)  # to compile
    columns = ["method", "examples", "limit", "status", "gap", "seconds"]
    return pd.DataFrame(_rows(largest, seconds, limits), columns=columns)
