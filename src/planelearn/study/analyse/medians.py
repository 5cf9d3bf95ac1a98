"""The typical run at each size of each curve."""

import pandas as pd

from planelearn.study.analyse.exponents import SWEEP, complete_sizes
from planelearn.study.config.axes import as_curves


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
