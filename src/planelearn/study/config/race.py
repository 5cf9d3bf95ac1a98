"""The settings of the race to reach an error, and those of each of its jobs."""

from pathlib import Path

import pandas as pd
from pydantic import Field, PositiveInt

from planelearn.study.config.sections import PositiveFloat, Section, ShapeName


class StandIn(Section):
    """A quicker method that looks for the same optimum."""

    method: str
    above: float  # a setting whose cost formula is above this gets no whole runs


class Target(Section):
    """A row of the tuned settings. Where tuning found none, `reason` says why."""

    error: float
    examples: int | None = None
    net: int | None = None
    reason: str | None = None


class Race(Section):
    """One learner on one shape."""

    method: str
    shape: ShapeName
    targets: tuple[Target, ...]
    seeds: int = 9
    timed_seeds: int = 2
    stand_in: StandIn | None = None

    def is_whole(self, cost: float) -> bool:
        return self.stand_in is None or cost <= self.stand_in.above


def as_targets(tuned: pd.DataFrame) -> tuple[Target, ...]:
    return tuple(Target(**row.dropna()) for _, row in tuned[list(Target.model_fields)].iterrows())


class Races(Section):
    """The config's section `reach`."""

    seeds: int = Field(ge=3)
    timed_seeds: PositiveInt
    smallest_error: PositiveFloat
    shapes: tuple[ShapeName, ...] = Field(min_length=1)
    methods: tuple[str, ...] | None = None  # by default, all that are tuned
    stand_ins: dict[str, StandIn] = Field(default_factory=dict)

    def races(self, tuned_file: Path) -> dict[tuple[str, str], Race]:
        """Each learner's tuned settings, keyed by method and shape."""
        tuned = pd.read_csv(tuned_file)
        tuned = tuned[(tuned["error"] >= self.smallest_error) & tuned["shape"].isin(self.shapes)]
        tuned = tuned[tuned["method"].isin(self.methods or tuned["method"])]
        if lacking := {*self.shapes, *(self.methods or ())} - {*tuned["shape"], *tuned["method"]}:
            raise ValueError(
                f"reach: {tuned_file} has no settings for {', '.join(sorted(lacking))}"
            )
        return {
            (method, shape): Race(
                method=method,
                shape=shape,
                targets=as_targets(rows),
                stand_in=self.stand_ins.get(method),
                **self.model_dump(include={"seeds", "timed_seeds"}),
            )
            for (method, shape), rows in tuned.groupby(["method", "shape"], sort=False)
        }
