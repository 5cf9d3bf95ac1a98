"""Side-by-side measurements. Each pair is timed in turns, and medians are compared."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from pydantic import PositiveInt

from planelearn.compiled.jit import leaf
from planelearn.compiled.lanes import aligned_empty
from planelearn.counting.sample import from_labels
from planelearn.datasets.planted import planted
from planelearn.geometry.polygon import sorted_distinct
from planelearn.geometry.types import Booleans, Integers, Points
from planelearn.learning.fitting import fit
from planelearn.search.sweep.island import weighted_edges
from planelearn.search.sweep.order import in_strips
from planelearn.search.sweep.walk import LANES, relax
from planelearn.study.harness.experiment import Experiment, Tables
from planelearn.study.harness.results import Results
from planelearn.study.harness.settings.sections import InverseEpsilon, Limits, Section
from planelearn.study.harness.trials import Cell
from planelearn.study.harness.warming import warm_up
from planelearn.study.report.blocks import Block
from planelearn.study.speed.readings import Reading, in_turns, readings_table, take_readings
from planelearn.timing.runner import timed_with_peak

_BARE_LENGTH = 2048  # two such arrays stay in the first-level cache


class Settings(Section):
    """Sizes for the side-by-side measurements."""

    repeats: PositiveInt
    cycle_net: PositiveInt
    sweep_net: PositiveInt
    multiscale_net: PositiveInt
    islands_inverse_epsilon: InverseEpsilon
    exact_points: PositiveInt
    exact_positives: PositiveInt


def _examples(distribution: str, count: int, seed: int = 0) -> tuple[Points, Booleans]:
    return planted(distribution)(count, np.random.default_rng(seed))


def _more_sides(sizes: Settings) -> Iterator[Reading]:
    net = sizes.cycle_net
    work = partial(
        fit, *_examples("8-gon/flips", net**2), method="line-cycle", net_size=net, threads=1
    )
    _, (four, eight) = in_turns(sizes.repeats, partial(work, "4-gon"), partial(work, "8-gon"))
    yield "line-cycle k=8 over k=4", eight / four, f"n = {net}; {eight:.2f} s and {four:.2f} s"


def _sweep_against_islands(sizes: Settings) -> Iterator[Reading]:
    method, count = Cell("islands", "convex", "", 1 / sizes.islands_inverse_epsilon, 0).plan()
    work = partial(
        fit, *_examples("disc/flips", count), "convex", net_size=method.net_size, threads=1
    )
    fits, (slow, quick) = in_turns(
        sizes.repeats, partial(work, method="islands"), partial(work, method="edge-sweep")
    )
    setting = f"s = {count}, n = {method.net_size}"
    yield "islands over edge-sweep", slow / quick, f"{setting}; {slow:.2f} s and {quick:.4f} s"
    yield "islands and edge-sweep differ by", abs(fits[0].errors - fits[1].errors), setting


@leaf
def bare_max_plus(best: Integers, source: Integers, gains: Integers) -> None:
    for gain in gains:
        for lane in range(len(best)):
            best[lane] = max(best[lane], np.int32(gain + source[lane]))


def _inner_loop(sizes: Settings) -> Iterator[Reading]:
    net = sorted_distinct(_examples("disc/flips", sizes.sweep_net, seed=1)[0])
    edges, weights = weighted_edges(net, from_labels(*_examples("disc/flips", 10_000)), 1)
    tails, heads, lower, _ = in_strips(net, edges, weights, 1)
    best, bare = (
        aligned_empty(len(net) * LANES, np.int32),
        aligned_empty(2 * _BARE_LENGTH, np.int32),
    )
    best[:] = bare[:] = 0
    updates = len(tails) * LANES
    gains = lower[: max(1, updates // _BARE_LENGTH)]
    _, (sweep, plain) = in_turns(
        20 * sizes.repeats,
        partial(relax, tails * LANES, heads * LANES, lower, best),
        partial(bare_max_plus, bare[:_BARE_LENGTH], bare[_BARE_LENGTH:], gains),
    )
    sweep, plain = sweep / updates * 1e9, plain / (len(gains) * _BARE_LENGTH) * 1e9
    yield "sweep over bare loop", sweep / plain, f"n = {len(net)}; {sweep:.3f} and {plain:.3f} ns"


def _large_fits(sizes: Settings) -> dict[str, Callable[..., Any]]:
    """Keyed by method. The exact fit's positives are scattered, so that no point can be dropped."""
    points = _examples("disc/clean", sizes.exact_points)[0]
    scattered = np.arange(len(points)) < sizes.exact_positives
    fits: dict[str, Callable[..., Any]] = {
        "exact": partial(fit, points, scattered, "convex", method="exact")
    }
    for method, shape, net, count in (
        ("line-cycle", "5-gon", sizes.cycle_net, sizes.cycle_net**2),
        ("edge-sweep", "convex", sizes.sweep_net, round(sizes.sweep_net ** (4 / 3))),
        ("multiscale", "convex", sizes.multiscale_net, round(sizes.multiscale_net ** (4 / 3))),
    ):
        fits[method] = partial(
            fit, *_examples("5-gon/flips", count), shape, method=method, net_size=net
        )
    return fits


def _two_threads(sizes: Settings) -> Iterator[Reading]:
    for method, work in _large_fits(sizes).items():
        (one, two), (slow, quick) = in_turns(
            sizes.repeats, partial(work, threads=1), partial(work, threads=2)
        )
        same = np.array_equal(one.vertices, two.vertices) and one.operations == two.operations
        setting = f"s = {one.examples}; {slow:.2f} s and {quick:.2f} s"
        yield f"{method} one thread over two", slow / quick, setting
        yield f"{method} same on two threads", float(same), ""


def _exact_convex(sizes: Settings) -> Iterator[Reading]:
    (_, seconds, _), peak = timed_with_peak(partial(_large_fits(sizes)["exact"], threads=1))
    setting = (
        f"{sizes.exact_positives} scattered positives in {sizes.exact_points} points, one thread"
    )
    yield "exact convex seconds", seconds, setting
    yield "exact convex megabytes", peak / 1e6, setting


def _interrupt(sizes: Settings) -> Iterator[Reading]:
    """Send this process a real Ctrl-C during a fit that would take far longer."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    work = partial(
        fit, *_examples("disc/flips", 50_000), "convex", method="edge-sweep", net_size=6000
    )
    delay = 0.5 + sizes.repeats / 2
    threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.perf_counter()
    try:
        work(threads=1)
    except KeyboardInterrupt:
        yield "seconds to stop", time.perf_counter() - start - delay, "edge-sweep, n = 6000"


def measure_speed(sizes: Settings, limits: Limits) -> Tables:
    warm_up("line-cycle", "5-gon", limits)
    for method in ("islands", "edge-sweep", "multiscale", "exact"):
        warm_up(method, "convex", limits)
    bare_max_plus(*np.zeros((3, 1), np.int32))
    checks = (
        _more_sides,
        _sweep_against_islands,
        _inner_loop,
        _two_threads,
        _exact_convex,
        _interrupt,
    )
    return {"speed": take_readings(checks, sizes, limits)}


def report(results: Results) -> Iterator[Block]:
    caption = "\"A over B\" is A's median time divided by B's. They take turns in one process."
    yield readings_table(caption, results["speed"])


EXPERIMENT = Experiment(Settings, measure_speed, report, page="Speed")
