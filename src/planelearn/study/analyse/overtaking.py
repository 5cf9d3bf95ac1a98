"""The epsilon below which a newer learner is quicker than the one that it sets out to beat."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from planelearn.geometry.types import Floats
from planelearn.study.analyse.comparisons import medians
from planelearn.study.analyse.exponents import CURVE
from planelearn.timing.power_law import FEWEST_SIZES, PowerLaw, fit_power_law

_NEXT_GROUP = {"prior": "paper", "paper": "ours"}
_FURTHEST = np.log(1e9)


class _Times(NamedTuple):
    """Logs of 1 / epsilon and of the median seconds: whole runs, and after those sampled ones."""

    x: Floats
    y: Floats
    last_whole: float
    tail: PowerLaw  # how it goes on past the last point

    def at(self, x: Floats) -> Floats:
        beyond = self.y[-1] + self.tail.exponent * (x - self.x[-1])
        return np.where(x > self.x[-1], beyond, np.interp(x, self.x, self.y))


def _times(whole: pd.DataFrame, law: pd.Series, phases: pd.DataFrame) -> _Times:
    x, y = -np.log(whole["epsilon"].to_numpy()), np.log(whole["seconds"].to_numpy())
    tail = PowerLaw(*law[["exponent", "ci_low", "ci_high", "intercept"]].astype(float))
    if phases["epsilon"].nunique() < FEWEST_SIZES:
        return _Times(x, y, x[-1], tail)
    rows = phases.assign(x=-np.log(phases["epsilon"]), cost=phases["seconds"] / phases["share_run"])
    totals = rows.groupby(["x", "seed"])["cost"].sum().groupby("x").median()
    search = rows[rows["phase"] == "search"].groupby("x")["cost"]
    tail = fit_power_law(np.exp(list(search.groups)), [own.to_numpy() for _, own in search])
    if not phases["own_constants"].all():  # then the whole runs are of another learner
        whole_runs = rows.groupby("x")["share_run"].min() == 1
        last_whole = max(whole_runs.index[whole_runs], default=-np.inf)
        return _Times(totals.index.to_numpy(), np.log(totals.to_numpy()), last_whole, tail)
    later = totals[totals.index > x[-1] + 1e-6]
    return _Times(np.r_[x, later.index], np.r_[y, np.log(later)], x[-1], tail)


def _crossing(old: _Times, new: _Times) -> tuple[float, str]:
    """The epsilon, and how it is known."""
    known = min(old.x[-1], new.x[-1])
    apart = new.tail.high < old.tail.low
    if (low := max(old.x[0], new.x[0])) > known and not apart:
        return np.nan, "no size is shared"
    x = np.arange(low, _FURTHEST if apart else known + 1e-9, 0.002)
    behind = x[new.at(x) >= old.at(x)]
    if len(behind) == 0:
        return np.exp(-low), "quicker at every shared size" if low <= known else "extrapolated"
    if (last := behind[-1]) == x[-1]:
        return np.nan, "slower throughout" if apart else "slower, and too close to extrapolate"
    if last <= min(old.last_whole, new.last_whole):
        return np.exp(-last), "measured"
    return np.exp(-last), "estimated from sampled runs" if last <= known else "extrapolated"


def _challenges(new: pd.Series, old: pd.Series) -> bool:
    if new["group"] == "related":
        return old["group"] in ("prior", "related") and new["theory"] < old["theory"]
    if new["group"] == "outside":
        return old["group"] != "outside"
    return _NEXT_GROUP.get(old["group"]) == new["group"]


def overtaking(
    runs: pd.DataFrame, exponents: pd.DataFrame, phases: pd.DataFrame | None = None
) -> pd.DataFrame:
    """At equal nominal epsilon."""
    laws, rows = exponents[exponents["measure"] == "seconds"].set_index(CURVE), []
    timed = runs[:0] if phases is None else phases.dropna(subset="seconds")
    sampled = dict(list(timed.groupby(CURVE)))
    times = {
        key: _times(whole, laws.loc[key], sampled.get(key, timed[:0]))
        for key, whole in medians(runs).groupby(CURVE, sort=False)
    }
    for old, new in permutations(times, 2):
        if old[1:] == new[1:] and _challenges(laws.loc[new], laws.loc[old]):
            epsilon, basis = _crossing(times[old], times[new])
            if laws.loc[old, "cpu"] != laws.loc[new, "cpu"]:
                epsilon, basis = np.nan, "timed on different CPUs"
            rows.append((*old[1:], old[0], new[0], float(f"{epsilon:.3g}"), basis))
    return pd.DataFrame(rows, columns=["shape", "distribution", "old", "new", "epsilon", "basis"])
