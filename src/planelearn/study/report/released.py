"""Tables that only the folders of earlier releases have. They are shown as they were written."""

from collections.abc import Iterator
from functools import partial

from planelearn.study.analyse.medians import medians
from planelearn.study.report.blocks import Block, Chapter, Plot, Table
from planelearn.study.report.curves import error_figure
from planelearn.study.report.results import Results


def _as_written(name: str, results: Results) -> Iterator[Block]:
    yield Table(f"The rows of {name}.csv.", results[name])


def _chapter(page: str, name: str, *plots: Plot) -> Chapter:
    return Chapter(page, (name, "runs"), (*plots, partial(_as_written, name)))


_HEADLINE = Plot(
    "headline",
    "Excess error against the time of whole runs. Lower left is better.",
    lambda results: error_figure(medians(results["runs"]), "seconds"),
)
TIME_TO_ERROR = _chapter("Learners against each other", "time_to_error", _HEADLINE)
OVERTAKING = _chapter("Learners against each other", "overtaking")
SPEED, AUTOMATIC, GATES = (_chapter("Speed", name) for name in ("speed", "automatic", "gates"))
