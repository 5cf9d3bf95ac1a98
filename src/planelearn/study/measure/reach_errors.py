"""The errors of a learner's tuned settings, on seeds that tuning has not seen."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import pandas as pd
from tqdm import tqdm

from planelearn.solvers.shapes import parse_shape
from planelearn.study.config.race import Race, Target
from planelearn.study.config.sections import Limits
from planelearn.study.harness.entrant import Entrant, Setting
from planelearn.study.harness.trials import Repetition
from planelearn.study.harness.user_code import BUILT_IN
from planelearn.study.measure import Tables
from planelearn.timing.isolation import run_isolated

Row = dict[str, object]
COLUMNS = [
    *("method", "shape", "group", "theory", "sample_theory", "error", "examples", "net", "status"),
    *("reason", "family", "empty_excess", "seed", "excess", "is_whole"),
]


_PAIRED_COLUMNS = [
    *("method", "shape", "stand_in", "examples", "net", "family", "seed"),
    *("errors", "excess", "stand_in_errors", "stand_in_excess"),
]
_PAIRED_SEEDS = 4


def _facts(entrant: Entrant) -> Row:
    facts: Row = {"method": entrant.method, "shape": entrant.shape, "group": entrant.group}
    if entrant.outside:
        exponent = BUILT_IN[entrant.method].exponent if entrant.method in BUILT_IN else None
        return facts | {"theory": exponent, "sample_theory": exponent}
    rates, corners = entrant.solver.rates, parse_shape(entrant.shape).corners
    return facts | {"theory": rates.time_exponent(corners), "sample_theory": rates.sample_exponent}


def _runs(entrant: Entrant, repetitions: list[Repetition]) -> list[Row]:
    excess = (
        entrant.excess(repetition, entrant.run(repetition).region) for repetition in repetitions
    )
    return [{"seed": seed, "excess": round(value, 5)} for seed, value in enumerate(excess)]


def error_rows(entrant: Entrant, race: Race, limits: Limits) -> Iterator[Row]:
    stand_in = replace(entrant, method=race.stand_in.method) if race.stand_in else entrant
    for one in {entrant, stand_in}:
        one.load(limits)
    for target in tqdm(race.targets, f"errors of {race.method}"):
        facts = _facts(entrant) | target.model_dump()
        if target.examples is None:
            yield facts | {"status": "not reached"}
            continue
        setting = Setting(target.examples, target.net or 0)
        is_whole = race.is_whole(entrant.cost(setting))
        runner = entrant if is_whole else stand_in
        for family, empty in entrant.families(target.error).items():
            repetitions = [
                runner.repetition(family, target.error, setting, seed) for seed in range(race.seeds)
            ]
            work = partial(_runs, runner, repetitions)
            outcome = run_isolated(work, race.seeds * limits.seconds, limits.megabytes)
            own = {"family": family, "empty_excess": round(empty, 5), "is_whole": is_whole}
            ending = {"status": outcome.status, "reason": outcome.reason}
            yield from (facts | own | ending | row for row in outcome.value or [{}])


def _largest_whole(entrant: Entrant, race: Race, last: Target) -> Setting:
    """The last setting, shrunk until the learner itself can run it."""
    examples, net = float(last.examples or 0), float(last.net or 0)
    while not race.is_whole(entrant.cost(Setting(round(examples), round(net)))):
        examples, net = 0.95 * examples, 0.95 * net
    return Setting(round(examples), round(net))


def _paired_rows(entrant: Entrant, race: Race) -> Iterator[Row]:
    """The learner and its stand-in, on the same examples and nets."""
    if not race.stand_in or not (tuned := [one for one in race.targets if one.examples]):
        return
    stand_in, error = replace(entrant, method=race.stand_in.method), tuned[-1].error
    setting = _largest_whole(entrant, race, tuned[-1])
    for family, seed in product(entrant.families(error), range(_PAIRED_SEEDS)):
        row = _facts(entrant) | setting._asdict() | {"stand_in": stand_in.method}
        for prefix, runner in (("", entrant), ("stand_in_", stand_in)):
            fit = (repetition := runner.repetition(family, error, setting, seed)).prepare()()
            row[f"{prefix}errors"] = fit.errors
            row[f"{prefix}excess"] = round(runner.excess(repetition, fit.region), 5)
        yield row | {"family": family, "seed": seed}


def measure(race: Race, limits: Limits) -> Tables:
    entrant = Entrant(race.method, race.shape)
    return {
        "reach_errors": pd.DataFrame(error_rows(entrant, race, limits), columns=COLUMNS),
        "stand_ins": pd.DataFrame(_paired_rows(entrant, race), columns=_PAIRED_COLUMNS),
    }
