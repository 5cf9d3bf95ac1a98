"""Sample and net sizes from epsilon.

The paper leaves most constants as "large enough". The `calibrated` ones are the cheapest that held
on the hard families of `datasets/hard.py`. `proved` takes numbers from a proof where it gives any.
"""

import json
import math
from functools import cache
from pathlib import Path

from planelearn.learning.vc_bounds import agnostic_sample_size
from planelearn.solvers.contract import Constants, Solver
from planelearn.solvers.shapes import Shape

CALIBRATED = Path(__file__).with_name("calibrated.json")
CONSTANT_SETS = ("calibrated", "proved")


def calibration_key(solver: Solver) -> str:
    """Exact methods share their constants."""
    return solver.calibrated_as or ("exact" if solver.exact else solver.name)


@cache
def calibrated(solver: Solver, shape: Shape) -> Constants | None:
    """One pair serves every k, unless it names one."""
    table = json.loads(CALIBRATED.read_bytes()).get(calibration_key(solver), {})
    pair = table.get(shape.name) or table.get(shape.family)
    return Constants(*pair) if pair else None


def constants_for(solver: Solver, shape: Shape) -> Constants:
    return calibrated(solver, shape) or Constants(*solver.uncalibrated)


def sizes_with(
    constants: Constants, solver: Solver, shape: Shape, epsilon: float
) -> tuple[int, int]:
    rates, x = solver.rates, min(1 / epsilon, 1e15)  # past that, only the refusal matters
    net = 0 if rates.net is None else max(3, round(constants.net * rates.net(x, shape.corners)))
    return max(1, math.ceil(constants.sample * rates.sample(x, shape.corners))), net


def sample_and_net_size(
    solver: Solver,
    shape: Shape,
    epsilon: float,
    constants: str = "calibrated",
    delta: float = 1 / 3,
) -> tuple[int, int]:
    """The sizes for an error. Only the proved size of an exact method depends on delta."""
    if constants not in CONSTANT_SETS:
        raise ValueError(f"constants must be {' or '.join(CONSTANT_SETS)}, not {constants!r}")
    sample, net = sizes_with(constants_for(solver, shape), solver, shape, epsilon)
    if constants == "calibrated":
        return sample, net
    if solver.exact and shape.vc_dimension:
        return agnostic_sample_size(shape.vc_dimension, max(epsilon, 1e-15), delta), 0
    if solver.rates.proved_net is None:
        raise ValueError(
            f"there are no numbers from a proof for {solver.name} on this shape; use calibrated "
            "constants, or the method exact on a shape with corners or a halfplane"
        )
    return sample, math.ceil(solver.rates.proved_net(1 / epsilon, shape.corners))
