"""What Algorithm 1 costs as the paper writes it."""

from collections.abc import Iterator

from planelearn.study.report.blocks import Block, Chapter, Summary, Table, number
from planelearn.study.report.results import Results


def _blocks(results: Results) -> Iterator[Block]:
    rows = results["as_written"]
    typical = rows.groupby("net")[["queries", "seconds", "tabulated_seconds"]].median()
    typical["ratio"] = typical["seconds"] / typical["tabulated_seconds"]
    same = (rows["weight"] == rows["tabulated_weight"]).sum()
    yield Summary(
        "Every other time of Algorithm 1 is that of our version, which adds up a table of corners. "
        "With a query for each triangle, as the paper writes it, it takes "
        f"{number(typical['ratio'].iloc[-1], 2)} times as long at a net of {typical.index[-1]}. "
        f"The two found equally good triangles in {same} of {len(rows)} runs."
    )
    caption = (
        f"Algorithm 1 on {rows['examples'].iloc[0]:,} examples of a triangle with 10% flips: "
        "median seconds with a query for each triangle, and with our table of corners."
    )
    yield Table(caption, typical.reset_index())


CHAPTER = Chapter("Exponents", ("as_written",), (_blocks,))
