"""A panel for each curve, with its fitted slope and its bound."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from planelearn.io.figures import (
    GREY,
    Chart,
    Line,
    as_label,
    curve_figure,
    guide_line,
)
from planelearn.study.analyse.bounds import judged_costs
from planelearn.study.analyse.exponents import CURVE
from planelearn.study.report.results import Results
from planelearn.study.report.style import GROUPS, method_style

_DOTS, _HOLLOW = {"marker": "o", "linestyle": ""}, {"markerfacecolor": "white"}
_LEGEND = [
    Line([], [], {"color": GREY, "label": label, **style})
    for label, style in {
        "whole runs": _DOTS,
        "estimated from sampled runs": _DOTS | _HOLLOW,
        "fitted line": {},
    }.items()
]


def _chart(rows: pd.DataFrame, fitted: Any, measure: str) -> Chart:
    colour = {"color": method_style(fitted.method)["color"]}
    sizes = (rows[measure] / rows["log_factor"]).groupby(1 / rows["epsilon"])
    typical, is_whole = sizes.median(), rows["share_run"].groupby(1 / rows["epsilon"]).median() == 1
    x, dots = typical.index.to_numpy(), colour | _DOTS
    lines = [
        Line(x, typical, dots | _HOLLOW, (sizes.quantile(0.25), sizes.quantile(0.75))),
        Line(x[is_whole], typical[is_whole], dots),
        # The guide runs below the data, so that equal slopes show as parallel lines.
        guide_line(x, typical.iloc[0] / 5 * (x / x[0]) ** fitted.bound, "slope of the bound"),
    ]
    facts = []
    if pd.notna(fitted.exponent):
        lines.append(Line(x, np.exp(fitted.intercept) * x**fitted.exponent, colour))
        facts.append(f"slope {fitted.exponent:.2f} ± {fitted.ci_high - fitted.exponent:.2f}")
    if pd.notna(fitted.bound):
        facts.append(f"bound {fitted.bound:g}")
    title = f"{as_label(getattr(fitted, 'name', fitted.method))}, {fitted.shape}"
    x_label = f"1/ε, on {as_label(fitted.distribution)}"
    y_label = f"{measure} / log factors" if (rows["log_factor"] != 1).any() else measure
    return Chart(f"{title}\n{', '.join(facts)}", x_label, y_label, [*lines, *_LEGEND])


def search_figure(costs: pd.DataFrame, table: pd.DataFrame, measure: str) -> Figure:
    curves = dict(list(costs[costs[measure].astype(float) > 0].groupby(CURVE, sort=False)))
    fits = [
        row
        for row in table[table["measure"] == measure].itertuples()
        if (row.method, row.shape, row.distribution) in curves
    ]
    fits.sort(key=lambda row: list(GROUPS).index(row.group))
    charts = [_chart(curves[row.method, row.shape, row.distribution], row, measure) for row in fits]
    return curve_figure(charts, columns=4, size=(2.6, 2.4))


def operations_figure(results: Results) -> Figure:
    """The operations of the searches, or of whole runs if no curve has a window."""
    if "table1" in results:
        return search_figure(judged_costs(results["phases"]), results["table1"], "operations")
    runs = results["runs"].query("experiment == 'scaling' and status == 'ok'")
    whole = runs.assign(share_run=1, log_factor=1)
    exponents = results["exponents"].rename(columns={"theory": "bound"})
    return search_figure(whole, exponents, "operations")
