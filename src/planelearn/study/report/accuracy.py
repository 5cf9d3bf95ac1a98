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
from planelearn.study.analyse.accuracy import accuracy
from planelearn.study.config.axes import as_curves
from planelearn.study.harness.user_code import is_reference
from planelearn.study.report.blocks import Block, Chapter, Plot, Summary, Table
from planelearn.study.report.results import Results
from planelearn.study.report.style import draw_fits, method_style

_NOISE_MARKERS = dict(zip((*NOISES, "own"), "os^DvP", strict=True))
_SHOWN_POINTS, _MOST_PANELS, _MOST_FITS = 900, 12, 3


def _scored(results: Results) -> pd.DataFrame:
    """Repetitions whose excess error is known, each with its kind of noise."""
    runs = as_curves(results["runs"]).dropna(subset="excess_error")
    noise = runs["distribution"].str.extract(r"/(\w+)")[0]
    return runs.assign(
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
    return curve_figure(charts, columns=4, size=(2.5, 2.2))


def _success_figure(results: Results) -> Figure:
    charts, cases = [], accuracy(results["runs"]).query("verdict != 'trivial'")
    for method, own in cases.groupby("method", sort=False):
        style = method_style(method) | {"linestyle": "", "alpha": 0.6}
        ends = [own["epsilon"].min() / 1.1, own["epsilon"].max() * 1.1]
        lines = [
            Line(own["epsilon"], own["within"] / own["runs"], style),
            guide_line(ends, [1 - BASE_FAILURE] * 2, "the guarantee, 2/3"),
        ]
        title = as_label(own["name"].iloc[0])
        charts.append(Chart(title, "ε", "share within ε", lines, log_y=False))
    return curve_figure(charts, columns=4, size=(2.5, 2.0))


def _blocks(results: Results) -> Iterator[Block]:
    if (cases := accuracy(results["runs"])).empty:
        return
    counts = cases["verdict"].value_counts()
    short = cases[cases["verdict"].isin(["fails", "falls short"])]
    named = ", ".join(f"{name} {count}" for name, count in short["name"].value_counts().items())
    rest = f"The other {len(short)} were not passed: {named}." if named else "No case failed."
    yield Summary(
        f"A case is a learner, a distribution and an ε. In {counts.get('passes', 0)} of the "
        f"{len(cases)} cases, two runs in three or more were within ε. Another "
        f"{counts.get('trivial', 0)} do not count, because the empty set or the whole square "
        f"passes them too. {rest}"
    )
    tally = pd.crosstab(cases["name"], cases["verdict"]).reindex(cases["name"].unique())
    yield Table(
        "Cases by verdict. A case `fails` if the whole 95% interval of its share is under 2/3, and "
        "`falls short` if only the share is. With so few seeds, a pass is evidence and no proof.",
        tally.reset_index(),
    )
    columns = ["name", "shape", "distribution", "epsilon", "examples", "within", "runs"]
    yield Table("The cases that were not passed.", short[[*columns, "median_excess", "verdict"]])


def _gallery(results: Results) -> Figure:
    first = _scored(results).query("seed == 0 and noise != 'own'")
    epsilon = first["epsilon"].mode().min()
    problems = list(
        first[first["epsilon"] == epsilon].groupby(["shape", "distribution"], sort=False)
    )
    problems = sorted(problems, key=lambda problem: -len(problem[1]))[:_MOST_PANELS]
    problems = [(key, rows.drop_duplicates("group").head(_MOST_FITS)) for key, rows in problems]
    titles = [
        f"{shape} for {name}\n{', '.join(rows['method'])}" for (shape, name), rows in problems
    ]
    figure, axes = panels(titles, columns=4, size=(2.7, 2.8))
    for ((_, name), rows), panel in zip(problems, axes, strict=False):
        problem = planted(name, epsilon)
        scatter_examples(panel, *problem(_SHOWN_POINTS, np.random.default_rng(0)), size=2)
        draw_fits(panel, rows)
        draw_polygon(panel, problem.target, color=GREY, linestyle="--", label="the true shape")
        panel.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), aspect="equal")
        panel.axis("off")
        figure.suptitle(f"ε = {epsilon:.3g}")
    return shared_legend(figure)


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
            "The share of runs within ε in each case, but for those that a trivial answer passes.",
            _success_figure,
        ),
        _blocks,
        Plot(
            "gallery_planted",
            "The first seed of one method from each group, over fresh examples, at the ε that most "
            "fits share.",
            _gallery,
        ),
    ),
)
