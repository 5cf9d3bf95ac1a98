"""How often `fit_exponent`, and big_O from PyPI, name the growth behind synthetic timings."""

from itertools import product

import big_o
import numpy as np
import pandas as pd
from big_o import complexities

from planelearn.geometry.types import Floats
from planelearn.timing.growth import Growth, parse_growth
from planelearn.timing.scaling import fit_exponent

TRUTHS = Growth(1), Growth(1, 1), Growth(1.15), Growth(1.5), Growth(2)
_SMALLEST, _REPEATS, _SIZES, _NOISE = (10, 1000), (5, 1), 13, 0.05
_NEAR = 0.05  # a fitted power that is this near the truth names it
_NAMED = {
    complexities.Linear: Growth(1),
    complexities.Linearithmic: Growth(1, 1),
    complexities.Quadratic: Growth(2),
}


def _names(found: Growth | None, truth: Growth) -> bool:
    return bool(found and found.logs == truth.logs and abs(found.power - truth.power) <= _NEAR)


def _by_big_o(sizes: Floats, times: Floats) -> Growth | None:
    """It is offered only the classes that could be right, and the medians that we fit."""
    classes = [*_NAMED, complexities.Polynomial]
    best, _ = big_o.infer_big_o_class(sizes, np.median(times, axis=1), classes)
    if isinstance(best, complexities.Polynomial):
        return Growth(best.coefficients()[1])
    return _NAMED.get(type(best))


def _trial(truth: Growth, sizes: Floats, repeats: int, rng: np.random.Generator) -> list[bool]:
    noise = rng.lognormal(0, _NOISE, (len(sizes), repeats))
    times = np.exp(truth.log_at(sizes) - truth.log_at(sizes[-1:]))[:, None] * noise  # up to 1 s
    nearest = Growth(1.15) if truth.logs or truth.power > 1.15 else Growth(1, 1)
    claims = None, str(truth), str(Growth(1.5) if truth.power == 2 else nearest)
    blind, right, wrong = (fit_exponent(sizes, times, claim=claim) for claim in claims)
    return [
        _names(parse_growth(blind.model.replace("a constant", "0")), truth),
        _names(_by_big_o(sizes, times), truth),
        right.ci_low <= truth.power <= right.ci_high,
        right.verdict == "consistent",
        wrong.verdict == "consistent",
    ]


def model_choice(trials: int) -> pd.DataFrame:
    rows, rng = [], np.random.default_rng(0)
    for repeats, smallest, truth in product(_REPEATS, _SMALLEST, TRUTHS):
        sizes = np.geomspace(smallest, 1000 * smallest, _SIZES)
        shares = np.mean([_trial(truth, sizes, repeats, rng) for _ in range(trials)], axis=0)
        rows.append((repeats, smallest, str(truth), trials, *shares.round(3)))
    columns = ["repetitions", "smallest_size", "truth", "trials", "named", "named_by_big_o"]
    return pd.DataFrame(rows, columns=[*columns, "coverage", "accepts_truth", "accepts_nearest"])
