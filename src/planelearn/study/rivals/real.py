"""Every proper method on the real point sets: once on all rows, then on random 70/30 splits."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pydantic import Field, PositiveInt
from tqdm import tqdm

from planelearn.datasets.real import REAL_DATA, RealData
from planelearn.io.figures import panels, shared_legend
from planelearn.learning.drawing import scatter_examples
from planelearn.learning.fitting import EmptyRegionWarning, fit
from planelearn.solvers.registry import fitting_solvers
from planelearn.solvers.shapes import parse_shape
from planelearn.study.harness.experiment import Experiment, Tables
from planelearn.study.harness.results import Results
from planelearn.study.harness.settings.sections import Limits, PositiveFloat, Section, ShapeName
from planelearn.study.harness.trials import vertices_text
from planelearn.study.harness.warming import WarmUpError, warm_up
from planelearn.study.report.blocks import Block, Plot, Summary, Table
from planelearn.study.report.style import draw_fits
from planelearn.timing.isolation import Outcome, run_isolated
from planelearn.timing.runner import timed

TRAINING_SHARE = 0.7
COLUMNS = [
    *("dataset", "shape", "method", "split", "status", "reason", "examples", "errors", "optimal"),
    *("training_error", "held_out_error", "seconds", "vertices"),
]


class Settings(Section):
    datasets: tuple[Literal[*REAL_DATA], ...] = Field(min_length=1)  # type: ignore[valid-type]
    shapes: tuple[ShapeName, ...] = Field(min_length=1)
    splits: PositiveInt
    seconds: PositiveFloat


def _fit_split(data: RealData, shape: str, method: str, split: int | None) -> dict[str, object]:
    warnings.simplefilter("ignore", EmptyRegionWarning)  # in this worker alone
    train = np.ones(len(data.labels), bool)
    if split is not None:
        order = np.random.default_rng(split).permutation(len(train))
        train[order[round(TRAINING_SHARE * len(train)) :]] = False
    points, labels = data.points[train], data.labels[train]
    result, seconds, _ = timed(lambda: fit(points, labels, shape, method=method, threads=1))
    wrong = result.predict(data.points[~train]) != data.labels[~train]
    return {
        "examples": result.examples,
        "errors": result.errors,
        "optimal": result.optimal,
        "training_error": round(result.errors / result.examples, 6),
        "held_out_error": round(wrong.mean(), 6) if len(wrong) else None,
        "seconds": round(seconds, 4),
        "vertices": vertices_text(result.vertices / data.scale),
    }


def measure_real(runs: Settings, limits: Limits) -> Tables:
    datasets = {name: REAL_DATA[name]() for name in runs.datasets}
    pairs = [
        (shape, solver.name)
        for shape in runs.shapes
        for solver in fitting_solvers(parse_shape(shape))
        if not solver.extra_corners
    ]
    rows = []
    for shape, method in tqdm(pairs, "real data", mininterval=2):
        try:
            warm_up(method, shape, limits)
            failure = None
        except WarmUpError as error:
            failure = error.outcome
        for name, data in datasets.items():
            skip = failure
            for split in (*range(runs.splits), None):
                work = partial(_fit_split, data, shape, method, split)
                outcome = skip or run_isolated(work, runs.seconds, limits.megabytes)
                if outcome.status == "timeout":
                    skip = Outcome("skipped", "after a timeout on a split of the same data")
                rows.append(
                    {"dataset": name, "shape": shape, "method": method}
                    | {"split": "all" if split is None else split}
                    | {"status": outcome.status, "reason": outcome.reason}
                    | (outcome.value or {})
                )
    return {"real": pd.DataFrame(rows, columns=COLUMNS)}


def _gallery(real: pd.DataFrame) -> Figure:
    """The fit to all rows with the fewest errors, and of those the quickest."""
    fits = real.query("split == 'all' and status == 'ok'")
    cells = fits.groupby(["shape", "dataset"], sort=False)
    best = pd.concat(rows.sort_values(["errors", "seconds"]).head(1) for _, rows in cells)
    titles = [f"{row.dataset}, {row.shape}: {row.errors:.0f} errors" for row in best.itertuples()]
    figure, axes = panels(titles, columns=best["dataset"].nunique(), size=(2.6, 2.3))
    datasets = {name: REAL_DATA[name]() for name in best["dataset"].unique()}
    for place, panel in enumerate(axes):
        data = datasets[best["dataset"].iloc[place]]
        points = data.points / data.scale
        scatter_examples(panel, points, data.labels, size=7)
        draw_fits(panel, best.iloc[[place]])
        low, high = points[data.labels].min(axis=0), points[data.labels].max(axis=0)
        low, high = low - 0.45 * (high - low), high + 0.45 * (high - low)
        panel.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        panel.set(xlabel=data.axes[0], ylabel=data.axes[1])
    return shared_legend(figure)


def _summary(rows: pd.DataFrame) -> dict[str, object]:
    whole, splits = rows[rows["split"] == "all"].iloc[0], rows[rows["split"] != "all"]
    failed = rows[rows["status"] != "ok"]
    complete = (splits["status"] == "ok").all()
    proved = " (optimal)" if str(whole["optimal"]) == "True" else ""
    return {
        "Errors": f"{whole['errors']:.0f}{proved}" if whole["status"] == "ok" else "",
        "Seconds": whole["seconds"],
        "Training %": 100 * splits["training_error"].mean() if complete else None,
        "Held-out %": 100 * splits["held_out_error"].mean() if complete else None,
        "Why not": failed["reason"].iloc[0] if len(failed) else "",
    }


def report(results: Results) -> Iterator[Block]:
    real = results["real"]
    whole = real.query("split == 'all' and status == 'ok'")
    fewest = whole["errors"] == whole.groupby(["dataset", "shape"])["errors"].transform("min")
    auto = fewest[whole["method"] == "auto"]
    yield Summary(
        f"No method makes fewer errors than auto in {auto.sum()} of its {len(auto)} fits."
    )
    caption = "The fit with the fewest errors on each real set, seen near its positives."
    yield Plot(caption, "gallery_real", partial(_gallery, real))
    for dataset, rows in real.groupby("dataset", sort=False):
        cells = pd.DataFrame(
            {"Shape": shape, "Method": method} | _summary(own)
            for (shape, method), own in rows.groupby(["shape", "method"], sort=False)
        )
        caption = (
            f"{dataset.capitalize()}: errors and seconds on all rows, with default nets; then mean "
            f"error rates over {rows['split'].nunique() - 1} random 70/30 splits."
        )
        yield Table(caption, cells)


EXPERIMENT = Experiment(Settings, measure_real, report, page="Real data")
