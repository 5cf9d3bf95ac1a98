"""Judge each search against its bound, and each of the paper's against the earlier one."""

import math
from typing import Any

import pandas as pd

from planelearn.timing.power_law import FEWEST_SIZES, PowerLaw, fit_power_law, verdict

MEASURES = {"operations": 0.05, "seconds": 0.10}  # how near its bound a slope must be, as a share
_LARGEST_TOLERANCE = 0.75  # so that no slope passes that is off by one
_AS_A_GAIN = {"consistent": "confirmed", "shallower": "smaller", "steeper": "larger"}
_FACTS = ["group", "method", "shape", "proved", "bound"]
_COLUMNS = [
    *(*_FACTS, "measure", "exponent", "ci_low", "ci_high", "epsilon_min", "epsilon_max", "verdict"),
    *("intercept", "decades", "sampled", "distribution", "tolerance"),
]
_IMPROVEMENTS = [
    *("shape", "prior", "paper", "measure", "claimed", "difference", "ci_low", "ci_high", "verdict")
]


def scaled_up(rows: pd.DataFrame, measure: str) -> pd.Series:
    """The cost of the whole phase, with the bound's named logs divided out."""
    return rows[measure].astype(float) / rows["share_run"] / rows["log_factor"]


def _tolerance(bound: float, measure: str) -> float:
    return min(MEASURES[measure] * bound, _LARGEST_TOLERANCE)


def _fit(search: pd.DataFrame, measure: str) -> dict[str, Any]:
    if (search["status"] != "ok").any():  # a shorter window would depend on the machine
        return {"verdict": "inconclusive"}
    costs = scaled_up(search, measure)
    sizes = costs[costs > 0].groupby(1 / search["epsilon"])
    if sizes.ngroups < FEWEST_SIZES:
        return {"verdict": "inconclusive"}
    law = fit_power_law(list(sizes.groups), [values.to_numpy() for _, values in sizes])
    bound = search["bound"].iloc[0]
    return law.as_record() | {
        "tolerance": round(_tolerance(bound, measure), 3),
        "verdict": verdict(law, bound, _tolerance(bound, measure)),
        "decades": round(math.log10(sizes.median().iloc[-1] / sizes.median().iloc[0]), 1),
    }


def fit_bounds(phases: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """A row for each learner, shape, further key and measure."""
    if phases.empty:
        return pd.DataFrame(columns=[*keys, *_COLUMNS])
    curves = phases[phases["phase"] == "search"].groupby(["method", "shape", *keys], sort=False)
    rows = (
        search[[*_FACTS, *keys, "distribution"]].iloc[0].to_dict()
        | {"epsilon_min": search["epsilon"].min(), "epsilon_max": search["epsilon"].max()}
        | {"measure": measure, "sampled": bool((search["share_run"] < 1).any())}
        | _fit(search, measure)
        for _, search in curves
        for measure in MEASURES
    )
    return pd.DataFrame(rows, columns=[*keys, *_COLUMNS])


def off_by_one(planted_phases: pd.DataFrame) -> pd.DataFrame:
    return fit_bounds(planted_phases, "planted")


def _improvement(prior: Any, paper: Any) -> list[object]:
    """The two slopes are independent, so their errors add in squares, as do their tolerances."""
    claimed, difference = prior.bound - paper.bound, prior.exponent - paper.exponent
    spread = math.hypot(prior.ci_high - prior.exponent, paper.ci_high - paper.exponent)
    law = PowerLaw(difference, difference - spread, difference + spread, 0)
    judged = verdict(law, claimed, math.hypot(prior.tolerance, paper.tolerance))
    word = "reversed" if law.high < 0 else _AS_A_GAIN.get(judged, judged)
    slopes = (round(value, 3) for value in law[:3])
    return [prior.shape, prior.method, paper.method, prior.measure, claimed, *slopes, word]


def improvements(table: pd.DataFrame) -> pd.DataFrame:
    priors, papers = (
        list(table[table["group"] == group].itertuples()) for group in ("prior", "paper")
    )
    rows = (
        _improvement(prior, paper)
        for prior in priors
        for paper in papers
        if (prior.shape, prior.measure) == (paper.shape, paper.measure)
    )
    return pd.DataFrame(rows, columns=_IMPROVEMENTS)
