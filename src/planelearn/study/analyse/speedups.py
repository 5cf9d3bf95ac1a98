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
    *("shape", "prior", "paper", "crossing", "ci_low", "ci_high", "basis", "quicker_at_the_end"),
    *("largest_error", "smallest_error", "measured_down_to", "estimated"),
]
_FURTHEST = 10  # times below the smallest error that both have reached
_RUNG = math.log(2) / 8  # in log error: tuning may be off by a rung of the examples
_TINY = 1e-6


def _pairs(reach: pd.DataFrame) -> Iterator[tuple[dict[str, str], pd.DataFrame, pd.DataFrame]]:
    for shape, rows in reach.groupby("shape", sort=False):
        priors, papers = (rows[rows["group"] == group] for group in ("prior", "paper"))
        for (prior, old), (paper, new) in product(
            priors.groupby("method"), papers.groupby("method")
        ):
            yield {"shape": shape, "prior": prior, "paper": paper}, old, new


def _winner(is_paper: bool, is_prior: bool) -> str:
    return "paper" if is_paper else "prior" if is_prior else "unresolved"


def _slopes(exponents: pd.DataFrame, row: Any) -> list[float]:
    """The fitted exponent of the learner's time, if it has one, and then that of its bound."""
    own = exponents[exponents["measure"] == "seconds"].set_index(LEARNER)
    fitted = own.loc[(row["method"], row["shape"]), "exponent"]
    return [fitted, row["theory"]] if fitted > 0 else [row["theory"]]


def _at_target(row: Any, slope: float) -> tuple[float, float]:
    """Log seconds, moved along the slope from the achieved error to the target; and their noise."""
    low, high = np.log(np.maximum([row["achieved_low"], row["achieved_high"]], _TINY))
    in_error = math.hypot((high - low) / 2, _RUNG)
    noise = math.hypot(np.log(row["ci_high"] / row["ci_low"]) / 2, slope * in_error)
    margin = math.log(max(row["achieved"], _TINY) / row["error"])
    return math.log(row["seconds"]) + slope * margin, noise


def _speedup(old: Any, new: Any, exponents: pd.DataFrame) -> dict[str, Any]:
    """A setting does better than its target, by a margin that costs a steep learner more.

    `corrected` takes each margin out. The interval holds the plain ratio, and the corrected ones by
    every choice of slopes, with their noise.
    """
    times = ([_at_target(row, slope) for slope in _slopes(exponents, row)] for row in (old, new))
    gains, noises = np.transpose([(a - b, math.hypot(p, q)) for (a, p), (b, q) in product(*times)])
    ratio = old["seconds"] / new["seconds"]
    ends = np.r_[ratio, np.exp(gains - noises), np.exp(gains + noises)]
    low, high = ends.min(), ends.max()
    numbers = {"speedup": ratio, "ci_low": low, "ci_high": high, "corrected": np.exp(gains[0])}
    return {name: float(f"{value:.4g}") for name, value in numbers.items()} | {
        "error": old["error"],
        "estimated": bool(old["estimated"] or new["estimated"]),
        "quicker": _winner(low > 1, high < 1),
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
    """Where the two fitted lines meet. An end of its interval is blank if it is out of reach.

    The lines are extended by no more than the span of errors that the shorter was fitted on.
    """
    if min(old["achieved"].nunique(), new["achieved"].nunique()) < FEWEST_POINTS:
        return {"basis": "too few errors reached", "estimated": False}
    shared = max(old["achieved"].min(), new["achieved"].min())
    largest = max(shared, min(old["achieved"].max(), new["achieved"].max()))
    spans = (own["achieved"].max() / own["achieved"].min() for own in (old, new))
    errors = np.geomspace(largest, shared / min(_FURTHEST, *spans), 500)
    (slow, slow_band), (quick, quick_band) = _line(old, errors), _line(new, errors)
    gains, band = slow - quick, np.hypot(slow_band, quick_band)
    row = {
        "largest_error": round(largest, 4),
        "measured_down_to": round(shared, 4),
        "smallest_error": round(errors[-1], 4),
        "quicker_at_the_end": _winner(gains[-1] > band[-1], gains[-1] < -band[-1]),
        "estimated": bool(old["estimated"].any() or new["estimated"].any()),
    }
    if len(undecided := errors[np.abs(gains) <= band]):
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
