"""Tune a learner and measure the time that it needs to reach some errors, all in one go."""

import math
from functools import partial

import pandas as pd

from planelearn.study.analyse.reach import reach
from planelearn.study.config.curve import Curve
from planelearn.study.config.race import Race, as_targets
from planelearn.study.config.sections import Limits
from planelearn.study.harness.entrant import Entrant
from planelearn.study.harness.user_code import is_reference
from planelearn.study.measure.reach import COLUMNS as TIME_COLUMNS
from planelearn.study.measure.reach import time_rows
from planelearn.study.measure.reach_errors import COLUMNS as ERROR_COLUMNS
from planelearn.study.measure.reach_errors import error_rows
from planelearn.study.measure.tuning import COLUMNS as TUNED_COLUMNS
from planelearn.study.measure.tuning import Tuning, tune
from planelearn.timing.isolation import run_isolated

_SPARE = 20  # so that a setting which tuning had time for is not then stopped


def _tuned_and_measured(entrant: Entrant, tuning: Tuning, limits: Limits) -> pd.DataFrame:
    tuned = pd.DataFrame(tune(entrant, tuning, limits), columns=TUNED_COLUMNS)
    race = Race(method=entrant.method, shape=entrant.shape, targets=as_targets(tuned))
    limits = limits.model_copy(update={"seconds": max(limits.seconds, _SPARE * tuning.seconds)})
    errors = pd.DataFrame(error_rows(entrant, race, limits), columns=ERROR_COLUMNS)
    return reach(errors, pd.DataFrame(time_rows(entrant, race, limits), columns=TIME_COLUMNS))


def race_of(curve: Curve, tuning: Tuning, own_family: str | None, limits: Limits) -> pd.DataFrame:
    """Rows like those of results/reach.csv. Only a worker loads the user's files."""
    if curve.certifies:
        raise ValueError(f"{curve.method} chooses its own samples, so it cannot be tuned")
    if own_family and is_reference(own_family) and curve.optimum is None:
        raise ValueError("--reach needs the excess error, so give your distribution's --optimum")
    entrant = Entrant(curve.method, curve.shape, own_family, curve.optimum)
    work = partial(_tuned_and_measured, entrant, tuning, limits)
    outcome = run_isolated(work, math.inf, 2 * limits.megabytes)
    if outcome.status != "ok":
        raise outcome.as_error(f"{curve.name or curve.method} could not be tuned")
    return outcome.value.assign(name=curve.name or curve.method)
