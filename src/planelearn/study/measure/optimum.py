"""Time to a proved optimum: `exact` against an integer programme, on the same examples."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt
from tqdm import tqdm

from planelearn.datasets.planted import planted, planted_for
from planelearn.geometry.types import Booleans, Points
from planelearn.learning.fitting import fit
from planelearn.solvers.shapes import kgon
from planelearn.study.config.sections import Limits, PositiveFloat, Section
from planelearn.study.harness.warming import warm_up
from planelearn.study.measure import Tables
from planelearn.study.measure.gaps import measure_gaps
from planelearn.study.rivals.integer_programme import best_kgon
from planelearn.timing.isolation import Outcome, run_isolated
from planelearn.timing.runner import timed

Prover = Callable[[Points, Booleans, int, float], tuple[int, bool, int]]

_COLUMNS = ["method", "shape", "examples", "seed", "status", "reason", "errors", "seconds"]
_GRACE = 1.0  # seconds for HiGHS to hand back its best so far


class Settings(Section):
    corners: tuple[Annotated[int, Field(ge=3, le=12)], ...] = Field(min_length=1)
    examples: tuple[PositiveInt, ...] = Field(min_length=1)
    seeds: PositiveInt
    seconds: PositiveFloat


def _exact(points: Points, labels: Booleans, corners: int, seconds: float) -> tuple[int, bool, int]:
    found = fit(points, labels, f"{corners}-gon", method="exact", threads=1)
    return found.errors, found.optimal, found.errors


def _rows(
    prover: Prover, corners: int, settings: Settings, limits: Limits
) -> Iterator[tuple[object, ...]]:
    shape, skip = kgon(corners).name, None
    for count in sorted(settings.examples):
        proofs = 0
        for seed in range(settings.seeds):
            examples = planted(planted_for(shape))(count, np.random.default_rng([seed, count]))
            work = partial(timed, partial(prover, *examples, corners, settings.seconds))
            status, reason, value, _ = skip or run_isolated(
                work, settings.seconds + _GRACE, limits.megabytes
            )
            (errors, proved, *_), seconds, _ = value or ((None, False), None, None)
            if value and (not proved or value[1] > settings.seconds):
                status, reason = "timeout", f"not proved in {settings.seconds:g} s"
            proofs += status == "ok"
            yield shape, count, seed, status, reason, errors, seconds and round(seconds, 5)
        if 2 * proofs < settings.seeds:
            skip = Outcome("skipped", "most runs failed at a smaller size")


def measure(settings: Settings, limits: Limits) -> Tables:
    warm_up("exact", "triangle", limits)
    provers: dict[str, Prover] = {"exact": _exact, "HiGHS": best_kgon}
    rows = [
        (method, *row)
        for corners in tqdm(settings.corners, "against HiGHS")
        for method, prover in provers.items()
        for row in _rows(prover, corners, settings, limits)
    ]
    gaps = measure_gaps(max(settings.examples), settings.seconds, limits)
    return {"rivals_optimum": pd.DataFrame(rows, columns=_COLUMNS), "rivals_gaps": gaps}
