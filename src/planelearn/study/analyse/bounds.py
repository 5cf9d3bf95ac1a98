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
    *("raw_exponent", "raw_ci_low", "raw_ci_high", "modelled"),
]
_IMPROVEMENTS = [
    *("shape", "prior", "paper", "measure", "claimed", "difference", "ci_low", "ci_high", "verdict")
]


def judged_costs(phases: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """A row for each run: the cost of the phases that its bound is about, scaled up to whole."""
    is_judged = phases.get("is_judged", phases["phase"] == "search")  # older files lack the column
    rows = phases[is_judged.astype(bool)].reindex(columns=phases.columns.union(["modelled"]))
    costs = ["operations", "seconds", "modelled"]
    rows[costs] = rows[costs].astype(float).div(rows["share_run"], axis=0)
    runs = rows.groupby(["method", "shape", *keys, "epsilon", "seed"], sort=False)
    totals = runs[costs].sum(min_count=1).join(runs["share_run"].min())
    return runs.first().assign(**totals).reset_index()


def _tolerance(bound: float, measure: str) -> float:
    return min(MEASURES[measure] * bound, _LARGEST_TOLERANCE)


def _law(runs: pd.DataFrame, costs: pd.Series) -> PowerLaw:
    sizes = costs.groupby(1 / runs["epsilon"])
    return fit_power_law(list(sizes.groups), [values.to_numpy() for _, values in sizes])


def _fit(runs: pd.DataFrame, measure: str) -> dict[str, Any]:
    """`exponent` has the bound's named logs divided out, and `raw_exponent` is as measured."""
    if (runs["status"] != "ok").any():  # a shorter window would depend on the machine
        return {"verdict": "inconclusive"}
    runs, bound = runs[runs[measure] > 0], runs["bound"].iloc[0]
    if runs["epsilon"].nunique() < FEWEST_SIZES:
        return {"verdict": "inconclusive"}
    raw, law = _law(runs, runs[measure]), _law(runs, runs[measure] / runs["log_factor"])
    typical = runs.groupby("epsilon")[measure].median()
    modelled = runs["modelled"].sum() / runs["operations"].sum()
    return {
        **law.as_record(),
        **{f"raw_{name}": value for name, value in raw.as_record().items()},
        "tolerance": round(_tolerance(bound, measure), 3),
        "verdict": verdict(law, bound, _tolerance(bound, measure)),
        "decades": round(math.log10(typical.iloc[0] / typical.iloc[-1]), 1),
        "modelled": round(modelled, 3) if measure == "operations" else 0,
    }


def fit_bounds(phases: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """A row for each learner, shape, further key and measure."""
    if phases.empty:
        return pd.DataFrame(columns=[*keys, *_COLUMNS])
    curves = judged_costs(phases, *keys).groupby(["method", "shape", *keys], sort=False)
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
