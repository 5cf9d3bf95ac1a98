"""The errors of a learner's tuned settings, on seeds that tuning has not seen."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd
from tqdm import tqdm

from planelearn.solvers.shapes import parse_shape
from planelearn.study.config.race import Race
from planelearn.study.config.sections import Limits
from planelearn.study.harness.entrant import Entrant, Setting
from planelearn.study.harness.trials import Cell
from planelearn.study.harness.warming import warm_up
from planelearn.study.measure import Tables
from planelearn.timing.isolation import run_isolated

Row = dict[str, object]
COLUMNS = [
    *("method", "shape", "group", "theory", "sample_theory", "error", "examples", "net", "status"),
    *("reason", "family", "empty_excess", "seed", "own_excess", "stand_in_excess", "is_whole"),
]
_PAIRED_SEEDS = 2  # at the first setting, on which a learner is run beside its stand-in in any case


def _facts(entrant: Entrant) -> Row:
    facts: Row = {"method": entrant.method, "shape": entrant.shape, "group": entrant.group}
    if entrant.outside:
        return facts
    rates, corners = entrant.solver.rates, parse_shape(entrant.shape).corners
    return facts | {"theory": rates.time_exponent(corners), "sample_theory": rates.sample_exponent}


def _excess(entrant: Entrant, cell: Cell) -> float:
    cell = cell._replace(method=entrant.method)
    return round(entrant.excess(cell, entrant.run(cell).region), 5)


def _runs(entrant: Entrant, race: Race, cells: list[Cell], is_first: bool) -> list[Row]:
    rows = []
    for cell in cells:
        row: Row = {"seed": cell.seed, "is_whole": race.is_whole(cell.samples or 0)}
        if row["is_whole"] or (is_first and cell.seed < _PAIRED_SEEDS):
            row["own_excess"] = _excess(entrant, cell)
        if race.stand_in:
            row["stand_in_excess"] = _excess(replace(entrant, method=race.stand_in.method), cell)
        rows.append(row)
    return rows


def error_rows(entrant: Entrant, race: Race, limits: Limits) -> Iterator[Row]:
    entrant.load(limits)
    if race.stand_in:
        warm_up(race.stand_in.method, race.shape, limits)
    for target in tqdm(race.targets, f"errors of {race.method}"):
        facts = _facts(entrant) | target.model_dump()
        if target.examples is None:
            yield facts | {"status": "not reached"}
            continue
        setting = Setting(target.examples, target.net or 0)
        for family, empty in entrant.families(target.error).items():
            cells = [
                entrant.cell(family, target.error, setting, seed) for seed in range(race.seeds)
            ]
            work = partial(_runs, entrant, race, cells, target == race.targets[0])
            outcome = run_isolated(work, race.seeds * limits.seconds, limits.megabytes)
            ending = {"status": outcome.status, "reason": outcome.reason}
            own = facts | {"family": family, "empty_excess": round(empty, 5)} | ending
            yield from (own | row for row in outcome.value or [{}])


def measure(race: Race, limits: Limits) -> Tables:
    rows = error_rows(Entrant(race.method, race.shape), race, limits)
    return {"reach_errors": pd.DataFrame(rows, columns=COLUMNS)}
