"""Our fits against other classifiers: cross-validated on real sets, and under label noise."""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Literal, Self

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pydantic import Field, PositiveInt
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from planelearn.analysis.parts import fit_parts
from planelearn.datasets.planted import flipped
from planelearn.datasets.real import RIVAL_DATA
from planelearn.geometry.types import Booleans, Points
from planelearn.io.figures import log_axes, panels, shared_legend
from planelearn.learning.fitting import EmptyRegionWarning, fit
from planelearn.study.harness.experiment import Experiment, Tables
from planelearn.study.harness.results import Results
from planelearn.study.harness.settings.sections import FlipRate, Limits, Section, ShapeName
from planelearn.study.harness.warming import warm_up
from planelearn.study.report.blocks import Block, Plot, Summary, Table, by_method, number
from planelearn.study.report.style import rival_styles
from planelearn.study.rivals.other_classifiers import CLASSIFIERS, Model, Trainer, tuned
from planelearn.timing.runner import timed

Examples = tuple[Points, Booleans]
Row = dict[str, object]

_TARGET = "5-gon"
_TEST_POINTS = 10_000
_PARTS, _SVM = "fit_parts, tuned", "RBF SVM"
_FORMS = [("halfplane", 1), ("4-gon", 1), ("8-gon", 1), ("5-gon", 2), ("5-gon", 4), ("5-gon", 8)]


class Settings(Section):
    datasets: tuple[Literal[*RIVAL_DATA], ...] = Field(min_length=1)  # type: ignore[valid-type]
    shapes: tuple[ShapeName, ...] = Field(min_length=1)
    folds: int = Field(ge=2)
    flips: tuple[FlipRate, ...] = Field(min_length=1)
    examples: int = Field(ge=30)
    seeds: PositiveInt


def _polygon(points: Points, labels: Booleans, shape: str, method: str) -> Model:
    found = fit(points, labels, shape, method=method, threads=1)
    return Model(found.predict, found.vertices.size)


class _Parts(ClassifierMixin, BaseEstimator):
    def __init__(self, form: tuple[str, int] = _FORMS[0]) -> None:
        self.form = form

    def fit(self, points: Points, labels: Booleans) -> Self:
        self.fit_, self.classes_ = (
            fit_parts(points, labels, *self.form, threads=1),
            np.unique(labels),
        )
        return self

    def predict(self, points: Points) -> Booleans:
        return self.fit_.predict(points)

    def numbers(self) -> int:
        parts = self.fit_.parts or ()
        return sum(part.vertices.size if part.boundary is None else 3 for part in parts)


def _trainers(shapes: tuple[str, ...], limits: Limits) -> dict[str, Trainer]:
    pairs = [*(("auto", shape) for shape in shapes), ("cpm", _TARGET)]
    for pair in pairs:
        warm_up(*pair, limits)
    ours = {f"{m} {shape}": partial(_polygon, shape=shape, method=m) for m, shape in pairs}
    return {**ours, **CLASSIFIERS}


def _scores(trainers: dict[str, Trainer], train: Examples, test: Examples) -> Iterator[Row]:
    for name, trainer in trainers.items():
        model, seconds, _ = timed(partial(trainer, *train))
        predicted = model.predict(test[0])
        yield {
            "method": name,
            "error": round((predicted != test[1]).mean(), 6),
            "f1": round(f1_score(test[1], predicted, zero_division=0), 6),
            "seconds": round(seconds, 5),
            "final_seconds": round(model.final_seconds or seconds, 5),
            "numbers": model.numbers,
        }


def _on_real_sets(settings: Settings, trainers: dict[str, Trainer]) -> Iterator[Row]:
    for name in tqdm(settings.datasets, "rivals on real sets"):
        points, labels, *_ = RIVAL_DATA[name]()
        folds = StratifiedKFold(settings.folds, shuffle=True, random_state=0).split(points, labels)
        for fold, parts in enumerate(folds):
            train, test = ((points[part], labels[part]) for part in parts)
            for row in _scores(trainers, train, test):
                yield {"dataset": name, "fold": fold, **row}


def _under_noise(settings: Settings, trainers: dict[str, Trainer]) -> Iterator[Row]:
    """Trained on flipped labels, and tested on true ones."""
    cells = list(product(settings.flips, range(settings.seeds)))
    for flips, seed in tqdm(cells, "rivals under noise"):
        rng = np.random.default_rng(seed)
        train = flipped(_TARGET, flips)(settings.examples, rng)
        for row in _scores(trainers, train, flipped(_TARGET, 0)(_TEST_POINTS, rng)):
            yield {"flips": flips, "seed": seed, "examples": settings.examples, **row}


def measure_classifiers(settings: Settings, limits: Limits) -> Tables:
    trainers = _trainers(settings.shapes, limits)
    warm_up("quick", _TARGET, limits)
    with_parts = {_PARTS: tuned(_Parts(), _Parts.numbers, form=_FORMS)} | trainers
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", EmptyRegionWarning)
        return {
            "rivals_real": pd.DataFrame(_on_real_sets(settings, with_parts)),
            "rivals_noise": pd.DataFrame(_under_noise(settings, trainers)),
        }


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


def _noise_figure(rows: pd.DataFrame) -> Figure:
    figure, (axes,) = panels([""], size=(6.5, 3.6))
    for name, style in rival_styles(
        rows["method"], rivals={*CLASSIFIERS, f"cpm {_TARGET}"}
    ).items():
        errors = rows[rows["method"] == name].groupby("flips")["error"].mean()
        axes.plot(100 * errors.index, 100 * errors, **style)
    log_axes(axes, "labels flipped (%)", "error on true labels (%)", log_x=False)
    return shared_legend(figure, columns=3)


def _noise(rows: pd.DataFrame) -> Iterator[Block]:
    caption = (
        f"A planted 5-gon, {rows['examples'].iloc[0]:,} training points: mean error on the true "
        f"labels over {rows['seed'].nunique()} seeds."
    )
    yield Plot(caption, "rivals_noise", partial(_noise_figure, rows))
    percent = rows.assign(error=100 * rows["error"], flips=rows["flips"].map("{:.0%}".format))
    yield Table(
        "The same in %, by the share of labels flipped.", by_method(percent, "error", "flips")
    )


def report(results: Results) -> Iterator[Block]:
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
    yield from _noise(noise)


EXPERIMENT = Experiment(Settings, measure_classifiers, report, page="Rivals")
