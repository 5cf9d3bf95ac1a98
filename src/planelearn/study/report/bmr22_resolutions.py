"""What splitting its chains buys bmr22."""

from collections.abc import Iterator

from planelearn.study.report.blocks import Block, Chapter, Table
from planelearn.study.report.results import Results


def _blocks(results: Results) -> Iterator[Block]:
    groups = results["splitting"].groupby(["resolution", "height"])
    yield Table(
        "How many of bmr22's chains are split, by 1/gamma and height threshold: means over "
        "three clean targets.",
        groups[["splits", "operations", "excess_error"]].mean().reset_index(),
    )


CHAPTER = Chapter("Exponents", ("splitting",), (_blocks,))
