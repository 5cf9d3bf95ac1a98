"""Our fits against other classifiers: cross-validated on real sets, and under label noise."""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Literal, Self

import numpy as np
import pandas as pd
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
from planelearn.learning.fitting import EmptyRegionWarning, fit
from planelearn.study.config.sections import FlipRate, Limits, Section, ShapeName
from planelearn.study.harness.warming import warm_up
from planelearn.study.measure import Tables
from planelearn.study.rivals.other_classifiers import CLASSIFIERS, Model, Trainer, tuned
from planelearn.timing.runner import timed

Examples = tuple[Points, Booleans]
Row = dict[str, object]

_TARGET = "5-gon"
_TEST_POINTS = 10_000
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
    cases = list(product(settings.flips, range(settings.seeds)))
    for flips, seed in tqdm(cases, "rivals under noise"):
        rng = np.random.default_rng(seed)
        train = flipped(_TARGET, flips)(settings.examples, rng)
        for row in _scores(trainers, train, flipped(_TARGET, 0)(_TEST_POINTS, rng)):
            yield {"flips": flips, "seed": seed, "examples": settings.examples, **row}


def measure(settings: Settings, limits: Limits) -> Tables:
    trainers = _trainers(settings.shapes, limits)
    warm_up("quick", _TARGET, limits)
    with_parts = {"fit_parts, tuned": tuned(_Parts(), _Parts.numbers, form=_FORMS)} | trainers
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", EmptyRegionWarning)
        return {
            "rivals_real": pd.DataFrame(_on_real_sets(settings, with_parts)),
            "rivals_noise": pd.DataFrame(_under_noise(settings, trainers)),
        }
