"""Compare learners at equal measured excess error."""

import numpy as np
import pandas as pd

from planelearn.study.analyse.exponents import CURVE, SWEEP, complete_sizes
from planelearn.study.config.axes import as_curves

TARGET_ERRORS = (0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002)


def medians(runs: pd.DataFrame) -> pd.DataFrame:
    """A row, with quartiles, per complete size of each curve, from the smallest x up."""
    scaling = as_curves(runs[runs["experiment"] == "scaling"])
    curves = (complete_sizes(curve) for _, curve in scaling.groupby(SWEEP, sort=False))
    complete = pd.concat([scaling[:0], *curves])
    columns = ["seconds", "operations", "peak_bytes", "sample_size", "net_size", "excess_error"]
    columns += ["error", "epsilon", "theory", "sample_theory", "memory_theory"]
    numbers = complete.reindex(columns=columns).astype(float)
    sizes = numbers.groupby([complete[key] for key in (*SWEEP, "name", "x")], sort=False)
    low, high = (
        sizes.quantile(share).add_suffix(end) for share, end in ((0.25, "_low"), (0.75, "_high"))
    )
    return sizes.median().join([low, high]).reset_index()


def seconds_to_reach(curve: pd.DataFrame, error: float) -> float:
    """The quickest size from which on the median excess error stays within `error`; else NaN."""
    stays = curve["excess_error"][::-1].cummax()[::-1] <= error
    return float(curve.loc[stays, "seconds"].min())


def time_to_error(runs: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (*key, error, seconds_to_reach(curve, error))
        for key, curve in medians(runs).groupby(CURVE, sort=False)
        for error in TARGET_ERRORS
    ]
    return pd.DataFrame(rows, columns=[*CURVE, "excess_error", "seconds"])


def estimated_reach(curve: pd.DataFrame, search: pd.DataFrame, error: float) -> tuple[float, float]:
    """Where a curve's errors are heading for `error`, and its search's seconds at no larger a size.

    `search` holds its sampled runs. The 1/epsilon is extrapolated, and so is given too.
    """
    rate, level = np.polyfit(np.log(curve["x"]), np.log(curve["excess_error"]), 1)
    needed = float(np.exp((np.log(error) - level) / rate))
    seconds = (search["seconds"] / search["share_run"]).groupby(1 / search["epsilon"]).median()
    return needed, float(seconds[seconds.index <= needed].max())
