"""The front page of the results: an article whose numbers and verdicts come from the tables.

Its prose is workflow/report/article.md.jinja. Each verdict there is followed by `check(...)`, the
condition under which it is true.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from jinja2 import Environment, StrictUndefined

from planelearn.study.report import reach, table1
from planelearn.study.report.blocks import as_markdown, as_page, number
from planelearn.study.report.claims import origins_of, tally_table
from planelearn.study.report.pages import pages_for
from planelearn.study.report.provenance import run_summaries
from planelearn.study.report.results import Results

# The article is about the whole study. A run without one of these gets only the list of pages.
TABLES = (
    *("reach", "speedups", "crossings", "reach_exponents", "table1"),
    *("improvements", "as_written", "accuracy", "claims"),
)
DISAGREES = "**(This run disagrees with the sentence before.)**"
_NOT_MEASURED = "*This run did not measure what a paragraph here reports.*"


class _NotMeasured(Exception):
    pass


def _rows(results: Results, table: str, having: str = "", **values: object) -> pd.DataFrame:
    """The rows with these values. `having` is a part of the text in the column `claim`."""
    rows = results[table] if table in results else pd.DataFrame()
    if len(rows) and table == "claims":
        rows = rows.assign(origin=origins_of(rows))[rows["claim"].str.contains(having, regex=False)]
    for column, value in values.items():
        rows = rows[rows[column] == value] if column in rows else rows[:0]
    if rows.empty:
        raise _NotMeasured
    return rows


def _environment(results: Results) -> Environment:
    rows = partial(_rows, results)

    def lowest(table: str, **values: Any) -> Any:
        return rows(table, **values).sort_values("error").iloc[0]

    environment = Environment(undefined=StrictUndefined)
    environment.globals |= {
        "rows": rows,
        "row": lambda *table, **values: rows(*table, **values).iloc[0],
        "lowest": lowest,
        "check": lambda is_true: "" if is_true else f" {DISAGREES}",
        "headline_table": lambda: as_page(reach.headline_table(results)),
        "bounds_table": lambda: as_page(table1.bounds_table(results)),
        "claims_table": lambda: as_page(tally_table(results)),
    }
    environment.filters |= {
        "number": partial(number, digits=2),
        "speedup": lambda row: as_markdown(reach.speedup_text(row)),
        "slope": lambda row: as_markdown(reach.exponent_text(row)),
        "seconds": lambda row: as_markdown(f"{reach.marked(row['seconds'], row)} s"),
    }
    return environment


def _paragraphs(template: str, results: Results) -> Iterator[str]:
    environment = _environment(results)
    for paragraph in template.split("\n\n"):
        try:
            yield environment.from_string(paragraph).render().strip()
        except _NotMeasured:
            yield _NOT_MEASURED


def front_page(template: str, results: Results, tables: list[str]) -> str:
    """`tables` are all those of the run, which decide the pages that there are."""
    parts = ["# Results"]
    if set(TABLES) <= set(results.tables):
        parts = list(_paragraphs(template, results))
    if marks := sum(part.count(DISAGREES) for part in parts):
        warning = f"**This run disagrees with {marks} of the verdicts below. Each is marked.**"
        parts.insert(1, warning)
    links = (f"- [{chapters[0].page}]({name}.md)" for name, chapters in pages_for(tables).items())
    parts += ["## All the results", "Each page has its tables and figures in full."]
    parts += ["\n".join(links), *(as_markdown(one.text) for one in run_summaries(results))]
    return "\n\n".join(parts) + "\n"
