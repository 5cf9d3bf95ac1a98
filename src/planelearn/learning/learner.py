"""Agnostic PAC learning from a sampler."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from planelearn.geometry.types import Booleans, Points
from planelearn.learning import certified
from planelearn.learning.amplify import (
    BASE_FAILURE,
    CHEAP_SHARE,
    PAPER_SHARE,
    amplify,
    plan_amplification,
)
from planelearn.learning.arguments import as_examples, as_fraction, as_generator, as_threads
from planelearn.learning.guarantee import (
    NOT_UNIFORM,
    ROUNDED,
    NoGuaranteeWarning,
    gave_up,
    guarantee_of,
    looks_uniform,
)
from planelearn.learning.method import Method
from planelearn.learning.result import Fit
from planelearn.learning.sizes import sample_and_net_size
from planelearn.limits import BYTES_PER_EXAMPLE, MAX_BYTES, QUICK, check_limits
from planelearn.solvers.contract import Sizes
from planelearn.solvers.registry import find_solver, learner_for
from planelearn.solvers.shapes import parse_shape

Sampler = Callable[[int, np.random.Generator], tuple[ArrayLike, ArrayLike]]

_PATIENCE = 25 * QUICK  # operations in one run, past which "auto" gives up the proved learner
_WATCHED = 10_000  # points of each draw that are kept, to see whether they are uniform
_FEW_POSITIVES = 0.1  # assumed until the sample is seen, so that only hopeless sizes are refused


class Trial(NamedTuple):
    """All that one run of a learner draws."""

    points: Points
    labels: Booleans
    net: Points | None


def draw(sampler: Sampler, count: int, rng: np.random.Generator) -> tuple[Points, Booleans]:
    if not callable(sampler):
        raise ValueError("sampler must be a function of (count, rng) that returns points, labels")
    drawn = sampler(count, rng)
    if not isinstance(drawn, tuple | list) or len(drawn) != 2:
        raise ValueError("the sampler must return a pair: points, labels")
    points, labels = as_examples(*drawn)
    if len(points) != count:
        raise ValueError(f"the sampler was asked for {count} examples and gave {len(points)}")
    return points, labels


def draw_trial(
    sampler: Sampler, method: Method, sample_size: int, rng: np.random.Generator
) -> Trial:
    check_limits(method.solver.name, BYTES_PER_EXAMPLE * sample_size, 0)
    method.check_size(sample_size, _FEW_POSITIVES, method.net_size)
    points, labels = draw(sampler, sample_size, rng)
    fresh_net = method.solver.net_source == "marginal"
    return Trial(points, labels, draw(sampler, method.net_size, rng)[0] if fresh_net else None)


def _is_quick(method: Method, sample_size: int, positive_share: float) -> bool:
    sizes = Sizes(sample_size, method.net_size, method.shape.corners, positive_share)
    return method.solver.cost(sizes) <= _PATIENCE and method.solver.memory(sizes) <= MAX_BYTES


def _run(
    sampler: Sampler, method: Method, spare: Method, sample_size: int, rng: np.random.Generator
) -> Fit:
    """One run of the method, or of the spare one if the method would be slow."""
    chosen = (
        spare if spare is method or not _is_quick(method, sample_size, _FEW_POSITIVES) else method
    )
    points, labels, net = draw_trial(sampler, chosen, sample_size, rng)
    if chosen is not spare and not _is_quick(chosen, sample_size, float(labels.mean())):
        chosen = spare
    return chosen.fit(points, labels, rng, net if chosen is method else None)


def learn(
    sampler: Sampler,
    shape: str = "triangle",
    *,
    epsilon: float = 0.05,
    delta: float = 0.1,
    method: str = "auto",
    seed: int = 0,
    constants: str = "calibrated",
    threads: int | None = None,
) -> Fit:
    """Learn a shape whose error is within epsilon of the best, with probability 1 - delta.

    The result's `guarantee` says how that is known: "proved", "calibrated" on hard test cases, or
    "no guarantee", which also warns. Its `basis` gives the reason.

    sampler: `sampler(count, rng)` returns fresh points and labels. Convex sets have no guarantee
        unless the points are uniform on a rectangle; other shapes take any distribution.
    method: "auto" is the fastest learner whose rate is proved, with calibrated sizes. Where that
        would take minutes, it makes a local search on the same sample, with no guarantee.
        "certified" proves its own `excess_bound`, for any distribution, and warns if that is over
        epsilon.
    constants: "calibrated", or "proved". That gives an exact method the far larger sample of the
        VC inequality, and a proved guarantee. It gives reference-kgons the paper's net, but its
        sample size is not proved and it has no guarantee.

    With delta below 1/3 the learner is run several times (Algorithm 3), and `errors` and `examples`
    describe the validation sample. Otherwise they describe the one training sample.

    >>> def sampler(count, rng):
    ...     points = rng.random((count, 2))
    ...     return points, points.sum(axis=1) < 1
    >>> planelearn.learn(sampler, "convex", epsilon=0.1).predict([[0.3, 0.3], [0.8, 0.8]]).tolist()
    [True, False]
    """
    return learn_from(sampler, shape, epsilon, delta, method, seed, constants, threads)


def learn_certified(
    sampler: Sampler, method: Method, epsilon: float, delta: float, seed: int
) -> certified.Certificate:
    rng = as_generator(seed)
    epsilon, delta = as_fraction("epsilon", epsilon), as_fraction("delta", delta)
    found = certified.certify(lambda count: draw(sampler, count, rng), method, epsilon, delta, rng)
    kind, basis = certified.guarantee_for(found.high - found.low, epsilon)
    if kind == "no guarantee":
        warnings.warn(f"No guarantee: {basis}", NoGuaranteeWarning, stacklevel=4)
    return found._replace(fit=replace(found.fit, guarantee=kind, basis=basis))


def learn_from(
    sampler: Sampler,
    shape: str,
    epsilon: float,
    delta: float,
    method: str,
    seed: int,
    constants: str = "calibrated",
    threads: int | None = None,
    known_uniform: bool = False,
) -> Fit:
    parsed, workers = parse_shape(shape), as_threads(threads)
    asked = find_solver(method, parsed)
    if asked.certifies:
        return learn_certified(sampler, Method(asked, parsed, 0, workers), epsilon, delta, seed).fit
    solver = learner_for(parsed) if asked.defers_to_learner else asked
    epsilon, delta = as_fraction("epsilon", epsilon), as_fraction("delta", delta)
    rng = as_generator(seed)
    guarantee, fits, seen = guarantee_of(solver, parsed, constants), [], []

    def watched(count: int, rng: np.random.Generator) -> tuple[Points, Booleans]:
        points, labels = draw(sampler, count, rng)
        seen.append(points[:_WATCHED].copy())
        return points, labels

    def run_once(accuracy: float) -> Fit:
        sample_size, net_size = sample_and_net_size(solver, parsed, accuracy, constants, delta)
        chosen = Method(solver, parsed, net_size, workers)
        spare = chosen if asked is solver else Method(asked, parsed, 0, workers)
        fits.append(_run(watched, chosen, spare, sample_size, rng))
        return fits[-1]

    if delta >= BASE_FAILURE or guarantee.kind == "proved":
        found = run_once(epsilon)
    else:
        share = PAPER_SHARE if constants == "proved" else CHEAP_SHARE
        plan = plan_amplification(epsilon, delta, share)
        check_limits(solver.name, BYTES_PER_EXAMPLE * plan.validation_size, 0)
        found = amplify(run_once, lambda count: watched(count, rng), plan)
    if any(one.method != solver.name for one in fits):
        guarantee = gave_up(solver)
    elif guarantee.kind == "proved" and not found.optimal:
        guarantee = ROUNDED
    elif parsed.needs_uniform and not known_uniform and not looks_uniform(np.concatenate(seen)):
        guarantee = NOT_UNIFORM
    if guarantee.kind == "no guarantee":
        warnings.warn(f"No guarantee: {guarantee.basis}", NoGuaranteeWarning, stacklevel=3)
    return replace(found, guarantee=guarantee.kind, basis=guarantee.basis)
