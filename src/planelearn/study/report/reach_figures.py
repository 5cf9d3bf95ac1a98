"""Time and examples against the error that each learner achieved."""

import pandas as pd
from matplotlib.figure import Figure

from planelearn.io.figures import GREY, Chart, Line, curve_figure
from planelearn.study.harness.user_code import BUILT_IN
from planelearn.study.report.style import group_of_method, method_name, method_style

_LABELS = {
    "achieved": "excess error achieved",
    "tried_seconds": "seconds",
    "tried_examples": "examples",
}
_SUFFIXES = {"prior": " (earlier)", "paper": " (paper)"}
_HOLLOW = {"markerfacecolor": "white", "zorder": 3}
_DOT = {"marker": "o", "linestyle": "", "color": GREY}
_KEYS = [
    Line([], [], _DOT | {"label": "measured"}),
    Line([], [], _DOT | _HOLLOW | {"label": "estimated"}),
    Line([], [], _DOT | {"label": "beaten by another setting", "alpha": 0.3, "markersize": 3}),
]


def _chart(shape: str, rows: pd.DataFrame, x: str, y: str) -> Chart:
    lines = []
    for method, own in rows.dropna(subset=[x, y]).groupby("method", sort=False):
        style = method_style(method, rows["method"])
        # A setting is beaten if another is lower on the axis of cost and achieves a lower error.
        ordered = own.sort_values([y, x])
        is_best = ordered["achieved"] == ordered["achieved"].cummin()
        best, beaten = ordered[is_best].sort_values(x), ordered[~is_best]
        marks, name = style | {"linestyle": ""}, method_name(method, own.iloc[0].get("name"))
        faint = marks | {"alpha": 0.3, "markersize": 3}
        if x == "achieved":
            best = best[::-1]  # so that the name stands at the smallest error
        else:  # time also depends on the net, so a line would double back
            style = marks
        lines += [
            Line(beaten[x], beaten[y], faint),
            Line(best[x], best[y], style, tag=name + _SUFFIXES.get(group_of_method(method), "")),
        ]
        for part, look in (best, marks), (beaten, faint):
            guessed = part[part["estimated"].astype(bool)]
            lines.append(Line(guessed[x], guessed[y], look | _HOLLOW | {"alpha": None}))
    return Chart(shape, _LABELS[x], _LABELS[y], [*lines, *_KEYS])


def reach_figure(reach: pd.DataFrame, x: str = "achieved", y: str = "tried_seconds") -> Figure:
    """A mark for each tuned setting, whether or not it met its target."""
    shapes = reach.groupby("shape", sort=False)
    return curve_figure([_chart(shape, own, x, y) for shape, own in shapes])


def proper(reach: pd.DataFrame) -> pd.DataFrame:
    return reach[~reach["method"].isin(BUILT_IN)]


def improper(reach: pd.DataFrame) -> pd.DataFrame:
    """The improper learners, each beside our proper learner with a proof for its class."""
    shapes = reach.loc[reach["method"].isin(BUILT_IN), "shape"]
    is_shown = reach["method"].isin([*BUILT_IN, "tree-cycle", "short-edges"])
    rows = reach[is_shown & reach["shape"].isin(shapes)]
    return rows.assign(shape=rows["shape"] + ", improper learners")


def everyone(reach: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([proper(reach), improper(reach)], ignore_index=True)
