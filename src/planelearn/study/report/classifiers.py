"""Our fits against other classifiers."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from planelearn.io.figures import Chart, Line, curve_figure
from planelearn.study.report.blocks import Block, Chapter, Plot, Summary, Table, by_method, number
from planelearn.study.report.results import Results
from planelearn.study.report.style import MOST_LEARNERS, rival_styles

_PARTS, _SVM = "fit_parts, tuned", "RBF SVM"  # as the result files name them


def _real_tables(rows: pd.DataFrame) -> Iterator[Block]:
    folds = rows.groupby(["method", "dataset"], sort=False)["error"].agg(["mean", "sem"]) * 100
    texts = folds.apply(lambda cell: f"{cell['mean']:.1f} ± {cell['sem']:.1f}", axis=1)
    yield Table(
        f"Error in % over {rows['fold'].nunique()} folds, with its standard error. Each "
        "scikit-learn rival, and fit_parts, takes the best of six settings by an inner 3-fold "
        "search; auto has no settings. The horse is a silhouette, far from convex.",
        texts.unstack(sort=False).reset_index(),
    )
    yield Table("F1, on the same folds.", by_method(rows, "f1", "dataset"))
    timings = rows.groupby(["method", "dataset"], sort=False)[["seconds", "final_seconds"]].median()
    texts = timings.apply(
        lambda cell: " / ".join(dict.fromkeys(number(value, 2) for value in cell)), axis=1
    )
    caption = "Median seconds to train on one thread: with the search, then the last fit alone."
    yield Table(caption, texts.unstack(sort=False).reset_index())
    caption = "Model size: the median count of numbers that it takes to write the model down."
    yield Table(caption, by_method(rows, "numbers", "dataset", "median"))


def _noise_figure(results: Results) -> Figure:
    """Each panel has a few rivals, beside the first of our fits."""
    errors = 100 * results["rivals_noise"].pivot_table("error", "flips", "method", sort=False)
    first, *others = errors.columns
    rivals, charts = [name for name in others if not name.startswith("auto")], []
    for some in np.array_split(others, math.ceil(len(others) / MOST_LEARNERS)):
        styles = rival_styles([first, *some], rivals)
        lines = [Line(100 * errors.index, errors[name], styles[name], tag=name) for name in styles]
        labels = "labels flipped (%)", "error on true labels (%)"
        charts.append(Chart("", *labels, lines, log_x=False))
    return curve_figure(charts)


def _noise_table(rows: pd.DataFrame) -> Table:
    percent = rows.assign(error=100 * rows["error"], flips=rows["flips"].map("{:.0%}".format))
    return Table(
        f"A planted 5-gon, {rows['examples'].iloc[0]:,} training points: mean error in % on the "
        f"true labels over {rows['seed'].nunique()} seeds, by the share of labels flipped.",
        by_method(percent, "error", "flips"),
    )


def _blocks(results: Results) -> Iterator[Block]:
    real, noise = results["rivals_real"], results["rivals_noise"]
    means = real.groupby(["dataset", "method"], sort=False)["error"].mean()
    winners = (
        f"{dataset}, {' and '.join(own[dataset].index[own == own.min()])} ({own.min():.1%})"
        for dataset, own in means.groupby("dataset", sort=False)
    )
    yield Summary(f"The lowest cross-validated error on each real set: {'; '.join(winners)}.")
    if _PARTS in set(real["method"]):
        gaps = 100 * (means.xs(_PARTS, level="method") - means.xs(_SVM, level="method"))
        listed = ", ".join(f"{dataset} {gap:+.1f}" for dataset, gap in gaps.items())
        yield Summary(f"The error of tuned fit_parts less the SVM's, in points: {listed}.")
    flips = noise["flips"].max()
    best = noise[noise["flips"] == flips].groupby("method")["error"].mean().nsmallest(4)
    listed = ", ".join(f"{name} ({error:.1%})" for name, error in best.items())
    yield Summary(f"The lowest errors on a planted 5-gon with {flips:.0%} flips: {listed}.")
    yield from _real_tables(real)
    yield _noise_table(noise)


_NOISE = Plot("rivals_noise", "The same errors under noise, as a figure.", _noise_figure)
CHAPTER = Chapter("Rivals", ("rivals_real", "rivals_noise"), (_blocks, _NOISE))
