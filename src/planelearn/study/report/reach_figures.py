"""Time and examples against the error that each learner achieved."""

import pandas as pd
from matplotlib.figure import Figure

from planelearn.io.figures import GREY, Chart, Line, curve_figure
from planelearn.study.report.style import method_style

_LABELS = {
    "achieved": "excess error achieved",
    "tried_seconds": "seconds",
    "tried_examples": "examples",
}
_HOLLOW = {"markerfacecolor": "white", "zorder": 3}


def _chart(shape: str, rows: pd.DataFrame, everyone: pd.Series, x: str, y: str) -> Chart:
    lines = []
    for method, own in rows.dropna(subset=[x, y]).groupby("method", sort=False):
        style = method_style(method, everyone, own.iloc[0].get("name"))
        ordered, guessed = own.sort_values([y, x]), own[own["estimated"].astype(bool)]
        # The line joins the settings that no other beats both in error and in cost.
        best = ordered[ordered["achieved"] == ordered["achieved"].cummin()].sort_values(x)
        marks = style | {"linestyle": ""}
        lines += [
            Line(best[x], best[y], style | {"marker": "", "label": None}),
            Line(own[x], own[y], marks),
            Line(guessed[x], guessed[y], marks | _HOLLOW | {"label": None}),
        ]
    if rows["estimated"].any():
        key = {"marker": "o", "linestyle": ""} | _HOLLOW
        lines.append(Line([], [], key | {"color": GREY, "label": "estimated"}))
    return Chart(shape, _LABELS[x], _LABELS[y], lines)


def reach_figure(reach: pd.DataFrame, x: str = "achieved", y: str = "tried_seconds") -> Figure:
    """A mark for each tuned setting, whether or not it met its target."""
    shapes = reach.groupby("shape", sort=False)
    return curve_figure([_chart(shape, own, reach["method"], x, y) for shape, own in shapes])
