"""The article says what its tables say, and figures and LaTeX tables can be read."""

import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from command import ROOT

from planelearn.io.figures import Chart, Line, curve_figure
from planelearn.study.report.article import DISAGREES, TABLES, front_page
from planelearn.study.report.blocks import Table, as_latex
from planelearn.study.report.results import Results, read_provenance

PROSE = (ROOT / "workflow/report/article.md.jinja").read_text()


def article(folder, tables=TABLES):
    return front_page(PROSE, Results(folder, tables), list(read_provenance(folder)["tables"]))


def edited(folder, table, edit):
    shutil.copytree(ROOT / "results", folder, dirs_exist_ok=True)
    edit(pd.read_csv(folder / f"{table}.csv")).to_csv(folder / f"{table}.csv", index=False)
    return folder


def test_the_committed_article_is_that_of_the_committed_tables_and_agrees_with_them():
    text = article(ROOT / "results")
    assert text == (ROOT / "results/README.md").read_text()
    assert "disagrees" not in text and "did not measure" not in text
    assert 0 < text.count("![") <= 6


@pytest.mark.parametrize(
    ("table", "change", "paragraph"),
    [
        ("speedups", {"speedup": 0.5}, "**For triangles"),
        ("speedups", {"quicker": "paper"}, "**For 4-gons"),
        ("speedups", {"quicker": "paper"}, "**For convex sets"),
        ("table1", {"verdict": "steeper"}, "**Those of Algorithm 1"),
        ("claims", {"verdict": "confirmed"}, "Put equal positive mass"),
        ("claims", {"verdict": "refuted"}, "We made each testable"),
        ("accuracy", {"verdict": "fails"}, "On ordinary distributions"),
    ],
)
def test_a_verdict_that_a_new_run_does_not_bear_out_is_marked(tmp_path, table, change, paragraph):
    parts = article(edited(tmp_path, table, lambda rows: rows.assign(**change))).split("\n\n")
    assert "This run disagrees with" in parts[1]
    assert DISAGREES in next(part for part in parts if part.startswith(paragraph))


def test_what_was_not_measured_is_not_reported(tmp_path):
    text = article(edited(tmp_path, "speedups", lambda rows: rows[rows["shape"] != "triangle"]))
    assert "**For triangles" not in text and "did not measure" in text and "**For 4-gons" in text
    assert "the paper" not in article(tmp_path, ["table1"])


def test_names_on_lines_that_end_together_do_not_overprint():
    x = np.arange(1.0, 9)
    lines = [Line(x, (x / 8) ** p, {"color": "black"}, tag=f"learner {p}") for p in (1, 2, 3)]
    figure = curve_figure([Chart("", "x", "y", lines)] * 3)
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) == 3 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_long_latex_table_is_split_wrapped_and_labelled_once():
    text = as_latex(Table("All.", pd.DataFrame({"a": range(70), "b": "word " * 9}), "tab:all"))
    assert text.count(r"\begin{tabular}{lp{") == 3 and text.count(r"\label{tab:all}") == 1
