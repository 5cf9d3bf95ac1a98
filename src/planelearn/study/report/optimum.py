"""Proved optima and gaps, against the integer programme."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from planelearn.io.figures import Chart, Line, curve_figure
from planelearn.study.report.blocks import Block, Chapter, Plot, Summary, Table
from planelearn.study.report.results import Results
from planelearn.study.report.style import rival_styles


def _optimum_figure(results: Results) -> Figure:
    rows, charts = results["rivals_optimum"], []
    styles = rival_styles(rows["method"], rivals={"HiGHS"})
    for shape, of_shape in rows.groupby("shape", sort=False):
        lines = []
        for name, own in of_shape.groupby("method", sort=False):
            seconds = own["seconds"].where(own["status"] == "ok", float("inf"))
            typical = seconds.groupby(own["examples"]).median()
            lines.append(Line(typical.index, typical, styles[name], tag=name))
        charts.append(Chart(shape, "examples", "seconds to a proved optimum", lines))
    return curve_figure(charts)


def _gaps_figure(results: Results) -> Figure:
    rows, charts = results["rivals_gaps"], []
    styles = rival_styles(rows["method"], rivals={"HiGHS"})
    for size, of_size in rows.groupby("examples"):
        runs = of_size.groupby("method", sort=False)
        lines = [
            Line(own["seconds"], 100 * own["gap"], styles[name], tag=name) for name, own in runs
        ]
        labels = f"{size:,} examples", "seconds", "gap (% of the examples)"
        charts.append(Chart(*labels, lines, log_x=False, log_y=False))
    return curve_figure(charts)


def _optimum_row(rows: pd.DataFrame) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, own in rows.groupby("method", sort=False):
        proved = own[own["status"] == "ok"]
        tried = (own["status"] != "skipped").any()
        cells[f"{name}: proved"] = f"{len(proved)}/{len(own)}" if tried else "skipped"
        cells[f"{name}: seconds"] = proved["seconds"].median()
    errors = rows[rows["status"] == "ok"].pivot(index="seed", columns="method", values="errors")
    both = errors.reindex(columns=rows["method"].unique()).dropna()
    agreed = (both.nunique(axis=1) == 1).sum()
    return cells | {"Same optimum": f"{agreed}/{len(both)}" if len(both) else ""}


def _blocks(results: Results) -> Iterator[Block]:
    rows = results["rivals_optimum"]
    proofs = (rows["status"] == "ok").groupby(rows["method"], sort=False).agg(["sum", "size"])
    listed = ", ".join(f"{name} in {done} of {runs}" for name, done, runs in proofs.itertuples())
    yield Summary(f"A best k-gon was proved within the time limit by {listed}.")
    groups = rows.groupby(["shape", "examples"], sort=False)
    yield Table(
        "Runs proved within the limit, their median seconds, and whether the two methods agree "
        "where both have a proof.",
        pd.DataFrame({"Shape": s, "Examples": n} | _optimum_row(own) for (s, n), own in groups),
    )


_OPTIMUM = Plot(
    "rivals_optimum",
    "Median time to a proved best k-gon, 10% flips. A line ends at the time limit.",
    _optimum_figure,
)
_GAPS = Plot(
    "rivals_gaps",
    "The gap between a triangle and its lower bound, against time on one thread; 10% flips. A run "
    "that gave no answer soon after its limit has no mark.",
    _gaps_figure,
)
OPTIMA = Chapter("Rivals", ("rivals_optimum",), (_OPTIMUM, _blocks))
GAPS = Chapter("Rivals", ("rivals_gaps",), (_GAPS,))
