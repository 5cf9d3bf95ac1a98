"""Fill the places that the project's README keeps for tables."""

import re
from textwrap import fill

from planelearn.study.report.blocks import Table, rendered
from planelearn.study.report.reach import headline_table
from planelearn.study.report.results import Results
from planelearn.study.report.table1 import bounds_table


def _text(table: Table) -> str:
    return f"{fill(table.caption, 120)}\n\n{rendered(table.cells, 'github')}"


def _filled(readme: str, place: str, text: str) -> str:
    pattern = rf"(?<=<!-- {place} -->\n).*?(?=<!-- end -->)"
    return re.sub(pattern, lambda _: text, readme, count=1, flags=re.DOTALL)


def with_tables(readme: str, results: Results) -> str:
    if "reach" in results:
        readme = _filled(readme, "reach", _text(headline_table(results)))
    if "table1" in results:
        readme = _filled(readme, "table 1", _text(bounds_table(results)))
    return readme
