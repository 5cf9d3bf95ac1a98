"""Time to a proved optimum: `exact` against an integer programme, on the same examples."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pydantic import Field, PositiveInt
from tqdm import tqdm

from planelearn.datasets.planted import planted, planted_for
from planelearn.geometry.types import Booleans, Points
from planelearn.io.figures import log_axes, panels, shared_legend
from planelearn.learning.fitting import fit
from planelearn.solvers.shapes import kgon
from planelearn.study.harness.experiment import Experiment, Tables
from planelearn.study.harness.results import Results
from planelearn.study.harness.settings.sections import Limits, PositiveFloat, Section
from planelearn.study.harness.warming import warm_up
from planelearn.study.report.blocks import Block, Plot, Summary, Table
from planelearn.study.report.style import rival_styles
from planelearn.study.rivals.gaps import gaps_plot, measure_gaps
from planelearn.study.rivals.integer_programme import best_kgon
from planelearn.timing.isolation import Outcome, run_isolated
from planelearn.timing.runner import timed

Prover = Callable[[Points, Booleans, int, float], tuple[int, bool, int]]

_COLUMNS = ["method", "shape", "examples", "seed", "status", "reason", "errors", "seconds"]
_GRACE = 1.0  # seconds for HiGHS to hand back its best so far


class Settings(Section):
    corners: tuple[Annotated[int, Field(ge=3, le=12)], ...] = Field(min_length=1)
    examples: tuple[PositiveInt, ...] = Field(min_length=1)
    seeds: PositiveInt
    seconds: PositiveFloat


def _exact(points: Points, labels: Booleans, corners: int, seconds: float) -> tuple[int, bool, int]:
    found = fit(points, labels, f"{corners}-gon", method="exact", threads=1)
    return found.errors, found.optimal, found.errors


def _rows(
    prover: Prover, corners: int, settings: Settings, limits: Limits
) -> Iterator[tuple[object, ...]]:
    shape, skip = kgon(corners).name, None
    for count in sorted(settings.examples):
        proofs = 0
        for seed in range(settings.seeds):
            examples = planted(planted_for(shape))(count, np.random.default_rng([seed, count]))
            work = partial(timed, partial(prover, *examples, corners, settings.seconds))
            status, reason, value, _ = skip or run_isolated(
                work, settings.seconds + _GRACE, limits.megabytes
            )
            (errors, proved, *_), seconds, _ = value or ((None, False), None, None)
            if value and (not proved or value[1] > settings.seconds):
                status, reason = "timeout", f"not proved in {settings.seconds:g} s"
            proofs += status == "ok"
            yield shape, count, seed, status, reason, errors, seconds and round(seconds, 5)
        if 2 * proofs < settings.seeds:
            skip = Outcome("skipped", "most runs failed at a smaller size")


def measure_optimum(settings: Settings, limits: Limits) -> Tables:
    warm_up("exact", "triangle", limits)
    provers: dict[str, Prover] = {"exact": _exact, "HiGHS": best_kgon}
    rows = [
        (method, *row)
        for corners in tqdm(settings.corners, "against HiGHS")
        for method, prover in provers.items()
        for row in _rows(prover, corners, settings, limits)
    ]
    gaps = measure_gaps(max(settings.examples), settings.seconds, limits)
    return {"rivals_optimum": pd.DataFrame(rows, columns=_COLUMNS), "rivals_gaps": gaps}


def _optimum_figure(rows: pd.DataFrame) -> Figure:
    shapes = list(rows["shape"].unique())
    figure, axes = panels(shapes)
    for shape, panel in zip(shapes, axes, strict=True):
        for name, style in rival_styles(rows["method"], rivals={"HiGHS"}).items():
            own = rows[(rows["shape"] == shape) & (rows["method"] == name)]
            seconds = own["seconds"].where(own["status"] == "ok", float("inf"))
            panel.plot(seconds.groupby(own["examples"]).median(), **style)
        log_axes(panel, "examples", "seconds to a proved optimum")
    return shared_legend(figure)


def _optimum_row(rows: pd.DataFrame) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, own in rows.groupby("method", sort=False):
        proved = own[own["status"] == "ok"]
        tried = (own["status"] != "skipped").any()
        cells[f"{name}: proved"] = f"{len(proved)}/{len(own)}" if tried else "skipped"
        cells[f"{name}: seconds"] = proved["seconds"].median()
    errors = rows[rows["status"] == "ok"].pivot(index="seed", columns="method", values="errors")
    both = errors.reindex(columns=rows["method"].unique()).dropna()
    return cells | {
        "Same optimum": f"{(both.nunique(axis=1) == 1).sum()}/{len(both)}" * (len(both) > 0)
    }


def report(results: Results) -> Iterator[Block]:
    rows = results["rivals_optimum"]
    proofs = (rows["status"] == "ok").groupby(rows["method"], sort=False).agg(["sum", "size"])
    listed = ", ".join(f"{name} in {done} of {runs}" for name, done, runs in proofs.itertuples())
    yield Summary(f"A best k-gon was proved within the time limit by {listed}.")
    caption = "Median time to a proved best k-gon, 10% flips. A line ends at the time limit."
    yield Plot(caption, "rivals_optimum", partial(_optimum_figure, rows))
    if "rivals_gaps" in results:
        yield gaps_plot(results["rivals_gaps"])
    groups = rows.groupby(["shape", "examples"], sort=False)
    yield Table(
        "Runs proved within the limit, their median seconds, and whether the two methods agree "
        "where both have a proof.",
        pd.DataFrame({"Shape": s, "Examples": n} | _optimum_row(own) for (s, n), own in groups),
    )


EXPERIMENT = Experiment(Settings, measure_optimum, report, page="Rivals")
