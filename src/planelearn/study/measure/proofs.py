"""How long a fit takes to prove a gap, on two threads."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from pydantic import Field
from tqdm import tqdm

from planelearn.datasets.ordinary import ORDINARY
from planelearn.datasets.planted import planted
from planelearn.datasets.real import REAL_DATA
from planelearn.geometry.types import Booleans, Points
from planelearn.learning.fitting import fit
from planelearn.solvers.shapes import kgon
from planelearn.study.config.sections import Limits, Section
from planelearn.study.measure import Tables
from planelearn.timing.isolation import peak_resident_bytes, run_isolated
from planelearn.timing.runner import timed

# Shape, distribution, share of the points, and the gap that is asked for at a million.
PROOFS = {
    "triangle": ("triangle", "triangle/flips", 0.01, 0),
    "5-gon": ("5-gon", "5-gon/flips", 0.01, 0),
    "large 5-gon": ("5-gon", "5-gon/flips=0.2", 1, 0.002),
    "large convex": ("convex", "disc/flips=0.2", 1, 0.005),
    "4-gon on a disc": ("4-gon", "disc/flips", 0.01, 0.005),
    "8-gon": ("8-gon", "8-gon/flips", 0.01, 0.005),
}
_ORDINARY_GAPS = {
    "two Gaussians": 0.015,
    "nested Gaussians": 0.015,
    "log-normal": 0.03,
    "Cauchy": 0.03,
    "two Cauchys": 0.03,
    "many zeros": 0.03,
    "far positives": 0.01,
    "correlated": 0.01,
}
PROOFS |= {
    f"{shape}, {name}": (shape, name, 0.01, gap)
    for name, gap in _ORDINARY_GAPS.items()
    for shape in ("triangle", "5-gon", "convex")
}
_COLUMNS = ["data", "shape", "asked", "status", "examples", "errors", "gap", "seconds", "megabytes"]
_MILLION = 1_000_000


class Settings(Section):
    examples: int = Field(ge=1000)


def _proof(
    draw: Callable[[], tuple[Points, Booleans]], shape: str, gap: float, seconds: float
) -> dict[str, float]:
    found, spent, _ = timed(partial(fit, *draw(), shape, gap=gap, time_limit=seconds, threads=2))
    return {
        "examples": found.examples,
        "errors": found.errors,
        "gap": round(found.score - (found.lower_bound or 0), 7),
        "seconds": round(spent, 2),
        "megabytes": peak_resident_bytes() >> 20,
    }


def measure(settings: Settings, limits: Limits) -> Tables:
    """With fewer than a million examples, the gaps widen and the time limit shrinks."""
    examples = settings.examples
    scale, cases, rows = (_MILLION / examples) ** 0.5, [], []
    for shape, name, share, gap in PROOFS.values():
        draw = partial(
            ORDINARY.get(name) or planted(name), round(share * examples), np.random.default_rng(0)
        )
        cases.append((name, shape, draw, gap * scale))
    for name, corners in product(REAL_DATA, (3, 4, 5)):
        cases.append(
            (name, kgon(corners).name, partial(lambda load: load()[:2], REAL_DATA[name]), 0)
        )
    for shape in ("triangle", "convex"):  # compiled here, so that no worker has to
        fit(
            *planted("disc/flips")(min(examples, 30_000), np.random.default_rng(0)), shape, gap=0.05
        )
    for name, shape, draw, gap in tqdm(cases, "proofs"):
        work = partial(_proof, draw, shape, gap, limits.seconds / scale**1.5)
        outcome = run_isolated(work, 4 * limits.seconds, limits.megabytes)
        row = {"data": name, "shape": shape, "asked": round(gap, 6), "status": outcome.status}
        rows.append(row | (outcome.value or {}))
    return {"proofs": pd.DataFrame(rows, columns=_COLUMNS)}
