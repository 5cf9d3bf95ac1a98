"""Tuning, the time to reach an error, and the verdicts that are drawn from it."""

import json
from itertools import chain, product, repeat
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import shapely
import yaml
from command import ROOT, planelearn

from planelearn import fit, planted
from planelearn.study.analyse.reach import reach, reach_exponents
from planelearn.study.analyse.speedups import crossings, speedups
from planelearn.study.config.race import Race, Target
from planelearn.study.harness.entrant import Entrant, Setting
from planelearn.study.measure.reach import _timings
from planelearn.study.measure.tuning import cheapest
from planelearn.study.report.readme import with_tables
from planelearn.study.report.results import Results

ERRORS = np.geomspace(0.2, 0.05, 7).round(4)
LEARNERS = """
import types
from sklearn.tree import DecisionTreeClassifier

def tree(points, labels, net_size=8):
    return DecisionTreeClassifier(max_leaf_nodes=net_size, random_state=0).fit(points, labels)

def fussy(points, labels):
    assert len(points) >= 25
    return tree(points, labels)

def nothing(points, labels):
    return []

def scores(points, labels):
    return types.SimpleNamespace(predict=lambda points: points[:, 0])

def left(points, labels):
    return [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]

def sample(count, rng):
    points = rng.random((count, 2))
    return points, points[:, 0] < 0.5
"""


@pytest.mark.parametrize(("sample_power", "net_power"), [(6, 0.1), (0.1, 6), (2, 3)])
def test_tuning_finds_the_cheapest_setting_that_an_enumeration_does(sample_power, net_power):
    def passes(rungs):
        return rungs[0] >= 9 and rungs[1] >= 7

    def cost(rungs):
        return 2 ** (sample_power * rungs[0] / 4) + 2 ** (net_power * rungs[1] / 4)

    assert cheapest((0, 0), passes, cost) == min(
        filter(passes, product(range(30), repeat=2)), key=cost
    )


def test_tuning_goes_round_a_size_that_is_too_slow_or_else_gives_up():
    def passes(rungs, needed):
        return None if rungs[1] > 3 else rungs[0] >= 9 and rungs[1] >= needed

    assert cheapest((0, 0), lambda rungs: passes(rungs, 3), sum) == (9, 3)
    assert cheapest((0, 0), lambda rungs: passes(rungs, 4), sum) is None


@pytest.mark.parametrize("shape", ["triangle", "4-gon", "5-gon", "8-gon", "convex"])
def test_five_families_or_more_count_and_the_empty_set_fails_each(shape):
    for error in yaml.safe_load((ROOT / "config/calibration.yaml").read_text())["reach"]["errors"]:
        families = Entrant("auto", shape).families(error)
        assert len(families) >= 5
        assert min(families.values()) > error
    assert not any("0.3" in family for family in Entrant("auto", shape).families(0.25))


def test_a_setting_is_what_fit_takes():
    entrant = Entrant("islands", "convex")
    repetition = entrant.repetition("disc/clean", 0.1, Setting(200, 12), 0)
    points, labels = repetition.problem(200, np.random.default_rng(repetition.entropy))
    vertices = entrant.run(repetition).region.vertices
    assert set(map(tuple, vertices)) <= set(map(tuple, points))  # the net is drawn from the sample
    assert len(vertices) <= 12
    assert fit(points, labels, "convex", method="islands", net_size=12).examples == 200


@pytest.mark.parametrize("name", ["5-gon/hole", "triangle/clustered", "disc/flips=0.3"])
def test_the_lattice_gives_a_classifiers_error_as_the_areas_do(name):
    problem, corners = planted(name), [[0.1, 0.2], [0.9, 0.1], [0.7, 0.8], [0.2, 0.9]]
    holds = lambda points: shapely.contains_xy(shapely.Polygon(corners), *points.T)  # noqa: E731
    assert problem.excess_of(holds) == pytest.approx(problem.excess(corners), abs=0.002)


def raced(method, group, seconds, margin=0.9, errors=ERRORS):
    """A learner that achieves `margin` times each error on its harder family."""
    rng, rows = np.random.default_rng(len(method)), []
    for error, (family, share), seed in product(errors, {"a": 1, "b": 0.5}.items(), range(9)):
        achieved = margin * error
        rows.append(
            {"method": method, "shape": "triangle", "group": group, "error": error, "seed": seed}
            | {"theory": 6, "sample_theory": 2, "examples": achieved**-2, "net": 5, "status": "ok"}
            | {"family": family, "empty_excess": 0.3 * share, "reason": "", "is_whole": True}
            | {"excess": achieved * share * (1 + (seed - 5) / 200)}
            | {"seconds": seconds(achieved) * rng.lognormal(0, 0.05)}
        )
    return pd.DataFrame(rows)


def summed(*learners):
    rows = pd.concat(learners, ignore_index=True)
    return reach(rows, rows)


def test_the_worst_family_decides_and_a_miss_has_no_time():
    row = summed(raced("m", "paper", lambda error: 1)).iloc[0]
    assert (row["achieved"], row["hardest"], row["empty_excess"]) == (
        pytest.approx(0.18),
        "a",
        0.15,
    )
    assert row["ci_low"] < 1 < row["ci_high"]
    missed = summed(raced("m", "paper", lambda error: 1, margin=1.1))
    assert set(missed["status"]) == {"missed"}
    assert missed[["examples", "net", "seconds"]].isna().all(axis=None)


def test_exponents_are_against_the_achieved_error():
    found = reach_exponents(summed(raced("m", "paper", lambda error: error**-4)))
    assert list(found["exponent"]) == pytest.approx([4, 2], abs=0.05)


@pytest.mark.parametrize(
    ("crossing", "basis"),
    [(0.1, "within the measured errors"), (0.02, "extrapolated"), (0.008, "none within reach")],
)
def test_a_crossing_is_extrapolated_no_further_than_the_lines_were_fitted(crossing, basis):
    old = raced("earlier", "prior", lambda error: 1e12 * (crossing / error) ** 8)
    new = raced("new", "paper", lambda error: 1e12 * (crossing / error) ** 5)
    row = crossings(summed(old, new)).iloc[0]
    assert row["basis"] == basis
    if basis == "none within reach":
        assert np.isnan(row["crossing"])
        assert row["quicker_at_the_end"] == "prior"
    else:
        assert row["crossing"] == pytest.approx(crossing, rel=0.05)
        assert row["ci_low"] <= row["crossing"] <= row["ci_high"]
        assert row["quicker_at_the_end"] == "paper"


def test_a_margin_that_only_one_learner_pays_is_no_speed_up():
    old = raced("earlier", "prior", lambda error: error**-8, margin=0.6)
    new = raced("new", "paper", lambda error: error**-8, margin=0.99)
    rows = summed(old, new, raced("ours", "ours", lambda error: 1))
    found = speedups(rows, reach_exponents(rows))
    assert len(found) == len(ERRORS)
    assert (found["speedup"] > 40).all()
    assert list(found["corrected"]) == pytest.approx([1] * len(ERRORS), abs=0.1)
    assert set(found["quicker"]) == {"unresolved"}


@pytest.fixture
def bench(tmp_path):
    (tmp_path / "mine.py").write_text(LEARNERS)
    return lambda *arguments, **options: planelearn("scaling", *arguments, cwd=tmp_path, **options)


def test_a_model_is_tuned_by_our_rule_with_ours_beside_it(bench, tmp_path):
    options = "--shape", "convex", "--distribution", "disc/flips", "--reach", "0.1,0.9"
    looks = "--title", "Cost in $", "--plot-size", 4, 3, "-o", "out"
    rows = json.loads(bench("mine.py:tree", *options, *looks, "--json").stdout)["reach"]
    assert [row["method"] for row in rows] == ["mine.py:tree"] * 2 + ["short-edges"] * 2
    assert (rows[0]["seconds"], rows[0]["status"]) == (None, "not reached")
    assert "the empty set" in rows[0]["reason"]
    assert rows[1]["tried_net"] > 3
    assert 0.03 < rows[1]["achieved"] < 0.13
    figure = (tmp_path / "out/reach.svg").read_text()
    assert "Cost in $" in figure
    assert 'width="288pt" height="216pt"' in figure


def test_a_model_may_refuse_a_small_sample(bench):
    options = "--shape", "convex", "--distribution", "disc/flips", "--beside", "none"
    (row,) = json.loads(bench("mine.py:fussy", *options, "--reach", 0.2, "--json").stdout)["reach"]
    assert row["tried_examples"] >= 25


def test_the_first_call_of_an_outside_learner_is_not_timed(monkeypatch):
    seconds = chain([100], repeat(1))
    monkeypatch.setattr(Entrant, "run", lambda *_: SimpleNamespace(seconds=next(seconds)))
    target = Target(error=0.1, examples=50)
    race = Race(method="decision-tree", shape="convex", targets=[target])
    rows = _timings(Entrant(race.method, race.shape), race, target)
    assert {row["seconds"] for row in rows} == {1}


def test_a_learner_that_learns_nothing_reaches_nothing(bench):
    done = bench("mine.py:nothing", "--reach", 0.1, "--beside", "none", "--seconds", 0.01)
    assert "error 0.1: not reached; tuning stopped at" in done.stdout


def test_a_wrong_optimum_or_a_wrong_prediction_is_named(bench):
    own = "--shape", "convex", "--distribution", "mine.py:sample", "--beside", "none"
    grid = "--at", "4,5", "--seeds", 1
    assert "--optimum is too high" in bench("mine.py:left", *own, *grid, "--optimum", 0.1).stderr
    assert "--optimum" not in bench("mine.py:left", *own, *grid, "--optimum", 0).stderr
    assert "must give True or False" in bench("mine.py:scores", *own, *grid, status=2).stderr
    assert (
        "give your distribution's --optimum"
        in bench("mine.py:left", *own, "--reach", 0.1, status=2).stderr
    )


@pytest.mark.parametrize("shape", ["triangle", "4-gon", "5-gon"])
def test_the_line_search_never_beats_algorithm_1_and_mostly_equals_it(shape):
    gaps = []
    for family, seed in product(Entrant("auto", shape).families(0.1), range(3)):
        entrants = (Entrant(method, shape) for method in ("line-search", "reference-kgons"))
        found, best = (
            one.repetition(family, 0.1, Setting(80, 9), seed).prepare()() for one in entrants
        )
        assert len(found.vertices) <= int(shape[0].replace("t", "3"))
        gaps.append(found.errors - best.errors)
    assert min(gaps) == 0
    assert np.mean(np.array(gaps) == 0) >= 0.8


def test_the_readme_gets_each_table_in_its_own_place():
    readme = "<!-- reach -->\n<!-- end -->\nkept\n<!-- table 1 -->\nold\n<!-- end -->\n"
    results = Results(ROOT / "results", ["reach", "speedups", "crossings"])
    filled = with_tables(readme, results)
    assert filled.endswith(readme[len("<!-- reach -->\n") :])
    assert filled.count("Speed-up") == 1
