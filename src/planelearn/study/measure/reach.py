"""The time of a learner's tuned settings: of whole runs, and past those of sampled ones."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from planelearn.study.config.race import Race, Races, Target
from planelearn.study.config.sections import Limits
from planelearn.study.harness.entrant import Entrant, Setting
from planelearn.study.harness.trials import Repetition
from planelearn.study.measure import Tables
from planelearn.study.measure.phases import metered
from planelearn.timing.isolation import run_isolated

Settings = Races  # the workflow cuts them into a Race for each job
Row = dict[str, object]

COLUMNS = ["method", "shape", "error", "family", "seed", "seconds", "share_run", "status", "reason"]
_SAMPLED_OPERATIONS = 2e8
_PATIENCE = 2  # all the runs of a setting get this many times the deadline of one
_RETIME_BELOW = 0.05  # seconds; a fresh worker's page faults would show in so short a run


def _whole(entrant: Entrant, repetition: Repetition) -> Row:
    if (seconds := entrant.run(repetition).seconds) < _RETIME_BELOW:
        seconds = entrant.run(repetition).seconds
    return {"seconds": round(seconds, 6), "share_run": 1}


def _sampled(repetition: Repetition) -> Row:
    phases = metered(repetition, min(1, _SAMPLED_OPERATIONS / repetition.formula_cost())).phases
    seconds = sum(cost.seconds / cost.share for cost in phases.values())
    return {"seconds": round(seconds, 6), "share_run": float(f"{phases['search'].share:.4g}")}


def _timings(entrant: Entrant, race: Race, target: Target) -> list[Row]:
    assert target.examples is not None
    setting = Setting(target.examples, target.net or 0)
    is_whole = race.is_whole(entrant.cost(setting))
    time = partial(_whole, entrant) if is_whole else _sampled
    families = list(entrant.families(target.error))
    if entrant.outside:  # its first call in a process may import or compile
        entrant.run(entrant.repetition(families[0], target.error, setting, race.timed_seeds))
    return [
        {"family": family, "seed": seed}
        | time(entrant.repetition(family, target.error, setting, seed))
        for family in families
        for seed in range(race.timed_seeds if is_whole else 1)
    ]


def time_rows(entrant: Entrant, race: Race, limits: Limits) -> Iterator[Row]:
    """Once a setting cannot be timed, those for smaller errors are not tried."""
    entrant.load(limits)
    skip = None
    for target in (target for target in race.targets if target.examples):
        work = partial(_timings, entrant, race, target)
        outcome = skip or run_isolated(work, _PATIENCE * limits.seconds, limits.megabytes)
        if outcome.status != "ok":
            skip = outcome
        facts = {"method": race.method, "shape": race.shape, "error": target.error}
        ending = {"status": outcome.status, "reason": outcome.reason}
        yield from (facts | ending | row for row in outcome.value or [{}])


def measure(race: Race, limits: Limits) -> Tables:
    rows = time_rows(Entrant(race.method, race.shape), race, limits)
    return {"reach_times": pd.DataFrame(rows, columns=COLUMNS)}
