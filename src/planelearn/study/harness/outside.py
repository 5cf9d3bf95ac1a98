"""A learner from someone else's file: what it is given, and whether its result is of the class."""

import inspect
import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import shapely

from planelearn.datasets.planted import planted_for
from planelearn.geometry.polygon import contains, convex_hull
from planelearn.geometry.region import Region
from planelearn.geometry.types import Points
from planelearn.learning.arguments import as_points
from planelearn.learning.result import Fit
from planelearn.learning.sizes import sample_and_net_size
from planelearn.limits import BYTES_PER_EXAMPLE, check_limits
from planelearn.solvers.registry import learner_for
from planelearn.solvers.shapes import Shape, parse_shape
from planelearn.study.config.curve import Curve
from planelearn.study.harness.distributions import Classifier
from planelearn.study.harness.trials import Repetition, Run
from planelearn.study.harness.user_code import BUILT_IN, group_of, load_function
from planelearn.timing.isolation import peak_resident_bytes
from planelearn.timing.runner import timed

_WARM_UP_SEED, _WARM_UP_SIZE = 1_000_000, 1000
_PROBES = (np.argwhere(np.ones((64, 64))) + 0.5) / 64


class InvalidResult(ValueError):
    """What the learner returned is not a shape of the class."""


def _probed(points: Points) -> Points:
    """The sample, and a grid inside its hull. A small sample alone would miss a corner."""
    grid = points.min(axis=0) + _PROBES * np.ptp(points, axis=0)
    return np.concatenate([points[:100_000], grid[contains(convex_hull(points), grid)]])


def checked_region(result: Any, shape: Shape, points: Points) -> Region | Classifier:
    """Corners may run either way round, and may repeat the first one."""
    if hasattr(result, "predict") and not hasattr(result, "vertices"):
        return Classifier(result)
    if result is None:
        raise InvalidResult("it returned None; return the corners, or [] for the empty set")
    if isinstance(result, Fit) and result.complement:
        raise InvalidResult(f"it returned the outside of a shape, which is no {shape.name}")
    try:
        given = as_points(getattr(result, "vertices", result))
    except ValueError as error:
        wanted = "return finite corners of shape (v, 2), or an object with `vertices` or `predict`"
        raise InvalidResult(f"{wanted}; it returned a {type(result).__name__}: {error}") from None
    hull = convex_hull(given)
    if len(hull) > 2:
        polygon = shapely.Polygon(given)
        if not polygon.is_valid or polygon.area < (1 - 1e-9) * polygon.convex_hull.area:
            raise InvalidResult("it returned a non-convex polygon, or corners out of order")
    if len(hull) > (shape.corners or len(hull)):
        raise InvalidResult(f"it returned {len(hull)} corners for a {shape.name}")
    if not shape.admits(hull, _probed(points)):
        raise InvalidResult(f"it returned a polygon of {len(hull)} corners that is no {shape.name}")
    return result.region if isinstance(result, Fit) else Region(hull)


@dataclass(frozen=True)
class OutsideLearner:
    curve: Curve

    def _sample_size(self, repetition: Repetition) -> int:
        shape = parse_shape(repetition.shape)
        size: float = sample_and_net_size(learner_for(shape), shape, repetition.epsilon)[0]
        if self.curve.samples is not None:
            constant, exponent = self.curve.samples
            size = constant * repetition.epsilon**-exponent
        return repetition.samples or math.ceil(size * max(1, -math.log(repetition.delta or 1)))

    def warm_up(self) -> None:
        """Compile or import one of ours once, so that the forked workers need not."""
        if (curve := self.curve).method in BUILT_IN:
            repetition = curve.repetition(curve.values[0], planted_for(curve.shape), _WARM_UP_SEED)
            repetition = repetition._replace(samples=_WARM_UP_SIZE)
            self._prepare(repetition)().predict(_PROBES)

    def facts(self, repetition: Repetition) -> dict[str, object]:
        rate = self.curve.samples[1] if self.curve.samples else 2
        return {
            "sample_size": self._sample_size(repetition),
            "net_size": 0,
            "group": group_of(repetition.method),
            "sample_theory": rate if self.curve.vary == "epsilon" else None,
        }

    def _prepare(self, repetition: Repetition) -> partial[Any]:
        size, rng = self._sample_size(repetition), np.random.default_rng(repetition.entropy)
        check_limits("the sample", BYTES_PER_EXAMPLE * size, 0)
        function, examples = load_function(repetition.method), repetition.problem(size, rng)
        offered = {"epsilon": repetition.epsilon, "shape": repetition.shape, "rng": rng}
        if repetition.net:
            offered["net_size"] = repetition.net
        signature = inspect.signature(function)
        later = {"delta": repetition.delta, "corners": parse_shape(repetition.shape).corners}
        # A default of the user's stands, unless the curve sets that value.
        for name, value in later.items():
            if (named := signature.parameters.get(name)) and named.default is named.empty:
                offered[name] = value or {"delta": 1 / 3}.get(name)
            elif name == self.curve.vary or getattr(self.curve, name, None):
                offered[name] = value
        extras = {name: value for name, value in offered.items() if name in signature.parameters}
        try:
            signature.bind(*examples, **extras)
        except TypeError as error:
            names = "epsilon, delta, shape, corners and rng, and with --reach net_size"
            raise TypeError(
                f"a learner takes (points, labels), and may also name {names}; {error}"
            ) from None
        return partial(function, *examples, **extras)

    def run(self, repetition: Repetition) -> Run:
        self._prepare(
            self.curve.repetition(self.curve.values[0], repetition.distribution, _WARM_UP_SEED)
        )()
        return self.run_warm(repetition)

    def run_warm(self, repetition: Repetition) -> Run:
        """Tracing allocations would slow Python code many times, so memory is the process's."""
        before_call: list[Any] = []

        def draw() -> tuple[partial[Any]]:
            """Afresh for each call, as a learner may change its examples."""
            work = self._prepare(repetition)
            before_call[:] = work.args[0].copy(), peak_resident_bytes()
            return (work,)

        result, seconds, _ = timed(lambda work: work(), draw)
        points, peak = before_call[0], peak_resident_bytes() - before_call[1]
        region = checked_region(result, parse_shape(repetition.shape), points)
        operations = getattr(result, "operations", None)
        return Run(region, seconds, None if operations is None else float(operations), peak or None)
