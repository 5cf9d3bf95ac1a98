"""The verdict on each claim: a table and a figure for each family."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from planelearn.io.figures import GREY, Chart, Line, curve_figure, series_styles
from planelearn.study.claims.families import FAMILIES
from planelearn.study.report.blocks import Block, Chapter, Plot, Table, number
from planelearn.study.report.results import Results

# These checks refute a word or a step that is easily put right, and no result.
_SLIPS = "smallest_discrepancy", "chernoff_step", "union_bound", "as_written"
_LONGEST_TAG = 26


def _chart(title: str, rows: pd.DataFrame) -> Chart:
    lines, styles = [], series_styles()
    is_alone = rows.loc[~rows["is_guide"], "name"].nunique() == 1
    for (name, is_guide), own in rows.groupby(["name", "is_guide"], sort=False):
        style = {"color": GREY, "linestyle": "--"} if is_guide else next(styles)
        tag = "" if is_alone and len(name) > _LONGEST_TAG else name  # the axes then say enough
        lines.append(Line(own["x"], own["y"], style, (own["ci_low"], own["ci_high"]), tag))
    first = rows.iloc[0]
    log_x, log_y = (scale == "log" for scale in first["scales"].split())
    return Chart(title, first["x_label"], first["y_label"], lines, log_x, log_y)


def _family_figure(family: str, results: Results) -> Figure:
    curves = results["claim_curves"]
    groups = curves[curves["family"] == family].groupby("title", sort=False)
    return curve_figure([_chart(*group) for group in groups])


def _measured(row: Any) -> str:
    if row.ci_low < row.ci_high:
        return f"{number(row.measured)} [{number(row.ci_low)}, {number(row.ci_high)}]"
    return number(row.measured)


def _cells(claims: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Source": row.source,
            "Claim": row.claim,
            "Expected": row.expected,
            "Measured": _measured(row),
            "Trials": row.trials,
            "Verdict": f"trivial: {row.passed_by}" if row.verdict == "trivial" else row.verdict,
        }
        for row in claims.itertuples()
    )


def _origin(row: Any) -> str:
    if getattr(row, "check", None) in _SLIPS and row.verdict == "refuted":
        return "slips of the pen"
    if str(row.source).startswith("Tutorial"):
        return "the tutorial"
    if row.source == "Theorem 19":
        return "our manual"
    return "other papers" if row.source in ("BMR19", "KP96") else "the paper"


def origins_of(claims: pd.DataFrame) -> pd.Series:
    return pd.Series(map(_origin, claims.itertuples()), claims.index, name="Claims of")


def tally_table(results: Results) -> Table:
    claims = results["claims"]
    origins = origins_of(claims)
    return Table(
        "Checks by their verdict. A claim is confirmed if its whole 95% interval is in the "
        "expected range, and refuted if none of it is; an exponent is judged as in Table 1. A "
        "check is `trivial`, and does not count, if a rival that learns nothing passes it too. The "
        "[errata](../docs/errata.md) explain the refuted ones.",
        pd.crosstab(origins, claims["verdict"]).reindex(origins.unique()).reset_index(),
    )


def _family_parts(key: str, family: str) -> tuple[Callable[[Results], list[Block]], Plot]:
    title = family[0].upper() + family[1:]

    def table(results: Results) -> list[Block]:
        claims = results["claims"]
        return [Table(f"{title}.", _cells(claims[claims["family"] == family]))]

    caption = f"{title}: measurements with 95% intervals. Dashed lines show what is claimed."
    return table, Plot(f"claims_{key}", caption, partial(_family_figure, family))


_FAMILY_PARTS = [part for key, one in FAMILIES.items() for part in _family_parts(key, one.title)]
CHAPTER = Chapter("Claims", ("claims", "claim_curves"), tuple(_FAMILY_PARTS))
