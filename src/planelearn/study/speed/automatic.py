"""What `auto` costs and achieves on large samples, and how long the command takes to start."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from pydantic import Field, PositiveInt
from sklearn.tree import DecisionTreeClassifier

from planelearn.datasets.planted import flipped
from planelearn.learning.fitting import fit
from planelearn.study.harness.experiment import Experiment, Tables
from planelearn.study.harness.results import Results
from planelearn.study.harness.settings.sections import Limits, Section
from planelearn.study.harness.warming import warm_up
from planelearn.study.report.blocks import Block, Summary
from planelearn.study.speed.proofs import measure_proofs, proof_blocks
from planelearn.study.speed.readings import Reading, in_turns, readings_table, take_readings
from planelearn.timing.runner import timed, timed_with_peak

_FLIPS = 0.2
_TREE_RATIO = "depth-8 tree over auto"


class Settings(Section):
    examples: int = Field(ge=1000)
    seeds: PositiveInt


def _against_a_tree(settings: Settings) -> Iterator[Reading]:
    problem, count, excess, seconds = flipped("5-gon", _FLIPS), settings.examples, [], []
    for seed in range(settings.seeds):
        points, labels = problem(count, np.random.default_rng(seed))
        (found, *_), times = in_turns(
            1,
            partial(fit, points, labels, "5-gon", threads=1),
            partial(DecisionTreeClassifier(max_depth=8, random_state=0).fit, points, labels),
            partial(fit, points[: count // 10], labels[: count // 10], "5-gon", threads=1),
        )
        excess.append(problem.excess(found))
        seconds.append(times)
    ours, tree, tenth = np.median(seconds, axis=0)
    setting = f"5-gon, {count:,} points, {_FLIPS:.0%} flips, one thread"
    yield "auto excess error", max(excess), f"{setting}; the worst of {settings.seeds} seeds"
    yield _TREE_RATIO, tree / ours, f"the same; {tree:.2f} s and {ours:.2f} s"
    yield "auto over a tenth of the points", ours / tenth, f"{ours:.2f} s and {tenth:.2f} s"
    peak = timed_with_peak(partial(fit, points, labels, "5-gon"))[1]
    yield "auto megabytes", peak / 1e6, "allocated by the fit, beyond its input"


def _other_shapes(settings: Settings) -> Iterator[Reading]:
    for shape, target in (("triangle", "triangle"), ("12-gon", "12-gon"), ("convex", "disc")):
        problem = flipped(target, _FLIPS)
        examples = problem(settings.examples, np.random.default_rng(0))
        found, seconds, _ = timed(partial(fit, *examples, shape, threads=1))
        yield f"auto excess error, {shape}", problem.excess(found), f"{seconds:.2f} s"


def _start_up(settings: Settings) -> Iterator[Reading]:
    command = [sys.executable, "-m", "planelearn", "fit", "-"]
    table = "x,y,label\n0,0,1\n4,0,1\n0,4,1\n4,4,0\n"
    run = partial(subprocess.run, command, input=table, text=True, capture_output=True, check=True)
    run()
    yield "seconds to start", in_turns(2 * settings.seeds + 1, run)[1][0], "the command, on 4 rows"


def measure_automatic(settings: Settings, limits: Limits) -> Tables:
    warm_up("auto", "5-gon", limits)
    checks = _against_a_tree, _other_shapes, _start_up
    readings = take_readings(checks, settings, limits)
    return {"automatic": readings, "proofs": measure_proofs(settings.examples, limits)}


def report(results: Results) -> Iterator[Block]:
    rows, count = results["automatic"], results.provenance["config"]["automatic"]["examples"]
    for ratio in rows.loc[rows["quantity"] == _TREE_RATIO, "value"]:
        yield Summary(
            f"On {count:,} points, a decision tree of depth 8 takes {ratio:.2g} times as long to "
            "fit as auto's 5-gon."
        )
    yield readings_table("auto on large samples.", rows)
    if "proofs" in results:
        yield from proof_blocks(results["proofs"])


EXPERIMENT = Experiment(Settings, measure_automatic, report, page="Speed")
