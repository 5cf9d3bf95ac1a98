"""How often the interval of `select` holds the true error of the gate that it returns."""

import warnings

import numpy as np
import pandas as pd

from planelearn.analysis.selection import select
from planelearn.geometry.types import Booleans, Points
from planelearn.study.harness.intervals import rate

_ROWS, _TESTS = 200, 20_000
_CASES = (100, None), (10, None), (10, "balanced"), (30, "balanced")  # positives, class weight
_APART = 2.5  # the means of two Gaussian classes, in standard deviations


def _draw(count: int, positives: int, rng: np.random.Generator) -> tuple[Points, Booleans]:
    points, labels = rng.normal(size=(count, 2)), np.arange(count) < positives
    points[labels, 0] += _APART
    return points, labels


def _is_covered(positives: int, class_weight: str | None, rng: np.random.Generator) -> bool:
    examples = _draw(_ROWS, positives, rng)
    with warnings.catch_warnings(action="ignore"):  # an empty gate is a gate too
        chosen = select(*examples, shapes="halfplane", class_weight=class_weight, threads=1)
    points, labels = _draw(
        _TESTS, _TESTS // 2 if class_weight else _TESTS * positives // _ROWS, rng
    )
    return chosen.interval[0] <= (chosen.predict(points) != labels).mean() <= chosen.interval[1]


def select_coverage(trials: int) -> pd.DataFrame:
    rows, rng = [], np.random.default_rng(0)
    for positives, class_weight in _CASES:
        covered = rate([_is_covered(positives, class_weight, rng) for _ in range(trials)])
        rows.append((_ROWS, positives, class_weight or "none", trials, *np.round(covered[:3], 3)))
    columns = ["rows", "positives", "class_weight", "trials", "coverage", "ci_low", "ci_high"]
    return pd.DataFrame(rows, columns=columns)
