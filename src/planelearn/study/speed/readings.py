"""Single named measurements, taken side by side in a worker."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from planelearn.study.harness.settings.sections import Limits
from planelearn.study.report.blocks import Table, number
from planelearn.timing.isolation import run_isolated
from planelearn.timing.runner import timed

Reading = tuple[str, float, str]  # quantity, value, setting
Check = Callable[[Any], Iterator[Reading]]

_PATIENCE = 12  # a check makes several fits, so it gets this many repetitions' time


def in_turns(repeats: int, *works: Callable[[], Any]) -> tuple[list[Any], list[float]]:
    """Each work's result and median seconds."""
    rounds = [[timed(work) for work in works] for _ in range(repeats)]
    seconds = [statistics.median(run[1] for run in runs) for runs in zip(*rounds, strict=True)]
    return [result for result, *_ in rounds[0]], seconds


def take_readings(checks: Sequence[Check], settings: object, limits: Limits) -> pd.DataFrame:
    rows = []
    for check in tqdm(checks, "side by side"):
        work: Callable[[], list[Reading]] = partial(list, check(settings))
        outcome = run_isolated(work, _PATIENCE * limits.seconds, limits.megabytes)
        readings = outcome.value or [(check.__name__.strip("_"), np.nan, outcome.reason)]
        rows += [(name, float(f"{x:.4g}"), text, outcome.status) for name, x, text in readings]
    return pd.DataFrame(rows, columns=["quantity", "value", "setting", "status"])


def readings_table(caption: str, rows: pd.DataFrame) -> Table:
    cells = rows.assign(value=[number(value, 4) for value in rows["value"].astype(float)])
    return Table(caption, cells.drop(columns="status").rename(columns=str.capitalize))
