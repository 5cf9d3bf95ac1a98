"""Costs and errors along each curve."""

import math
from collections.abc import Iterator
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
from planelearn.study.analyse.exponents import SWEEP
from planelearn.study.analyse.medians import medians
from planelearn.study.config.axes import AXES, as_curves
from planelearn.study.report.blocks import Chapter, Plot
from planelearn.study.report.curve_table import curve_table
from planelearn.study.report.style import (
    GROUPS,
    MOST_LEARNERS,
    group_of_method,
    method_name,
    method_style,
)

# Each measure's axis label, and the column that holds its bound's exponent.
_AXES = {
    "seconds": ("seconds", "theory"),
    "peak_bytes": ("peak bytes", "memory_theory"),
    "sample_size": ("examples", "sample_theory"),
}
_PROBLEM = ["shape", "distribution", "vary"]


def _problems(typical: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """The title and the rows of each panel. A problem with many learners gets several."""
    for (shape, distribution, vary), rows in typical.groupby(_PROBLEM, sort=False):
        title = f"{as_label(shape)} on {as_label(distribution)}"
        if vary != "epsilon":
            title += f", ε = {rows['epsilon'].iloc[0]:.3g}"
        methods = sorted(
            rows["method"].unique(), key=lambda one: list(GROUPS).index(group_of_method(one))
        )
        for some in np.array_split(methods, math.ceil(len(methods) / MOST_LEARNERS)):
            yield title, rows[rows["method"].isin(some)]


def _median_line(curve: pd.DataFrame, everyone: pd.Series, x: str, y: str) -> Line:
    """A method's medians, over a band for the middle half of its seeds."""
    method, curve = curve["method"].iloc[0], curve.sort_values(x)
    band, name = (curve[f"{y}_low"], curve[f"{y}_high"]), method_name(method, curve["name"].iloc[0])
    return Line(curve[x], curve[y], method_style(method, everyone), band, name)


def _cost_lines(line: Line, law: Any, bound: float) -> Iterator[Line]:
    x, y, colour = np.asarray(line.x), np.asarray(line.y), {"color": line.style["color"]}
    if law is None:
        yield line
    else:
        ends = np.array([law.get("x_min", 1 / law.epsilon_max), x[-1]])
        tag = f"{line.tag} {law.exponent:.1f}"
        yield line._replace(style=line.style | {"linestyle": ""}, tag=tag)
        yield Line(ends, np.exp(law.intercept) * ends**law.exponent, colour)
    if bound > 0:
        ends = np.array([max(x[0], x[-1] * (y.min() / y[-1]) ** (1 / bound)), x[-1]])
        yield Line(ends, y[-1] * (ends / x[-1]) ** bound, colour | {"linestyle": ":"})
        yield Line([], [], {"color": GREY, "linestyle": ":", "label": "slope of the bound"})


def _x_label(rows: pd.DataFrame) -> str:
    return AXES[rows["vary"].iloc[0]].label


def cost_figure(
    typical: pd.DataFrame, measure: str, exponents: pd.DataFrame | None = None
) -> Figure:
    """Whole runs. With the exponents, each curve has its fitted line and slope."""
    typical, (label, bound) = typical[typical[measure] > 0], _AXES[measure]
    laws, charts = {}, []
    if exponents is not None:
        fitted = as_curves(exponents).query("measure == @measure").dropna(subset="exponent")
        laws = {tuple(law[SWEEP]): law for _, law in fitted.iterrows()}
    for title, rows in _problems(typical):
        lines: list[Line] = []
        for key, curve in rows.groupby(SWEEP, sort=False):
            line = _median_line(curve, rows["method"], "x", measure)
            lines += _cost_lines(line, laws.get(key), curve[bound].iloc[0])
        charts.append(Chart(title, _x_label(rows), label, lines))
    return curve_figure(charts)


def error_figure(typical: pd.DataFrame, x: str = "x") -> Figure:
    """Excess errors, or plain errors where no optimum is stated."""
    charts = []
    for title, rows in _problems(typical):
        y = "excess_error" if rows["excess_error"].notna().any() else "error"
        curves = rows.groupby("method", sort=False)
        lines = [_median_line(curve, rows["method"], x, y) for _, curve in curves]
        if x == "x" and y == "excess_error":
            goal = rows.groupby("x")["epsilon"].first()
            lines.append(guide_line(goal.index, goal, "ε"))
        labels = _x_label(rows) if x == "x" else x, y.replace("_", " ")
        charts.append(Chart(title, *labels, lines, log_y=bool((rows[y] > 0).all())))
    return curve_figure(charts)


COSTS = Chapter(
    "Exponents",
    ("exponents", "runs"),
    (
        Plot(
            "time",
            "The time of whole runs: medians, a band over the middle half of the seeds, and the "
            "fitted line with its slope. Dotted lines have the slope of the bound.",
            lambda results: cost_figure(medians(results["runs"]), "seconds", results["exponents"]),
        ),
        Plot(
            "memory",
            "Peak memory allocated during the fit.",
            lambda results: cost_figure(medians(results["runs"]), "peak_bytes"),
        ),
        Plot(
            "samples",
            "The size of the sample that each learner's formula asks for. It is not measured.",
            lambda results: cost_figure(medians(results["runs"]), "sample_size"),
        ),
        Plot(
            "error_against_time",
            "Excess error against the time of the same runs, on one distribution and with sizes "
            "from the formulas. Lower left is better.",
            lambda results: error_figure(medians(results["runs"]), "seconds"),
        ),
    ),
)
SWEEPS = Chapter(
    "Sweeps",
    ("sweeps", "sweep_exponents"),
    (
        lambda results: [curve_table(results["sweep_exponents"])],
        Plot(
            "sweep_time",
            "Time along each axis: medians, the middle half of the seeds, and the fitted slope.",
            lambda results: cost_figure(
                medians(results["sweeps"]), "seconds", results["sweep_exponents"]
            ),
        ),
        Plot(
            "sweep_error",
            "The errors of the same runs.",
            lambda results: error_figure(medians(results["sweeps"])),
        ),
    ),
)
