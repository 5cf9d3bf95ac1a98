"""The paper's Table 1 with the measured exponents, and the tables that stand behind it."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from planelearn.study.analyse.bounds import MEASURES, judged_costs
from planelearn.study.analyse.exponents import CURVE
from planelearn.study.report.blocks import Block, Chapter, Plot, Table, number
from planelearn.study.report.curve_table import (
    by_curve,
    curve_table,
    range_text,
    slope_text,
)
from planelearn.study.report.results import Results
from planelearn.study.report.search_figures import operations_figure, search_figure

_MOSTLY_COUNTED = 0.05
_WORDS = {"operations": "operations", "seconds": "time"}
_AGREEMENT = {"operations": 0.05, "seconds": 0.15}


_SEARCH_CAPTION = (
    "Exponents of 1/ε in the work that each bound is about, on one thread and with sizes from the "
    "learner's own formula. So they show whether the code grows as its analysis says, and not what "
    "an error costs. Raw slopes are as measured. The verdict is on the slope without the bound's "
    "log factors, within the tolerance shown. Brackets hold 95% intervals, and a tilde marks an "
    "estimate from sampled runs. Modelled is the share of the operations that a formula gave."
)


def _raw(row: Any) -> str:
    names = "exponent", "ci_low", "ci_high"
    raw = {name: row.get(f"raw_{name}") for name in names}
    return slope_text({**row, **raw}) if "raw_exponent" in row else "not recorded"


def _search_table(results: Results) -> Table:
    cells = pd.DataFrame(
        {"Shape": row["shape"], "Method": row["method"], "Bound": f"{row['bound']:g}"}
        | {"Measure": _WORDS[row["measure"]], "Raw": _raw(row), "Without logs": slope_text(row)}
        | {"Verdict": row["verdict"], "Tolerance": row.get("tolerance")}
        | {"Modelled": f"{row['modelled']:.0%}" if row.get("modelled", 0) > 0 else ""}
        | {"1/ε": range_text(row)}
        for pair in by_curve(results["table1"])
        for row in pair
    )
    return Table(_SEARCH_CAPTION, cells)


def bounds_table(results: Results) -> Table:
    """The paper's Table 1, in short."""
    rows = []
    for steps, time in by_curve(results["table1"].query("group in ('prior', 'paper')")):
        row = {"Shape": steps["shape"], "Method": steps["method"], "Bound": f"{steps['bound']:g}"}
        mark = " (modelled)" if steps.get("modelled", 0) > _MOSTLY_COUNTED else ""
        row |= {"Operations, raw": _raw(steps) + mark, "Time, raw": _raw(time)}
        judged = f"{time['verdict']}, ± {number(time.get('tolerance'), 2)}".removesuffix(", ± ")
        rows.append(row | {"Time without logs": slope_text(time), "Verdict, tolerance": judged})
    caption = (
        "Exponents of 1/ε in the search of each published learner, with sizes from its own "
        "formula. They show whether the code grows as its analysis says. A tilde marks an "
        "estimate from sampled runs, and brackets hold 95% intervals."
    )
    return Table(caption, pd.DataFrame(rows), "tab:exponents")


def main_tables(results: Results) -> Iterator[Table]:
    """Each curve once: by its search if it has a window, or else by its whole runs."""
    whole = results["exponents"] if "exponents" in results else pd.DataFrame()
    if "table1" in results:
        yield _search_table(results)
        judged = pd.MultiIndex.from_frame(results["table1"][CURVE])
        whole = whole[~pd.MultiIndex.from_frame(whole[CURVE]).isin(judged)]
    sweeps = [results["sweep_exponents"]] if "sweep_exponents" in results else []
    yield from (curve_table(rows) for rows in (whole, *sweeps) if len(rows))


def _agreement(sampling: pd.DataFrame) -> pd.DataFrame:
    sums = sampling.query("status == 'ok'").groupby(["method", "shape", "epsilon"], sort=False)
    totals = sums.sum(numeric_only=True, min_count=1)
    ratios = {name: totals[f"estimated_{name}"] / totals[name] for name in MEASURES}
    return pd.DataFrame({"share_run": sums["share_run"].mean(), **ratios}).reset_index()


def _phase_shares(phases: pd.DataFrame) -> pd.DataFrame:
    timed = phases.dropna(subset="seconds")
    top = timed[timed["epsilon"] == timed.groupby(CURVE)["epsilon"].transform("min")]
    seconds = (top["seconds"] / top["share_run"]).groupby(
        [top[key] for key in ("method", "shape", "phase")], sort=False
    )
    return seconds.median().map(number).unstack(fill_value="", sort=False).reset_index()


def _search_blocks(results: Results) -> Iterator[Block]:
    phases = results["phases"]
    yield _search_table(results)
    yield Table(
        "The claimed and the measured difference of the slopes without logs, with its 95% "
        "interval. A slope with a tilde in the table above is an estimate from sampled runs.",
        results["improvements"],
    )
    caption = (
        "Median seconds of each phase at the end of its window. A sampled search is an estimate."
    )
    yield Table(caption, _phase_shares(phases))
    if "sampling" in results:
        limits = " and ".join(f"{_AGREEMENT[name]:.0%} for {_WORDS[name]}" for name in MEASURES)
        yield Table(
            "The search's cost as estimated from sampled runs, over that of whole runs on the same "
            f"examples. They agree if within {limits}.",
            _agreement(results["sampling"]),
        )
    if "off_by_one" in results:
        columns = ["method", "bound", "planted", "measure", "exponent", "ci_low", "ci_high"]
        yield Table(
            "The same procedure on a learner that is made to grow one power faster or slower than "
            "it claims.",
            results["off_by_one"][[*columns, "verdict"]],
        )


_BANDS = "medians, and a band over the middle half of the seeds. Each panel has its own scale."
SEARCHES = Chapter(
    "Exponents",
    ("table1", "phases", "improvements", "sampling", "off_by_one"),
    (
        _search_blocks,
        Plot(
            "search_time",
            f"The time of each search, over its log factors: {_BANDS}",
            lambda results: search_figure(
                judged_costs(results["phases"]), results["table1"], "seconds"
            ),
        ),
    ),
)
WHOLE_RUNS = Chapter(
    "Exponents",
    ("exponents", "runs", "table1", "phases"),
    (
        Plot(
            "operations",
            "The operations of each search, over its log factors, or those of whole runs if no "
            f"curve has a `search` window: {_BANDS}",
            operations_figure,
        ),
        lambda results: [curve_table(results["exponents"])],
    ),
)
