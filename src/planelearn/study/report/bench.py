"""The folder that `planelearn scaling` writes for a few curves."""

from functools import partial
from pathlib import Path

import pandas as pd

from planelearn.files import replacing_together, write_table, write_text
from planelearn.io.figures import save
from planelearn.study.analyse.comparisons import medians
from planelearn.study.report.blocks import as_latex, as_page
from planelearn.study.report.curve_table import curve_table
from planelearn.study.report.curves import cost_figure, error_figure


def write_bench(
    runs: pd.DataFrame, exponents: pd.DataFrame, output: Path, plot: Path | None
) -> None:
    typical, table = medians(runs), curve_table(exponents)
    figures = {
        "time": partial(cost_figure, typical, "seconds", exponents),
        "accuracy": partial(error_figure, typical),
        "error_against_time": partial(error_figure, typical, "seconds"),
    }
    with replacing_together(output) as staging:
        write_table(staging / "runs.csv", runs)
        write_table(staging / "exponents.csv", exponents)
        write_text(staging / "exponents.md", as_page(table))
        write_text(staging / "exponents.tex", as_latex(table))
        for name, draw in figures.items():
            copies = [plot] if plot and name == "time" else []
            save(draw, staging / f"{name}.svg", staging / f"{name}.pdf", *copies)
