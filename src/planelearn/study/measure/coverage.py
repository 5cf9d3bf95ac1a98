"""How the exponent's interval and verdict behave on synthetic timings whose exponent is known."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from planelearn.geometry.types import Floats
from planelearn.study.config.sections import Limits, Trials
from planelearn.study.harness.intervals import rate
from planelearn.study.measure import Tables
from planelearn.study.measure.model_choice import model_choice
from planelearn.study.measure.select_coverage import select_coverage
from planelearn.timing.power_law import fit_power_law, verdict

Settings = Trials

_EXPONENT = 3
_SIZES = np.geomspace(16, 256, 7)


def _jitter(rng: np.random.Generator, spread: float, repeats: int = 5) -> Floats:
    return rng.lognormal(0, spread, (len(_SIZES), repeats))


# The factor by which each timing differs from size^3.
_NOISES: dict[str, Callable[[np.random.Generator], Floats]] = {
    "10% noise, 5 repetitions": lambda rng: _jitter(rng, 0.1),
    "50% noise, 5 repetitions": lambda rng: _jitter(rng, 0.5),
    "10% noise, 1 repetition": lambda rng: _jitter(rng, 0.1, 1),
    "one run in ten 3 times slower": lambda rng: (
        _jitter(rng, 0.1) * np.where(rng.random((len(_SIZES), 5)) < 0.1, 3, 1)
    ),
    "20% noise shared by each size": lambda rng: _jitter(rng, 0.02) * _jitter(rng, 0.2, 1),
    "n³ + 100 n², 10% noise": lambda rng: _jitter(rng, 0.1) * (1 + 100 / _SIZES[:, None]),
}


def measure(settings: Settings, limits: Limits) -> Tables:
    rows, rng = [], np.random.default_rng(0)
    for name, noise in _NOISES.items():
        timings = (noise(rng) * _SIZES[:, None] ** _EXPONENT for _ in range(settings.trials))
        laws = [fit_power_law(_SIZES, list(values)) for values in timings]
        covered = rate([law.low <= _EXPONENT <= law.high for law in laws])
        row = {"timings": name, "trials": len(laws), "coverage": covered.value}
        row |= {"ci_low": round(covered.low, 4), "ci_high": round(covered.high, 4)}
        for claim in (_EXPONENT - 1, _EXPONENT, _EXPONENT + 1):
            rejected = [verdict(law, claim, claim / 20) in ("steeper", "shallower") for law in laws]
            row[f"rejects_{claim}"] = np.mean(rejected)
        rows.append(row)
    return {
        "coverage": pd.DataFrame(rows),
        "model_choice": model_choice(settings.trials // 10),
        "select_coverage": select_coverage(settings.trials // 4),
    }
