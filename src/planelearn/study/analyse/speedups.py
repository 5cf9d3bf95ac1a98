"""Each of the paper's learners against the earlier one, at equal error."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from planelearn.geometry.types import Floats
from planelearn.study.analyse.reach import FEWEST_POINTS, LEARNER, fitted_points

_SPEEDUPS = [
    *("shape", "prior", "paper", "error", "speedup", "ci_low", "ci_high", "estimated", "corrected"),
    "quicker",
]
_CROSSINGS = [
    *("shape", "prior", "paper", "crossing", "ci_low", "ci_high", "basis", "quicker_below"),
    *("largest_error", "smallest_error", "estimated"),
]
_FURTHEST = 10  # times below the smallest error that both have reached


def _pairs(reach: pd.DataFrame) -> Iterator[tuple[dict[str, str], pd.DataFrame, pd.DataFrame]]:
    for shape, rows in reach.groupby("shape", sort=False):
        priors, papers = (rows[rows["group"] == group] for group in ("prior", "paper"))
        for (prior, old), (paper, new) in product(
            priors.groupby("method"), papers.groupby("method")
        ):
            yield {"shape": shape, "prior": prior, "paper": paper}, old, new


def _slope(exponents: pd.DataFrame, row: Any) -> float:
    """Of the learner's time against its achieved error. Its bound serves if there is none."""
    own = exponents[exponents["measure"] == "seconds"].set_index(LEARNER)
    fitted = own.loc[(row["method"], row["shape"]), "exponent"]
    return float(fitted if fitted > 0 else row["theory"])


def _shift_and_spread(row: Any, slope: float) -> tuple[float, float]:
    """In log seconds: the step from the achieved error to the target, and the 95% half-width."""
    error_spread = math.log(row["achieved_high"] / row["achieved_low"]) / 2
    time_spread = math.log(row["ci_high"] / row["ci_low"]) / 2
    shift = slope * math.log(row["achieved"] / row["error"])
    return shift, math.hypot(time_spread, slope * error_spread)


def _speedup(old: Any, new: Any, exponents: pd.DataFrame) -> dict[str, Any]:
    """A setting does better than its target, by a margin that costs a steep learner more.

    `corrected` takes each margin out. The interval holds both ratios, and the noise round them.
    """
    shifts, spreads = zip(
        *(_shift_and_spread(r, _slope(exponents, r)) for r in (old, new)), strict=True
    )
    ratio = old["seconds"] / new["seconds"]
    corrected, spread = ratio * math.exp(shifts[0] - shifts[1]), math.exp(math.hypot(*spreads))
    low, high = min(ratio, corrected / spread), max(ratio, corrected * spread)
    numbers = {"speedup": ratio, "ci_low": low, "ci_high": high, "corrected": corrected}
    return {name: float(f"{value:.4g}") for name, value in numbers.items()} | {
        "error": old["error"],
        "estimated": bool(old["estimated"] or new["estimated"]),
        "quicker": "paper" if low > 1 else "prior" if high < 1 else "unresolved",
    }


def speedups(reach: pd.DataFrame, reach_exponents: pd.DataFrame) -> pd.DataFrame:
    """A row for each error that both have reached."""
    rows = (
        names | _speedup(old, new, reach_exponents)
        for names, olds, news in _pairs(reach[reach["status"] == "reached"])
        for (_, old), (_, new) in product(olds.iterrows(), news.iterrows())
        if old["error"] == new["error"]
    )
    return pd.DataFrame(rows, columns=_SPEEDUPS)


def _line(points: pd.DataFrame, errors: Floats) -> tuple[Floats, Floats]:
    """The fitted log seconds at these errors, and the half-width of their 95% band."""
    x, y = np.log(points[["achieved", "tried_seconds"]].to_numpy(float)).T
    line, covariance = np.polyfit(x, y, 1, cov=True)
    design = np.vander(np.log(errors), 2)
    deviation = np.sqrt(np.einsum("ij,jk,ik->i", design, covariance, design))
    return design @ line, special.stdtrit(len(x) - 2, 0.975) * deviation


def _crossing(old: pd.DataFrame, new: pd.DataFrame) -> dict[str, Any]:
    """Where the two fitted lines meet. An end of its interval is blank if it is out of reach."""
    if min(old["achieved"].nunique(), new["achieved"].nunique()) < FEWEST_POINTS:
        return {"basis": "too few errors reached", "estimated": False}
    shared = max(old["achieved"].min(), new["achieved"].min())
    largest = max(shared, min(old["achieved"].max(), new["achieved"].max()))
    errors = np.geomspace(largest, shared / _FURTHEST, 500)
    (slow, slow_band), (quick, quick_band) = _line(old, errors), _line(new, errors)
    gains = slow - quick
    row = {
        "largest_error": round(largest, 4),
        "smallest_error": round(errors[-1], 4),
        "quicker_below": "paper" if gains[-1] > 0 else "prior",
        "estimated": bool(old["estimated"].any() or new["estimated"].any()),
    }
    if len(undecided := errors[np.abs(gains) <= np.hypot(slow_band, quick_band)]):
        row["ci_low"] = round(undecided[-1], 4) if undecided[-1] > errors[-1] else None
        row["ci_high"] = round(undecided[0], 4) if undecided[0] < errors[0] else None
    if gains[0] * gains[-1] > 0:
        return row | {"basis": "none likely" if len(undecided) else "none within reach"}
    crossing = errors[np.abs(gains).argmin()]
    basis = "within the measured errors" if crossing >= shared else "extrapolated"
    return row | {"crossing": round(crossing, 4), "basis": basis}


def crossings(reach: pd.DataFrame) -> pd.DataFrame:
    rows = (
        names | _crossing(fitted_points(old, "seconds"), fitted_points(new, "seconds"))
        for names, old, new in _pairs(reach)
    )
    return pd.DataFrame(rows, columns=_CROSSINGS)
