"""Meter one of our learners, phase by phase, over the window on which its bound is judged."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from planelearn.geometry.types import Integers
from planelearn.solvers.contract import Sizes
from planelearn.study.config.curve import Curve, Window
from planelearn.study.config.sections import Limits
from planelearn.study.harness.trials import Repetition
from planelearn.study.harness.warming import warm_up
from planelearn.study.measure import Tables
from planelearn.timing.isolation import run_isolated
from planelearn.timing.runner import Timing, timed

Row = dict[str, Any]

COLUMNS = [
    *("method", "shape", "distribution", "epsilon", "seed", "phase", "seconds", "operations"),
    *("share_run", "log_factor", "sample_size", "net_size", "group", "proved", "bound", "status"),
    *("own_constants", "is_judged", "modelled"),
]
_SAMPLING_COLUMNS = [
    *(*COLUMNS[:5], "share_run", "operations", "estimated_operations", "seconds"),
    *("estimated_seconds", "status"),
]
_CHECKED_SHARE, _CHECKED_SEEDS, _DRAWS = 0.1, 6, 3


def _stratified(share: float, seed: int, total: int, fewest: int) -> Integers:
    """One piece at random from each of some equal stretches, which hold pieces of like cost."""
    strata = min(total, max(fewest, math.ceil(share * total)))
    if strata == total:
        return np.arange(total)
    places = np.arange(strata) + np.random.default_rng(seed).random(strata)
    return np.minimum((places * (total / strata)).astype(np.int64), total - 1)


def metered(repetition: Repetition, share: float | None, draw: int = 0) -> Timing:
    """A whole run, or one whose search does about that share of its pieces."""
    if share is None:
        return timed(repetition.prepare())
    choose = partial(_stratified, share, 1000 * repetition.seed + draw)
    return timed(repetition.prepare(is_sampled=True), choose=choose)


def _facts(repetition: Repetition) -> Row:
    method, sample_size = repetition.plan()
    solver, corners = method.solver, method.shape.corners
    return repetition._asdict() | {
        "sample_size": sample_size,
        "net_size": method.net_size,
        "own_constants": repetition.constants is None,
        "group": solver.group,
        "proved": solver.theorem is not None and solver.flaw is None,
        "bound": solver.rates.time_exponent(corners),
    }


def _phase_rows(repetition: Repetition, operations: float) -> list[Row]:
    meter = metered(repetition, min(1, operations / repetition.formula_cost()))
    method, size = repetition.plan()
    logs = method.solver.rates.logs(
        1 / repetition.epsilon, Sizes(size, method.net_size, method.shape.corners, 0)
    )
    judged = method.solver.rates.phases
    return [
        _facts(repetition)
        | {"phase": name, "operations": cost.operations, "status": "ok"}
        | {"seconds": float(f"{cost.seconds:.4g}")}
        | {"share_run": float(f"{cost.share:.6g}")}
        | {"is_judged": name in judged, "modelled": cost.modelled}
        | {"log_factor": float(f"{logs:.6g}") if name in judged else 1}
        for name, cost in meter.phases.items()
    ]


def _in_one_worker(
    rows_of: Callable[[Repetition], list[Row]], repetitions: list[Repetition], limits: Limits
) -> list[Row]:
    """A fresh worker's page faults would show in a run of a millisecond, so seeds share one."""
    outcome = run_isolated(
        lambda: [row for repetition in repetitions for row in rows_of(repetition)],
        limits.seconds * len(repetitions),
        limits.megabytes,
    )
    return outcome.value or [
        _facts(repetitions[0]) | {"phase": "search", "is_judged": True, "status": outcome.status}
    ]


def _repetitions(curve: Curve, epsilon: float, seeds: int) -> list[Repetition]:
    problem = curve.method, curve.shape, curve.distributions[0], epsilon
    constants = curve.search.constants if curve.search else None
    return [Repetition(*problem, seed, constants, is_balanced=True) for seed in range(seeds)]


def _window_rows(curve: Curve, window: Window, limits: Limits, power: float = 1) -> Iterator[Row]:
    """With a power, the learner is asked for epsilon and works for epsilon to that power."""
    seeds = np.geomspace(*window.seeds, window.sizes).round().astype(int)
    for epsilon, count in zip(tqdm(window.epsilons, "phases"), seeds, strict=True):
        repetitions = _repetitions(curve, epsilon**power, count)
        rows = _in_one_worker(
            partial(_phase_rows, operations=window.operations), repetitions, limits
        )
        yield from (row | {"epsilon": epsilon} for row in rows)


def _whole_and_sampled(repetition: Repetition) -> list[Row]:
    whole = metered(repetition, None).phases["search"]
    parts = [metered(repetition, _CHECKED_SHARE, draw).phases["search"] for draw in range(_DRAWS)]
    seconds = np.mean([part.seconds / part.share for part in parts])
    return [
        _facts(repetition)
        | {"share_run": round(parts[0].share, 4), "status": "ok"}
        | {"operations": whole.operations, "seconds": round(whole.seconds, 6)}
        | {"estimated_operations": round(np.mean([p.operations / p.share for p in parts]))}
        | {"estimated_seconds": round(seconds, 6)}
    ]


def _sampling_rows(curve: Curve, window: Window, limits: Limits) -> Iterator[Row]:
    for x in window.check:
        repetitions = _repetitions(curve, float(f"{1 / x:.6g}"), _CHECKED_SEEDS)
        yield from _in_one_worker(_whole_and_sampled, repetitions, limits)


def _planted_rows(curve: Curve, window: Window, limits: Limits) -> Iterator[Row]:
    """Of the learner when it is made to grow one power slower, and one faster, than it claims."""
    if not window.off_by_one:
        return
    shorter = window.model_copy(update={"inverse_epsilon": window.off_by_one})
    bound = _facts(_repetitions(curve, 0.5, 1)[0])["bound"]
    for shift in (-1, 1):
        rows = _window_rows(curve, shorter, limits, 1 + shift / bound)
        yield from (row | {"planted": bound + shift} for row in rows if row["is_judged"])


def measure(curve: Curve, limits: Limits) -> Tables:
    assert curve.search is not None
    warm_up(curve.method, curve.shape, limits)
    arguments = curve, curve.search, limits
    return {
        "phases": pd.DataFrame(_window_rows(*arguments), columns=COLUMNS),
        "sampling": pd.DataFrame(_sampling_rows(*arguments), columns=_SAMPLING_COLUMNS),
        "planted_phases": pd.DataFrame(_planted_rows(*arguments), columns=[*COLUMNS, "planted"]),
    }
