"""Measure one curve by whole runs."""

import statistics
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from planelearn.datasets.planted import planted_for
from planelearn.learning.amplify import BASE_FAILURE
from planelearn.learning.certified import first_size
from planelearn.learning.learner import learn_certified
from planelearn.study.config.axes import AXES
from planelearn.study.config.curve import Curve
from planelearn.study.config.sections import Limits
from planelearn.study.harness.distributions import score
from planelearn.study.harness.machine import processor
from planelearn.study.harness.outside import OutsideLearner
from planelearn.study.harness.trials import Repetition, Run, vertices_text
from planelearn.study.harness.user_code import is_reference, placing_errors
from planelearn.study.harness.warming import WarmUpError, warm_up
from planelearn.study.measure import Tables
from planelearn.timing.isolation import Outcome, run_isolated
from planelearn.timing.runner import timed_with_peak

COLUMNS = [
    *("method", "shape", "distribution", "epsilon", "seed", "sample_size", "net_size", "status"),
    *("seconds", "operations", "peak_bytes", "excess_error", "formula_cost", "reason", "vertices"),
    *("group", "theory", "sample_theory", "memory_theory", "cpu", "fit_from", "experiment"),
    *("name", "vary", "value", "x", "delta", "error", "error_low", "error_high", "tolerance"),
]
_WARM_UP_EPSILON = 0.1


class _OwnLearner:
    def __init__(self, curve: Curve, limits: Limits) -> None:
        self.curve, self.failure = curve, None
        try:
            self._warm_up(limits)
        except WarmUpError as error:
            self.failure = error.outcome

    def _warm_up(self, limits: Limits) -> None:
        curve = self.curve
        for shape in {curve.repetition(curve.values[end], "", 0).shape for end in (0, -1)}:
            warm_up(curve.method, shape, limits)

    def facts(self, repetition: Repetition) -> dict[str, object]:
        method, _ = repetition.plan()
        rates = method.solver.rates
        bounds: dict[str, object] = {
            "theory": rates.time_exponent(method.shape.corners),
            "sample_theory": rates.sample_exponent,
            "memory_theory": rates.memory_exponent,
        }
        return {
            "sample_size": repetition.examples(),
            "net_size": method.net_size,
            "formula_cost": float(f"{repetition.formula_cost():.6g}"),
            "group": method.solver.group,
            **(bounds if self.curve.vary == "epsilon" else {}),
        }

    def run(self, repetition: Repetition) -> Run:
        (fit, seconds, _), peak = timed_with_peak(repetition.prepare())
        return Run(fit.region, seconds, fit.operations, peak)


class _CertifiedLearner(_OwnLearner):
    """`certified` draws its examples as it goes, so its time includes the drawing."""

    def _warm_up(self, limits: Limits) -> None:
        curve = self.curve
        warm_up("auto", curve.shape, limits)
        self.run(
            Repetition(curve.method, curve.shape, planted_for(curve.shape), _WARM_UP_EPSILON, 0)
        )

    def facts(self, repetition: Repetition) -> dict[str, object]:
        return {
            "sample_size": first_size(repetition.epsilon, repetition.delta or BASE_FAILURE),
            "group": "ours",
        }

    def run(self, repetition: Repetition) -> Run:
        settings = (
            repetition.plan()[0],
            repetition.epsilon,
            repetition.delta or BASE_FAILURE,
            repetition.seed,
        )
        (found, seconds, _), peak = timed_with_peak(
            partial(learn_certified, repetition.problem, *settings)
        )
        return Run(found.fit.region, seconds, found.fit.operations, peak)


def _repeat(learner: _OwnLearner | OutsideLearner, repetition: Repetition) -> dict[str, object]:
    with placing_errors():
        run, fresh = learner.run(repetition), np.random.default_rng([*repetition.entropy, 2])
        errors = score(
            repetition.problem, run.region, repetition.epsilon, learner.curve.optimum, fresh
        )
    return {
        "seconds": round(run.seconds, 6),
        "operations": run.operations,
        "peak_bytes": run.peak_bytes,
        "vertices": vertices_text(run.region.vertices),
        **errors,
    }


def _place(curve: Curve, value: float) -> dict[str, object]:
    """Where a row stands on its curve."""
    axis = AXES[curve.vary]
    x, first = axis.to_x(value), axis.to_x(curve.values[0])
    # The floor would drop a listed value, or all of a sweep along which time is flat.
    has_floor = not curve.at and curve.vary in ("epsilon", "samples")
    place: dict[str, object] = {
        "name": curve.name or curve.method,
        "vary": curve.vary,
        "value": float(f"{value:.6g}"),
        "x": float(f"{x:.6g}"),
        "fit_from": curve.fit_from or (None if has_floor else first),
        "tolerance": curve.tolerance,
        "cpu": processor(),
    }
    if claim := curve.claim:
        cost = np.exp(claim.log_at(np.array(x)))
        place |= {"theory": claim.power, "formula_cost": float(f"{cost:.6g}")}
    return place


def _rows(
    learner: _OwnLearner | OutsideLearner, curve: Curve, distribution: str, limits: Limits
) -> Iterator[dict[str, Any]]:
    label, values = f"{curve.name or curve.method} on {distribution}", curve.values
    skip = learner.failure if isinstance(learner, _OwnLearner) else None
    is_users = curve.is_outside or is_reference(distribution)
    for value in tqdm(values, label):
        seconds, place = [], _place(curve, value) | {"distribution": distribution}
        for seed in range(curve.seeds):
            repetition = curve.repetition(value, distribution, seed)
            work = partial(_repeat, learner, repetition)
            outcome = skip or run_isolated(work, limits.seconds, limits.megabytes)
            if is_users and outcome.status == "error" and (value, seed) == (values[0], 0):
                raise outcome.as_error(f"the first run of {label} failed")
            if outcome.status in ("timeout", "memory"):
                where = f"{curve.vary} {repetition.epsilon if curve.vary == 'epsilon' else value}"
                skip = Outcome("skipped", f"after a {outcome.status} row at {where}")
            seconds.append(outcome.value["seconds"] if outcome.value else 0)
            ending = {"status": outcome.status, "reason": outcome.reason} | (outcome.value or {})
            yield repetition._asdict() | learner.facts(repetition) | place | ending
        if curve.stop_seconds and statistics.median(seconds) > curve.stop_seconds:
            skip = Outcome("skipped", f"after a size that took over {curve.stop_seconds:g} s")


def measure_curve(curve: Curve, limits: Limits, experiment: str = "scaling") -> pd.DataFrame:
    """One row per repetition. Once one runs out of time or memory, the larger ones are skipped."""
    if any(map(is_reference, curve.distributions)):
        import_module("scipy.stats")  # once, and not in each worker
    ours = _CertifiedLearner if curve.certifies else _OwnLearner
    learner = OutsideLearner(curve) if curve.is_outside else ours(curve, limits)
    if isinstance(learner, OutsideLearner):
        learner.warm_up()
    rows = [row for name in curve.distributions for row in _rows(learner, curve, name, limits)]
    return pd.DataFrame(rows, columns=COLUMNS).assign(experiment=experiment)


def measure(curve: Curve, limits: Limits, experiment: str = "scaling") -> Tables:
    return {"runs": measure_curve(curve, limits, experiment)}
