"""What a check reports, and the one rule that turns its numbers into a verdict.

A check is a function of a number of trials and a generator. Its keyword arguments are what it
trusts, such as the claimed constant or the learner, so that a test can hand it a wrong one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from planelearn.study.harness.intervals import Estimate, counted, quantile
from planelearn.timing.power_law import PowerLaw, fit_power_law, verdict

Rng = np.random.Generator

TOLERANCE = 0.15  # of a claimed exponent


class Range(NamedTuple):
    low: float
    high: float
    power: float | None = None  # if the range is the tolerance of a claimed exponent

    def __str__(self) -> str:
        if self.low == self.high:
            return f"{self.low:.3g}"
        if self.low == -np.inf:
            return f"at most {self.high:.3g}"
        ends = f"{self.low:.3g} to {self.high:.3g}"
        return f"at least {self.low:.3g}" if self.high == np.inf else ends


def at_most(value: float) -> Range:
    return Range(-np.inf, value)


def at_least(value: float) -> Range:
    return Range(value, np.inf)


def exactly(value: float) -> Range:
    return Range(value, value)


def exponent_near(value: float) -> Range:
    return Range(value - TOLERANCE * abs(value), value + TOLERANCE * abs(value), value)


def exponent_up_to(value: float) -> Range:
    return at_most(exponent_near(value).high)


class Finding(NamedTuple):
    source: str
    claim: str
    expected: Range
    measured: Estimate
    passed_by: str = ""  # a trivial rival that confirms it too

    @property
    def verdict(self) -> str:
        return "trivial" if self.passed_by and self._judged == "confirmed" else self._judged

    @property
    def _judged(self) -> str:
        (low, high, power), found = self.expected, self.measured
        if power is not None:
            judged = verdict(PowerLaw(found.value, found.low, found.high, 0), power, high - power)
            return {"consistent": "confirmed", "inconclusive": judged}.get(judged, "refuted")
        if low <= found.low and found.high <= high:
            return "confirmed"
        return "refuted" if found.high < low or found.low > high else "inconclusive"


def violations(source: str, claim: str, wrong: Sequence[bool]) -> Finding:
    """The finding for a claim that admits no exception."""
    return Finding(source, f"{claim}: exceptions", exactly(0), counted(sum(wrong), len(wrong)))


def exponent(sizes: ArrayLike, repetitions: Sequence[Sequence[float]]) -> Estimate:
    law = fit_power_law(sizes, repetitions)
    return Estimate(law.exponent, law.low, law.high, sum(map(len, repetitions)))


class Panel(NamedTuple):
    title: str
    x_label: str
    y_label: str
    scales: str = "log log"


class Series(NamedTuple):
    """A line of the family's figure. A guide shows what was claimed, not what was measured."""

    panel: Panel
    name: str
    x: Sequence[float]
    y: Sequence[Estimate]
    is_guide: bool = False


def medians(panel: Panel, name: str, x: Sequence[float], runs: Sequence[ArrayLike]) -> Series:
    return Series(panel, name, x, [quantile(values, 0.5) for values in runs])


def guide(panel: Panel, name: str, x: Sequence[float], y: ArrayLike) -> Series:
    return Series(panel, name, x, [counted(v, 0) for v in np.broadcast_to(y, len(x))], True)


def slope_guide(line: Series, power: float) -> Series:
    """A guide line with the claimed slope, through the line's last point."""
    heights = line.y[-1].value * (np.array(line.x) / line.x[-1]) ** power
    return guide(line.panel, f"slope {power:.3g}", line.x, heights)


Report = Iterator[Finding | Series]


def growth_rate(
    source: str, line: tuple[Panel, str], power: float, x: Sequence[float], runs: list[list[float]]
) -> Report:
    """The finding and the figure for a claimed upper bound on an exponent."""
    panel, name = line
    claim = f"{name}: exponent in {panel.x_label}"
    yield Finding(source, claim, exponent_up_to(power), exponent(x, runs))
    yield (series := medians(panel, name, x, runs))
    yield slope_guide(series, power)
