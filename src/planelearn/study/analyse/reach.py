"""The time and the examples that each learner needs to reach an error, and their exponents."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from planelearn.study.harness.intervals import mean
from planelearn.timing.power_law import fit_power_law, slope

COLUMNS = [
    *("method", "shape", "error", "examples", "net", "seconds", "ci_low", "ci_high", "achieved"),
    *("empty_excess", "estimated", "status", "reason", "achieved_low", "achieved_high", "families"),
    *("hardest", "slowest_seconds", "tried_examples", "tried_net", "tried_seconds"),
    *("group", "theory", "sample_theory"),
]
_EXPONENTS = [
    *("method", "shape", "group", "measure", "theory", "exponent", "ci_low", "ci_high", "points"),
    *("error_min", "error_max", "estimated", "against_target"),
]
LEARNER = ["method", "shape"]
_RESAMPLES = 1000
_OVERHEAD = 0.003  # seconds; a shorter fit is mostly the cost of calling it
FEWEST_POINTS = 3


def _achieved(runs: pd.DataFrame) -> dict[str, Any]:
    """The worst, over the families, of the error that two runs in three stay within."""
    by_family = {name: own.to_numpy(float) for name, own in runs.groupby("family")["excess"]}
    quantile = partial(np.quantile, q=2 / 3, axis=-1, method="inverted_cdf")
    errors, rng = pd.Series(map(quantile, by_family.values()), by_family), np.random.default_rng(0)
    resampled = [quantile(rng.choice(own, (_RESAMPLES, len(own)))) for own in by_family.values()]
    low, high = np.quantile(np.max(resampled, axis=0), [0.025, 0.975])
    return {
        "achieved": errors.max(),
        "achieved_low": low,
        "achieved_high": high,
        "hardest": errors.idxmax(),
        "families": len(errors),
        "empty_excess": runs["empty_excess"].min(),
    }


def _seconds(timings: pd.DataFrame) -> dict[str, float]:
    """The geometric mean, with a 95% interval over the families, or over the seeds of just one."""
    logs = np.log(timings["seconds"].astype(float))
    if timings["family"].nunique() > 1:
        logs = logs.groupby(timings["family"]).mean()
    ends = np.exp(mean(logs)[:3] if len(logs) > 1 else [logs.iloc[0], np.nan, np.nan])
    names = "seconds", "ci_low", "ci_high", "slowest_seconds"
    return {
        name: float(f"{value:.4g}")
        for name, value in zip(names, [*ends, np.exp(logs.max())], strict=True)
    }


def _row(runs: pd.DataFrame, timings: pd.DataFrame) -> dict[str, Any]:
    row = runs[[*LEARNER, "error", "group", "theory", "sample_theory"]].iloc[0].to_dict()
    if len(failed := runs[runs["status"] != "ok"]):
        status = "error" if (failed["status"] == "error").any() else "not reached"
        return row | {"status": status, "reason": failed["reason"].iloc[0], "estimated": False}
    found = runs[["examples", "net"]].iloc[0].to_dict()
    if is_timed := len(timings) > 0 and (timings["status"] == "ok").all():
        found |= _seconds(timings)
    row |= _achieved(runs) | {f"tried_{name}": value for name, value in found.items()}
    row["estimated"] = not runs["is_whole"].all()
    if row["achieved"] > row["error"]:
        return row | {"status": "missed", "reason": f"on fresh seeds it missed on {row['hardest']}"}
    if not is_timed:
        return row | {"status": "not timed", "reason": "; ".join(timings["reason"].dropna())}
    return row | found | {"status": "reached"}


def reach(reach_errors: pd.DataFrame, reach_times: pd.DataFrame) -> pd.DataFrame:
    """Only a row that was reached has a setting and a time. Others have them in `tried_`."""
    if reach_errors.empty:
        return pd.DataFrame(columns=COLUMNS)
    keys = [*LEARNER, "error"]
    timings = dict(list(reach_times.groupby(keys))) if len(reach_times) else {}
    groups = reach_errors.groupby(keys, sort=False)
    rows = (_row(runs, timings.get(key, pd.DataFrame(columns=["reason"]))) for key, runs in groups)
    return pd.DataFrame(rows, columns=COLUMNS)


def fitted_points(rows: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Of one learner, the settings within a decade of the smallest target that has this measure."""
    rows = rows[(rows[f"tried_{measure}"] > 0) & (rows["achieved"] > 0)]
    rows = rows[rows["error"] <= 10 * rows["error"].min()]
    return rows[rows["tried_seconds"] >= _OVERHEAD] if measure == "seconds" else rows


def _exponent(rows: pd.DataFrame, measure: str) -> dict[str, Any]:
    points = fitted_points(rows, measure)
    theory = rows["theory" if measure == "seconds" else "sample_theory"].iloc[0]
    row = rows[[*LEARNER, "group"]].iloc[0].to_dict() | {"measure": measure, "theory": theory}
    row |= {"points": len(points), "estimated": bool(points["estimated"].any())}
    if points["achieved"].nunique() < FEWEST_POINTS:
        return row
    law = fit_power_law(
        1 / points["achieved"], points[[f"tried_{measure}"]].to_numpy(float).tolist()
    )
    ends = {"error_min": points["achieved"].min(), "error_max": points["achieved"].max()}
    ends["against_target"] = round(slope(1 / points["error"], points[f"tried_{measure}"]), 3)
    return row | law.as_record() | ends


def reach_exponents(reach: pd.DataFrame) -> pd.DataFrame:
    """Slopes against the achieved error. A setting that missed counts at its own error."""
    learners = reach.groupby(LEARNER, sort=False)
    rows = (_exponent(own, measure) for _, own in learners for measure in ("seconds", "examples"))
    return pd.DataFrame(rows, columns=_EXPONENTS)
