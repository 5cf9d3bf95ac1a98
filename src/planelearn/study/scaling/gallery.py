"""Fitted shapes drawn over their data. The polygons come from the result files."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from planelearn.datasets.planted import planted
from planelearn.io.figures import panels, shared_legend
from planelearn.learning.drawing import draw_polygon, scatter_examples
from planelearn.study.report.style import draw_fits

_SHOWN_POINTS = 900
_MOST_PANELS = 12


def commonest_epsilon(runs: pd.DataFrame) -> float:
    """The one that most fits share; of those, the smallest."""
    return float(runs.loc[runs["seed"] == 0, "epsilon"].mode().min())


def planted_gallery(runs: pd.DataFrame, epsilon: float) -> Figure:
    """Each method's first seed."""
    first = runs[(runs["seed"] == 0) & (runs["epsilon"] == epsilon)]
    problems = list(first.groupby(["shape", "distribution"], sort=False))
    problems = sorted(problems, key=lambda problem: -len(problem[1]))[:_MOST_PANELS]
    titles = [f"{shape} for {name}" for (shape, name), _ in problems]
    figure, axes = panels(titles, columns=4, size=(2.5, 2.6))
    for ((_, name), rows), panel in zip(problems, axes, strict=False):
        problem = planted(name, epsilon)
        scatter_examples(panel, *problem(_SHOWN_POINTS, np.random.default_rng(0)), size=2)
        draw_fits(panel, rows)
        draw_polygon(panel, problem.target, color="black", linestyle="--", label="the true shape")
        panel.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), aspect="equal")
        panel.axis("off")
    figure.suptitle(f"ε = {epsilon:.3g}")
    return shared_legend(figure)
