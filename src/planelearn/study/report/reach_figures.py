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


def _chart(shape: str, rows: pd.DataFrame, everyone: pd.Series, x: str, y: str) -> Chart:
    lines = []
    for method, own in rows.dropna(subset=[x, y]).groupby("method", sort=False):
        style, guessed = (
            method_style(method, everyone, own.iloc[0].get("name")),
            own[own["estimated"].astype(bool)],
        )
        hollow = {"label": None, "linestyle": "", "markerfacecolor": "white", "zorder": 3}
        lines += [Line(own[x], own[y], style), Line(guessed[x], guessed[y], style | hollow)]
    if rows["estimated"].any():
        key = {"marker": "o", "linestyle": "", "markerfacecolor": "white", "zorder": 3}
        lines.append(Line([], [], key | {"color": GREY, "label": "estimated"}))
    return Chart(shape, _LABELS[x], _LABELS[y], lines)


def reach_figure(reach: pd.DataFrame, x: str = "achieved", y: str = "tried_seconds") -> Figure:
    """A mark for each tuned setting, whether or not it met its target."""
    shapes = reach.groupby("shape", sort=False)
    return curve_figure([_chart(shape, own, reach["method"], x, y) for shape, own in shapes])
