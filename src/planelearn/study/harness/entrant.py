"""A learner in the race to reach an error: its families of distributions, and one run of it."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from planelearn.datasets.hard import family_problem
from planelearn.geometry.region import EMPTY, Region
from planelearn.solvers.contract import Sizes, Solver
from planelearn.solvers.registry import find_solver
from planelearn.solvers.shapes import parse_shape
from planelearn.study.config.curve import Curve
from planelearn.study.config.sections import Limits
from planelearn.study.harness.distributions import Classifier, score
from planelearn.study.harness.line_search import LINE_SEARCH
from planelearn.study.harness.outside import OutsideLearner
from planelearn.study.harness.trials import Repetition, Run
from planelearn.study.harness.user_code import group_of, is_reference, load_function, placing_errors
from planelearn.study.harness.warming import warm_up
from planelearn.timing.runner import timed

# Those with a slash are planted, and the rest are hard families of datasets/hard.py.
_ANY_MARGINAL = "{}/clean", "{}/flips=0.3", "{}/clustered", "hole", "circle"
_UNIFORM = "{}/clean", "{}/flips=0.3", "5-gon/flips", "hole", "parabolas"
_TOSSES = "touching, toss", "touching, light toss"  # their noise grows as the error shrinks
_STUDY_ONLY = {LINE_SEARCH.name: LINE_SEARCH}


class Setting(NamedTuple):
    examples: int
    net: int  # 0 for a learner without one


@dataclass(frozen=True)
class Entrant:
    method: str
    shape: str
    own_family: str | None = None  # in place of ours
    optimum: float | None = None  # of that, if it is the user's

    @cached_property
    def outside(self) -> OutsideLearner | None:
        if not is_reference(self.method):
            return None
        return OutsideLearner(Curve(method=self.method, shape=self.shape, at=(2,)))  # type: ignore[call-arg]

    @property
    def solver(self) -> Solver:
        return _STUDY_ONLY.get(self.method) or find_solver(self.method, parse_shape(self.shape))

    @property
    def group(self) -> str:
        return group_of(self.method) if self.outside else self.solver.group

    def load(self, limits: Limits) -> None:
        """Compile it or import it once, so that the forked workers need not."""
        if self.outside:
            load_function(self.method)
            self.outside.warm_up()
        elif self.method not in _STUDY_ONLY:
            warm_up(self.method, self.shape, limits)

    @property
    def has_net(self) -> bool:
        if self.outside:
            return "net_size" in inspect.signature(load_function(self.method)).parameters
        return self.solver.default_net is not None

    def cost(self, setting: Setting) -> float:
        """What tuning makes small. It is a formula, so that every machine chooses alike."""
        if self.outside:
            return setting.examples * max(1, setting.net)
        return self.solver.cost(Sizes(*setting, parse_shape(self.shape).corners, 0.5))

    def repetition(self, family: str, error: float, setting: Setting, seed: int) -> Repetition:
        place = self.method, self.shape, family, error, seed
        sizes: dict[str, Any] = {"samples": setting.examples, "net": setting.net or None}
        return Repetition(*place, **sizes, solver=_STUDY_ONLY.get(self.method))

    def excess(self, repetition: Repetition, region: Region | Classifier) -> float:
        fresh = np.random.default_rng([*repetition.entropy, 2])
        with placing_errors():
            return score(repetition.problem, region, repetition.epsilon, self.optimum, fresh)[
                "excess_error"
            ]

    def families(self, error: float) -> dict[str, float]:
        """Those on which the empty set misses this error, each with the empty set's excess."""
        shape, found = parse_shape(self.shape), {}
        ours = (*(_UNIFORM if shape.needs_uniform else _ANY_MARGINAL), *_TOSSES)
        for pattern in [self.own_family] if self.own_family else ours:
            family = pattern.replace("{}", shape.target or shape.name)
            if self.own_family or family_problem(family, shape, error):
                found[family] = self.excess(self.repetition(family, error, Setting(1, 0), 0), EMPTY)
        return {family: excess for family, excess in found.items() if excess > error}

    def run(self, repetition: Repetition) -> Run:
        if self.outside:
            with placing_errors():
                return self.outside.run_warm(repetition)
        fit, seconds, _ = timed(repetition.prepare())
        return Run(fit.region, seconds, fit.operations, None)
