"""How each method is drawn."""

import json
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from planelearn.io.figures import as_label, series_styles
from planelearn.learning.drawing import draw_polygon
from planelearn.solvers.registry import SOLVERS
from planelearn.study.harness.user_code import BUILT_IN

GROUPS = {
    "prior": "prior work",
    "paper": "the paper",
    "ours": "ours",
    "related": "related",
    "outside": "outside",
}

# Paul Tol's muted, vibrant and medium schemes, made for colour-blind readers. A group also has its
# own marker, so colour is never the only cue.
_COLOURS = {
    "prior": ("#332288", "#0077BB", "#33BBEE"),
    "paper": ("#117733", "#999933"),
    "ours": (
        "#CC3311",
        "#EE7733",
        "#AA4499",
        "#EE3377",
        "#994455",
        "#662200",
        "#BB5566",
        "#550055",
        "#CC9900",
        "#777777",
    ),
    "related": ("#44AA99", "#997700", "#882255", "#DDCC77", "#CC6677", "#6699CC"),
    "outside": ("#000000",),
}
_MARKERS = {"prior": "s", "paper": "^", "ours": "o", "related": "D"}
_OUTSIDE_MARKERS = "*XPvph"


def method_style(
    method: str, others: Iterable[str] = (), name: str | None = None
) -> dict[str, Any]:
    """Outside learners are all black, and take their markers in turn among the `others` drawn."""
    groups: dict[str, str] = {solver.name: solver.group for solver in SOLVERS}
    groups |= {name: one.group for name, one in BUILT_IN.items() if one.group != "outside"}
    if method in groups:
        group: str = groups[method]
        place, marker = [n for n in groups if groups[n] == group].index(method), _MARKERS[group]
    else:
        group, place = "outside", sorted({method, *others} - set(groups)).index(method)
        marker = _OUTSIDE_MARKERS[place % len(_OUTSIDE_MARKERS)]
    colour = _COLOURS[group][place % len(_COLOURS[group])]
    layer = 1.6 + list(GROUPS).index(group) / 20  # by group, above the grid and below guide lines
    label = as_label(name) if name and name != method else f"{as_label(method)} ({GROUPS[group]})"
    return {"color": colour, "marker": marker, "zorder": layer, "label": label}


def rival_styles(methods: pd.Series, rivals: Collection[str]) -> dict[str, dict[str, Any]]:
    """Our methods are solid lines, and the others dashed."""
    return {
        name: style | {"label": name, "linestyle": "--" if name in rivals else "-"}
        for name, style in zip(methods.unique(), series_styles(), strict=False)
    }


def draw_fits(axes: Axes, rows: pd.DataFrame) -> None:
    axes.autoscale_view()
    for row in rows.itertuples():
        style = method_style(row.method, rows["method"], getattr(row, "name", None))
        draw_polygon(axes, np.array(json.loads(row.vertices)), markersize=2.5, **style)
