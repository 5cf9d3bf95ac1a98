"""Find the cheapest sample and net with which a learner reaches each error. One rule serves all.

A setting passes if, on every family, at most one run in nine misses the error. That is stricter
than the two in three that is asked on fresh seeds, because the cheapest setting that passes has
often been lucky. Both sizes move on a ladder with four rungs to a doubling.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated

import pandas as pd
from pydantic import Field
from tqdm import tqdm

from planelearn.study.config.sections import Limits, PositiveFloat, Section, ShapeName
from planelearn.study.harness.entrant import Entrant, Setting
from planelearn.study.measure import Tables
from planelearn.timing.isolation import run_isolated

Rungs = tuple[int, int]  # of the sample and the net
COLUMNS = ["method", "shape", "error", "examples", "net", "reason"]

_SEEDS = range(1_000_000, 1_000_009)  # far from those that check the setting
_MISSES_ALLOWED = 1
_FEWEST_EXAMPLES, _SMALLEST_NET, _MOST_EXAMPLES = 8, 3, 2_000_000
_MAY_FAIL_BELOW = 256  # examples; a model may need more than it has neighbours, or both classes
_STARTING_SECONDS = 0.5  # for a worker, on top of its runs
# Steps on the ladders. A sample must grow about as the square of a net.
_GROWTH = 2, 1
_IF_TOO_SLOW = (1, 0), (0, 1), (2, 0), (0, 2), (4, 0), (0, 4)
_SAVINGS = (
    *((-12, 0), (-8, 0), (-4, 0), (-2, 0), (-1, 0), (0, -1), (2, -1)),
    *((-2, 1), (-2, 2), (-4, 1), (-4, 3), (-8, 2), (-12, 2)),
)


class Tuning(Section):
    method: str
    shape: ShapeName
    errors: tuple[Annotated[float, Field(gt=0, lt=1)], ...] = Field(min_length=1)
    seconds: PositiveFloat  # a setting whose runs take longer, on average, is out of reach
    stand_in: str | None = None  # a quicker method with the same optimum, which gives the errors


def _net_on(rung: int) -> int:
    """Small nets grow by one at a time."""
    net = _SMALLEST_NET
    for _ in range(rung):
        net = max(net + 1, round(net * 2**0.25))
    return net


def _setting(rungs: Rungs, has_net: bool) -> Setting:
    return Setting(round(_FEWEST_EXAMPLES * 2 ** (rungs[0] / 4)), _net_on(rungs[1]) * has_net)


def cheapest(
    start: Rungs, passes: Callable[[Rungs], bool | None], cost: Callable[[Rungs], float]
) -> Rungs | None:
    """Grow both sizes until they pass, and then step to cheaper ones for as long as they do.

    `passes` gives None for sizes that are too slow to try.
    """

    def steps(rungs: Rungs, moves: Iterable[Rungs]) -> list[Rungs]:
        moved = ((rungs[0] + sample, rungs[1] + net) for sample, net in moves)
        return sorted((one for one in moved if min(one) >= 0), key=cost)

    failed = here = start
    while (outcome := passes(here)) is False:
        failed, (here,) = here, steps(here, [_GROWTH])
    found = here if outcome else next(filter(passes, steps(failed, _IF_TOO_SLOW)), None)
    while found is not None:
        cheaper = [one for one in steps(found, _SAVINGS) if cost(one) < cost(found)]
        if (better := next(filter(passes, cheaper), None)) is None:
            break
        found = better
    return found


class _Judge:
    """Tries settings for one error, and remembers what it saw."""

    def __init__(self, runner: Entrant, error: float, seconds: float, megabytes: int) -> None:
        self.runner, self.error = runner, error
        self.limits = _STARTING_SECONDS + seconds * len(_SEEDS), megabytes
        self.families = list(runner.families(error))
        self.seen: dict[Setting, bool | None] = {}
        self.reason = f"at {_MOST_EXAMPLES:,} examples"

    def _misses_too_often(self, family: str, setting: Setting) -> bool:
        misses = 0
        for seed in _SEEDS:
            repetition = self.runner.repetition(family, self.error, setting, seed)
            misses += (
                self.runner.excess(repetition, self.runner.run(repetition).region) > self.error
            )
            if misses > _MISSES_ALLOWED:
                return True
        return False

    def _try(self, setting: Setting) -> bool | None:
        for family in self.families:
            outcome = run_isolated(partial(self._misses_too_often, family, setting), *self.limits)
            if (
                outcome.status == "error"
                and self.runner.outside
                and setting.examples < _MAY_FAIL_BELOW
            ):
                return False
            if outcome.status == "error":
                raise outcome.as_error(f"a run of {self.runner.method} failed")
            if outcome.status != "ok":
                cause = (
                    f"{self.runner.method} is too slow"
                    if outcome.status == "timeout"
                    else outcome.reason
                )
                net = f" and a net of {setting.net}" if setting.net else ""
                self.reason = f"at {setting.examples:,} examples{net}: {cause}"
                return None
            if outcome.value:
                self.families.sort(key=lambda other: other != family)  # the hardest goes first
                return False
        return True

    def passes(self, setting: Setting) -> bool | None:
        for other, outcome in self.seen.items():
            if outcome is False and other.net == setting.net and other >= setting:
                return False
            if outcome is None and other.examples <= setting.examples and other.net <= setting.net:
                return None
        if setting not in self.seen and setting.examples <= _MOST_EXAMPLES:
            self.seen[setting] = self._try(setting)
        return self.seen.get(setting)


def tune(entrant: Entrant, tuning: Tuning, limits: Limits) -> Iterator[tuple[object, ...]]:
    """A row of COLUMNS for each error. After one that is out of reach, no smaller one is tried."""
    runner = replace(entrant, method=tuning.stand_in or entrant.method)
    runner.load(limits)
    setting = partial(_setting, has_net=entrant.has_net)
    rungs: Rungs | None = 0, 0
    reason = ""
    for error in tqdm(sorted(tuning.errors, reverse=True), f"tuning {entrant.method}"):
        row = entrant.method, entrant.shape, error
        if rungs is not None:
            judge = _Judge(runner, error, tuning.seconds, limits.megabytes)
            if not judge.families:
                yield *row, None, None, "the empty set reaches it on every family"
                continue
            rungs = cheapest(
                rungs,
                lambda one, judge=judge: judge.passes(setting(one)),  # type: ignore[misc]
                lambda one: entrant.cost(setting(one)),
            )
            reason = f"tuning stopped {judge.reason}"
        yield (*row, None, None, reason) if rungs is None else (*row, *setting(rungs), "")


def measure(tuning: Tuning, limits: Limits) -> Tables:
    rows = tune(Entrant(tuning.method, tuning.shape), tuning, limits)
    return {"tuned": pd.DataFrame(rows, columns=COLUMNS)}
