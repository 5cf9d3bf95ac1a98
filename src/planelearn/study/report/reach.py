"""The headline: the time that each learner needs to reach an error."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from planelearn.study.analyse.reach import LEARNER
from planelearn.study.harness.intervals import mean
from planelearn.study.report.blocks import Block, Chapter, Plot, Summary, Table, number
from planelearn.study.report.reach_figures import everyone, improper, proper, reach_figure
from planelearn.study.report.results import Results
from planelearn.study.report.style import GROUPS

HEADLINE_CAPTION = (
    "Each of the paper's learners against the earlier one, at the smallest excess error that both "
    "reach. The speed-up is the earlier learner's time over the paper's, with a nominal 95% "
    "interval. A tilde marks an estimate. The earlier learners are our reconstructions."
)
_PAIR = ["shape", "prior", "paper"]
_QUICKER = {"paper": "the paper's", "prior": "the earlier", "unresolved": "not resolved"}


def marked(value: float, row: Any, digits: int = 2) -> str:
    return f"{'~' if row['estimated'] else ''}{number(value, digits)}"


def speedup_text(row: Any) -> str:
    return (
        f"{marked(row['speedup'], row)} [{number(row['ci_low'], 2)}, {number(row['ci_high'], 2)}]"
    )


def _crossing(row: Any) -> str:
    if pd.isna(row["smallest_error"]):
        return row["basis"]
    if pd.notna(row["crossing"]):
        low, high = (number(row[end], 2) or "open" for end in ("ci_low", "ci_high"))
        return f"{marked(row['crossing'], row)} [{low}, {high}], {row['basis']}"
    names = "largest_error", "smallest_error", "measured_down_to"
    largest, smallest, measured = (number(row[name], 2) for name in names)
    text = f"none from {largest} to {smallest} (extrapolated below {measured})"
    if row["basis"] == "none likely":
        return f"{text}, but one is not ruled out"
    return f"{text}; {_QUICKER[row['quicker_at_the_end']]} stays quicker"


def _lowest(rows: pd.DataFrame) -> str:
    reached = rows[rows["status"] == "reached"]
    if reached.empty:
        return f"{rows['method'].iloc[0]}: none"
    row = reached.loc[reached["error"].idxmin()]
    return f"{row['method']}: {row['error']:g} in {marked(row['seconds'], row)} s"


def headline_table(results: Results) -> Table:
    speedups, rows = results["speedups"], []
    for _, pair in results["crossings"].iterrows():
        own = speedups[(speedups[_PAIR] == pair[_PAIR]).all(axis=1)]
        row = {"Shape": pair["shape"]}
        row |= {"Earlier": pair["prior"], "The paper": pair["paper"], "Error": "none shared"}
        if len(own):
            last = own.loc[own["error"].idxmin()]
            row |= {"Error": f"{last['error']:g}", "Speed-up": speedup_text(last)}
            row["Quicker there"] = _QUICKER[last["quicker"]]
        rows.append(row | {"Crossing of their fitted lines": _crossing(pair)})
    columns = ["Shape", "Earlier", "The paper", "Error", "Speed-up", "Quicker there"]
    cells = pd.DataFrame(rows, columns=[*columns, "Crossing of their fitted lines"]).fillna("")
    return Table(HEADLINE_CAPTION, cells)


def lowest_table(reach: pd.DataFrame) -> Table:
    lowest = {
        key: _lowest(own) for key, own in reach.groupby(["shape", "group", "method"], sort=False)
    }
    texts = pd.Series(lowest).groupby(level=[0, 1], sort=False).agg("; ".join)
    cells = texts.unstack(fill_value="", sort=False).rename(columns=GROUPS)
    return Table(
        "The smallest error that each learner reached, and its time there. These ends do not rank "
        "the learners. Tuning stopped at a time limit, which was lower for ours and the outside "
        "ones, and which applied to a quicker stand-in where a learner has one.",
        cells.rename_axis("shape").reset_index().rename(columns=str.capitalize),
    )


def exponent_text(row: Any) -> str:
    if pd.isna(row["exponent"]):
        return "too few settings"
    interval = f"[{row['ci_low']:.1f}, {row['ci_high']:.1f}]"
    return f"{'~' if row['estimated'] else ''}{row['exponent']:.1f} {interval}"


def _span(row: Any) -> str:
    ends = number(row["error_max"], 2), number(row["error_min"], 2)
    return " to ".join(filter(None, ends))


def exponents_table(exponents: pd.DataFrame) -> Table:
    rows = []
    for (method, shape), own in exponents.groupby(LEARNER, sort=False):
        time, examples = (own[own["measure"] == name].iloc[0] for name in ("seconds", "examples"))
        rows.append(
            {"Shape": shape, "Method": method}
            | {
                "Time": exponent_text(time),
                "Time's bound": time["theory"],
                "Time's errors": _span(time),
            }
            | {"Examples": exponent_text(examples), "Examples' bound": examples["theory"]}
            | {"Examples' errors": _span(examples)}
        )
    return Table(
        "Exponents of time and of examples against 1 / achieved error, with 95% intervals. No log "
        "factor is removed. Each is fitted over the errors shown, those of its last decade of "
        "targets.",
        pd.DataFrame(rows),
    )


def settings_table(rows: pd.DataFrame, shape: str) -> Table:
    """Each tuned setting. Of the errors that a learner cannot reach, only the first is shown."""
    is_repeat = (rows["status"] == "not reached") & rows.duplicated(["method", "status", "reason"])
    cells = pd.DataFrame(
        {"Method": row.get("name", row["method"]), "Error": row["error"]}
        | {
            "Examples": number(row["tried_examples"], 9),
            "Net": number(row["tried_net"] or math.nan, 9),
        }
        | {"Seconds": marked(row["tried_seconds"], row) if row["tried_seconds"] > 0 else ""}
        | {"Achieved": row["achieved"], "Hardest": row["hardest"] if row["achieved"] > 0 else ""}
        | {"Families": row["families"], "Status": row["status"]}
        | {"Why": row["reason"] if row["status"] != "reached" else ""}
        for _, row in rows[~is_repeat].iterrows()
    )
    return Table(f"The tuned settings for the {shape} class, on fresh seeds.", cells)


def _stand_ins(results: Results) -> Iterator[Block]:
    if "stand_ins" not in results:
        return
    rows = []
    for (method, shape), own in results["stand_ins"].groupby(LEARNER, sort=False):
        gap, first = mean(own["stand_in_excess"] - own["excess"]), own.iloc[0]
        rows.append(
            {"Method": method, "Shape": shape, "Stand-in": first["stand_in"]}
            | {"Examples": first["examples"], "Net": first["net"] or ""}
            | {"Same optimum": f"{(own['errors'] == own['stand_in_errors']).sum()} of {len(own)}"}
            | {"Own excess": own["excess"].mean()}
            | {"Stand-in less own": f"{gap.value:.4f} [{gap.low:.4f}, {gap.high:.4f}]"}
        )
    yield Table(
        "Past whole runs, a quicker stand-in gives the errors. Here both run on the same examples, "
        "at the largest sizes that whole runs allow. The last columns are the mean excess error, "
        "and the difference with its 95% interval.",
        pd.DataFrame(rows),
    )


def _findings(results: Results) -> Iterator[Block]:
    reach = results["reach"]
    yield headline_table(results)
    yield lowest_table(reach)
    tried = reach["achieved"].notna().sum()
    yield Summary(
        f"On fresh seeds, {(reach['status'] == 'missed').sum()} of the {tried} tuned settings "
        "missed their error. They have no speed-up, and enter the slopes at the error that they "
        "achieved."
    )


def _details(results: Results) -> Iterator[Block]:
    speedups = results["speedups"]
    yield Table(
        "The speed-up at every error that both learners reach. A setting does somewhat better than "
        "its target, and `corrected` takes that margin out of both times, by each learner's slope.",
        pd.DataFrame(
            {"Shape": row["shape"], "Error": row["error"], "Speed-up": speedup_text(row)}
            | {"Corrected": number(row["corrected"], 2), "Quicker": _QUICKER[row["quicker"]]}
            for _, row in speedups.iterrows()
        ),
    )
    yield exponents_table(results["reach_exponents"])
    yield from _stand_ins(results)
    yield from (
        settings_table(own, shape) for shape, own in results["reach"].groupby("shape", sort=False)
    )


CHAPTER = Chapter(
    "Time to reach an error",
    ("reach", "speedups", "crossings", "reach_exponents", "stand_ins"),
    (
        _findings,
        Plot(
            "headline",
            "The time of each tuned setting against the error that it achieved, which is the worst "
            "over the families. A line joins a learner's settings that none of its others beats. "
            "Lower left is better.",
            lambda results: reach_figure(proper(results["reach"])),
        ),
        Plot(
            "improper",
            "The same for the learners that return no shape of the class, beside a proper one.",
            lambda results: reach_figure(improper(results["reach"])),
        ),
        Plot(
            "reach_examples",
            "The examples of each tuned setting against the error that it achieved.",
            lambda results: reach_figure(everyone(results["reach"]), y="tried_examples"),
        ),
        Plot(
            "examples_against_time",
            "The examples of each tuned setting against its time. A slope of 1 would mean that "
            "learning costs no more than reading the examples.",
            lambda results: reach_figure(everyone(results["reach"]), "tried_examples"),
        ),
        _details,
    ),
)
