"""Every proper method on the real point sets: once on all rows, then on random 70/30 splits."""

import warnings
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from planelearn.datasets.real import REAL_DATA, RealData
from planelearn.learning.fitting import EmptyRegionWarning, fit
from planelearn.solvers.registry import fitting_solvers
from planelearn.solvers.shapes import parse_shape
from planelearn.study.config.sections import Limits, PositiveFloat, Section, ShapeName
from planelearn.study.harness.trials import vertices_text
from planelearn.study.harness.warming import WarmUpError, warm_up
from planelearn.study.measure import Tables
from planelearn.timing.isolation import Outcome, run_isolated
from planelearn.timing.runner import timed

TRAINING_SHARE = 0.7
COLUMNS = [
    *("dataset", "shape", "method", "split", "status", "reason", "examples", "errors", "optimal"),
    *("training_error", "held_out_error", "seconds", "vertices"),
]


class Settings(Section):
    datasets: tuple[Literal[*REAL_DATA], ...] = Field(min_length=1)  # type: ignore[valid-type]
    shapes: tuple[ShapeName, ...] = Field(min_length=1)
    splits: PositiveInt
    seconds: PositiveFloat


def _fit_split(data: RealData, shape: str, method: str, split: int | None) -> dict[str, object]:
    warnings.simplefilter("ignore", EmptyRegionWarning)  # in this worker alone
    train = np.ones(len(data.labels), bool)
    if split is not None:
        order = np.random.default_rng(split).permutation(len(train))
        train[order[round(TRAINING_SHARE * len(train)) :]] = False
    points, labels = data.points[train], data.labels[train]
    result, seconds, _ = timed(lambda: fit(points, labels, shape, method=method, threads=1))
    wrong = result.predict(data.points[~train]) != data.labels[~train]
    return {
        "examples": result.examples,
        "errors": result.errors,
        "optimal": result.optimal,
        "training_error": round(result.errors / result.examples, 6),
        "held_out_error": round(wrong.mean(), 6) if len(wrong) else None,
        "seconds": round(seconds, 4),
        "vertices": vertices_text(result.vertices / data.scale),
    }


def shapes_by_method(runs: Settings) -> dict[str, list[str]]:
    """The proper methods, each with the shapes that it is to fit."""
    shapes: dict[str, list[str]] = {}
    for shape in runs.shapes:
        for solver in fitting_solvers(parse_shape(shape)):
            if not solver.extra_corners:
                shapes.setdefault(solver.name, []).append(shape)
    return shapes


def measure(runs: Settings, limits: Limits, method: str) -> Tables:
    datasets, rows = {name: REAL_DATA[name]() for name in runs.datasets}, []
    for shape in shapes_by_method(runs)[method]:
        try:
            warm_up(method, shape, limits)
            failure = None
        except WarmUpError as error:
            failure = error.outcome
        for name, data in datasets.items():
            skip = failure
            for split in (*range(runs.splits), None):
                work = partial(_fit_split, data, shape, method, split)
                outcome = skip or run_isolated(work, runs.seconds, limits.megabytes)
                if outcome.status == "timeout":
                    skip = Outcome("skipped", "after a timeout on a split of the same data")
                rows.append(
                    {"dataset": name, "shape": shape, "method": method}
                    | {"split": "all" if split is None else split}
                    | {"status": outcome.status, "reason": outcome.reason}
                    | (outcome.value or {})
                )
    return {"real": pd.DataFrame(rows, columns=COLUMNS)}
