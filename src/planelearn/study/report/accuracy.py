"""Excess error against epsilon, and how often it is within epsilon."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from planelearn.datasets.planted import NOISES, planted
from planelearn.io.figures import (
    GREY,
    Chart,
    Line,
    as_label,
    curve_figure,
    guide_line,
    panels,
    shared_legend,
)
from planelearn.learning.amplify import BASE_FAILURE
from planelearn.learning.drawing import draw_polygon, scatter_examples
from planelearn.study.config.axes import as_curves
from planelearn.study.harness.intervals import rate
from planelearn.study.harness.user_code import is_reference
from planelearn.study.report.blocks import Block, Chapter, Plot, Summary, Table
from planelearn.study.report.results import Results
from planelearn.study.report.style import draw_fits, method_style

_NOISE_MARKERS = dict(zip((*NOISES, "own"), "os^DvP", strict=True))


_SHOWN_POINTS = 900


_MOST_PANELS = 12


def _scored(results: Results) -> pd.DataFrame:
    """Repetitions whose excess error is known, with whether each was within its epsilon."""
    runs = as_curves(results["runs"]).dropna(subset="excess_error")
    noise = runs["distribution"].str.extract(r"/(\w+)")[0]
    return runs.assign(
        success=runs["excess_error"] <= runs["epsilon"],
        noise=noise.mask(runs["distribution"].map(is_reference).astype(bool), "own"),
    )


def _excess_figure(results: Results) -> Figure:
    charts = []
    for method, runs in _scored(results).groupby("method", sort=False):
        ends = [runs["epsilon"].min(), runs["epsilon"].max()]
        lines = [guide_line(ends, ends, "excess error = ε")]
        for noise, rows in runs.groupby("noise"):
            typical = rows.groupby(["distribution", "epsilon"])["excess_error"].median()
            marks = {"marker": _NOISE_MARKERS[noise], "linestyle": "", "fillstyle": "none"}
            colour = {"color": method_style(method)["color"]}
            lines.append(Line(typical.index.get_level_values("epsilon"), typical, marks | colour))
            lines.append(Line([], [], marks | {"color": GREY, "label": noise}))
        charts.append(Chart(as_label(runs["name"].iloc[0]), "ε", "excess error", lines))
    return curve_figure(charts, columns=5, size=(2.2, 2.3))


def _success_figure(results: Results) -> Figure:
    charts = []
    for method, runs in _scored(results).groupby("method", sort=False):
        cells = runs.groupby("epsilon")["success"]
        epsilons, (shares, low, high, _) = list(cells.groups), zip(*cells.apply(rate), strict=True)
        lines = [
            Line(epsilons, shares, method_style(method) | {"label": None}, (low, high)),
            guide_line(epsilons, np.full(len(epsilons), 1 - BASE_FAILURE), "the guarantee, 2/3"),
        ]
        title = as_label(runs["name"].iloc[0])
        charts.append(Chart(title, "ε", "share within ε", lines, log_y=False))
    return curve_figure(charts, columns=5, size=(2.2, 2.0))


def _gallery(results: Results) -> Figure:
    first = _scored(results).query("seed == 0 and noise != 'own'")
    epsilon = first["epsilon"].mode().min()
    problems = list(
        first[first["epsilon"] == epsilon].groupby(["shape", "distribution"], sort=False)
    )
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


def _success_table(runs: pd.DataFrame) -> pd.DataFrame:
    counts = runs.groupby(["name", "noise"], sort=False)["success"]
    cells = counts.agg(lambda successes: f"{successes.sum()}/{len(successes)}")
    return cells.unstack(fill_value="").reindex(runs["name"].unique()).reset_index()


def _blocks(results: Results) -> Iterator[Block]:
    if (runs := _scored(results)).empty:
        return
    shares = runs.groupby("name")["success"].mean()
    yield Summary(
        f"{runs['success'].sum():,} of {len(runs):,} single runs were within their ε. The "
        f"lowest share is {shares.min():.0%}, for {shares.idxmin()}; a guarantee needs 2/3."
    )
    yield Table("Runs within ε, by noise.", _success_table(runs))


CHAPTER = Chapter(
    "Accuracy",
    ("exponents", "runs"),
    (
        Plot(
            "excess_error",
            "Exact excess error. A mark is the median over the seeds for one target and noise.",
            _excess_figure,
        ),
        Plot(
            "success_rate",
            "Share of single runs within ε, over all distributions, with 95% intervals.",
            _success_figure,
        ),
        _blocks,
        Plot(
            "gallery_planted",
            "Each method's first seed, over fresh examples, at the ε that most fits share.",
            _gallery,
        ),
    ),
)
