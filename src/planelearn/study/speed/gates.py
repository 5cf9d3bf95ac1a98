"""An analyst's jobs: choosing a gate, fitting several polygons, and outlining many objects."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from pydantic import Field, PositiveInt
from sklearn.datasets import load_breast_cancer

from planelearn.analysis.parts import fit_parts
from planelearn.analysis.selection import select
from planelearn.geometry.types import Booleans, Floats, Points
from planelearn.learning.masks import fit_objects
from planelearn.study.harness.experiment import Experiment, Tables
from planelearn.study.harness.results import Results
from planelearn.study.harness.settings.sections import Limits, Section, ShapeName
from planelearn.study.harness.warming import warm_up
from planelearn.study.report.blocks import Block
from planelearn.study.speed.readings import Reading, readings_table, take_readings
from planelearn.timing.runner import timed

_FLIPS, _TEST_POINTS, _PITCH = 0.1, 100_000, 40


class Settings(Section):
    rows: int = Field(ge=200)  # of the table with 12 columns
    shapes: tuple[ShapeName, ...] = Field(min_length=1)  # to select from
    points: int = Field(ge=200)  # for the parts
    objects: PositiveInt


def _radii(points: Points, centre: float = 0.5) -> Floats:
    return np.hypot(*(points - centre).T)


TWO_PARTS: dict[str, Callable[[Points], Booleans]] = {
    "two blobs": lambda points: np.minimum(_radii(points, 0.27), _radii(points, 0.73)) < 0.19,
    "ring": lambda points: np.abs(_radii(points) - 0.3) < 0.1,
    "thin ring": lambda points: np.abs(_radii(points) - 0.36) < 0.04,
}


def _selecting(settings: Settings) -> Iterator[Reading]:
    rng = np.random.default_rng(0)
    table = rng.normal(size=(settings.rows, 12))
    labels = (_radii(table[:, [3, 7]], 0) < 1) ^ (rng.random(settings.rows) < _FLIPS)
    tables = {
        "breast cancer, 30 columns by 569 rows": load_breast_cancer(return_X_y=True),
        f"a disc with {_FLIPS:.0%} flips, 12 columns by {settings.rows:,} rows": (table, labels),
    }
    for name, examples in tables.items():
        chosen, seconds, _ = timed(partial(select, *examples, shapes=settings.shapes))
        found = f"{chosen.shape} on columns {chosen.columns}, {chosen.held_out_error:.1%} held out"
        yield "seconds to select", seconds, f"{name}: {found}"


def _two_parts(settings: Settings) -> Iterator[Reading]:
    rng = np.random.default_rng(0)
    points, fresh = rng.random((settings.points, 2)), rng.random((_TEST_POINTS, 2))
    flips = rng.random(settings.points) < _FLIPS
    for name, truth in TWO_PARTS.items():
        found, seconds, _ = timed(partial(fit_parts, points, truth(points) ^ flips, "convex"))
        setting = f"{settings.points:,} points, {_FLIPS:.0%} flips; {seconds:.1f} s"
        error = float(np.mean(found.predict(fresh) != truth(fresh)))
        yield f"error of two convex parts, {name}", error, setting


def _many_objects(settings: Settings) -> Iterator[Reading]:
    rng, offsets = np.random.default_rng(0), np.indices((_PITCH, _PITCH)) - _PITCH / 2
    radii, angles, cells = np.hypot(*offsets), np.arctan2(*offsets), []
    for label in range(1, settings.objects + 1):
        waves = (0.1 * np.cos(order * angles + rng.uniform(0, 7)) / order for order in (2, 3, 5))
        cells.append(label * (radii < rng.uniform(6, 14) * (1 + sum(waves))))
    image = np.hstack(cells)
    fits, seconds, _ = timed(partial(fit_objects, image, "8-gon"))
    share = sum(fit.errors for fit in fits.values()) / np.count_nonzero(image)
    yield "seconds for many 8-gons", seconds, f"{len(fits)} round objects; {share:.1%} wrong pixels"


def measure_gates(settings: Settings, limits: Limits) -> Tables:
    for method, shape in (("quick", "5-gon"), ("auto", "halfplane"), ("auto", "convex")):
        warm_up(method, shape, limits)
    return {"gates": take_readings((_selecting, _two_parts, _many_objects), settings, limits)}


def report(results: Results) -> Iterator[Block]:
    caption = "An analyst's jobs, on all cores. Errors of parts are against the true shape."
    yield readings_table(caption, results["gates"])


EXPERIMENT = Experiment(Settings, measure_gates, report, page="Speed")
