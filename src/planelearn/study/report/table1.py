"""The paper's Table 1 with the measured exponents, and the tables that stand behind it."""

import re
from collections.abc import Iterator
from textwrap import fill

import pandas as pd

from planelearn.study.analyse.bounds import MEASURES
from planelearn.study.analyse.exponents import CURVE
from planelearn.study.report.blocks import Block, Chapter, Plot, Summary, Table, number, rendered
from planelearn.study.report.curve_table import (
    by_curve,
    curve_table,
    range_text,
    slope_text,
    within_text,
)
from planelearn.study.report.results import Results
from planelearn.study.report.search_figures import operations_figure, search_figure
from planelearn.study.report.style import GROUPS

PAPERS_CAPTION = (
    "Exponents of 1/ε: each learner's bound, then the measured slopes of its search's operations "
    "and time, with 95% intervals. A tilde marks an estimate from sampled runs."
)
_SEARCH_CAPTION = (
    "Exponents of 1/ε in the phase that each bound is about, with the bound's log factors divided "
    "out, on one thread. Brackets hold 95% intervals, and a tilde marks an estimate from sampled "
    "runs. Decades is the span of the fitted operations. The last column counts whole runs."
)
_PLACE_IN_README = re.compile(r"(?<=<!-- table 1 -->\n).*?(?=<!-- end -->)", re.DOTALL)
_WORDS = {"operations": "operations", "seconds": "time"}
_COLUMNS = {"prior": "Earlier", "paper": "The paper", "ours": "Ours"}
_AGREEMENT = {"operations": 0.05, "seconds": 0.15}


def _search_table(results: Results) -> Table:
    whole = {tuple(time[CURVE]): time for _, time in by_curve(results["exponents"])}
    cells = pd.DataFrame(
        {"Group": GROUPS[steps["group"]], "Shape": steps["shape"], "Method": steps["method"]}
        | {"Bound": f"{steps['bound']:g}"}
        | {"Operations": slope_text(steps), "Time": slope_text(time)}
        | {"Verdict": " / ".join(dict.fromkeys([steps["verdict"], time["verdict"]]))}
        | {"1/ε": range_text(steps), "Decades": steps["decades"]}
        | {"Within ε": within_text(whole[tuple(steps[CURVE])])}
        for steps, time in by_curve(results["table1"])
    )
    return Table(_SEARCH_CAPTION, cells)


def main_tables(results: Results) -> Iterator[Table]:
    """Each curve once: by its search if it has a window, or else by its whole runs."""
    whole = results["exponents"]
    if "table1" in results:
        yield _search_table(results)
        judged = pd.MultiIndex.from_frame(results["table1"][CURVE])
        whole = whole[~pd.MultiIndex.from_frame(whole[CURVE]).isin(judged)]
    sweeps = [results["sweep_exponents"]] if "sweep_exponents" in results else []
    yield from (curve_table(rows) for rows in (whole, *sweeps) if len(rows))


def papers_table(results: Results) -> pd.DataFrame:
    cells: dict[str, dict[str, str]] = {}
    for steps, time in by_curve(results["table1"].query("group in @_COLUMNS")):
        slopes = (slope_text(row, short=True) for row in (steps, time))
        text = f"{steps['method']} {steps['bound']:g}: {'; '.join(slopes)}"
        # Of ours, the first listed for the shape is the one that `learn` prefers.
        cells.setdefault(steps["shape"], {}).setdefault(_COLUMNS[steps["group"]], text)
    rows = []
    for shape, own in results["improvements"].groupby("shape", sort=False):
        steps, time = (own[own["measure"] == name]["verdict"].iloc[0] for name in MEASURES)
        verdict = steps if steps == time else f"{steps} in operations; time {time}"
        rows.append({"Shape": shape, **cells[shape], "The paper's gain": verdict})
    return pd.DataFrame(rows).fillna("")


def _agreement(sampling: pd.DataFrame) -> pd.DataFrame:
    sums = sampling.query("status == 'ok'").groupby(["method", "shape", "epsilon"], sort=False)
    totals = sums.sum(numeric_only=True, min_count=1)
    ratios = {name: totals[f"estimated_{name}"] / totals[name] for name in MEASURES}
    return pd.DataFrame({"share_run": sums["share_run"].mean(), **ratios}).reset_index()


def findings(results: Results) -> str:
    table, gains = results["table1"], results["improvements"]
    published, sentences = table[table["group"].isin(["prior", "paper"])], []
    for measure, word in _WORDS.items():
        rows = published[(published["measure"] == measure) & published["exponent"].notna()]
        own = gains[(gains["measure"] == measure) & (gains["verdict"] != "not measured")]
        odd = [
            f"{row.method} on the {row.shape} class is {row.verdict}"
            for row in rows[rows["verdict"] != "consistent"].itertuples()
        ]
        exceptions = f" ({'; '.join(odd)})" if odd else ""
        sentences.append(
            f"In {word}, {len(rows) - len(odd)} of the {len(rows)} published exponents that were "
            f"measured hold{exceptions}, and "
            f"{(own['verdict'] == 'confirmed').sum()} of {len(own)} improvements are confirmed."
        )
    return " ".join(sentences)


def _phase_shares(phases: pd.DataFrame) -> pd.DataFrame:
    timed = phases.dropna(subset="seconds")
    top = timed[timed["epsilon"] == timed.groupby(CURVE)["epsilon"].transform("min")]
    seconds = (top["seconds"] / top["share_run"]).groupby(
        [top[key] for key in ("method", "shape", "phase")], sort=False
    )
    return seconds.median().map(number).unstack(fill_value="", sort=False).reset_index()


def _search_blocks(results: Results) -> Iterator[Block]:
    phases = results["phases"]
    yield Table(PAPERS_CAPTION, papers_table(results), on_front_page=True)
    yield Summary(findings(results))
    yield _search_table(results)
    yield Table(
        "Each improvement as a difference of slopes, with its 95% interval. A slope with a tilde "
        "in the table above is an estimate from sampled runs.",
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
    ("table1", "phases", "improvements", "exponents", "sampling", "off_by_one"),
    (
        _search_blocks,
        Plot(
            "search_time",
            f"The time of each search, over its log factors: {_BANDS}",
            lambda results: search_figure(results["phases"], results["table1"], "seconds"),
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


def with_table1(readme: str, results: Results) -> str:
    """If the text has a place for Table 1, it is filled."""
    if "table1" not in results:
        return readme
    table = rendered(papers_table(results), "github")
    text = f"{fill(PAPERS_CAPTION, 120)}\n\n{table}\n{fill(findings(results), 120)}\n"
    return _PLACE_IN_README.sub(lambda _: text, readme)
