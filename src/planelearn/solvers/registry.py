"""The table of solvers. An entry gets the contract tests, curves, table rows and benchmarks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from planelearn.search.task import Solution, Task
from planelearn.solvers.contract import Solver
from planelearn.solvers.shapes import Shape

# Every Solver at the top level of these modules is registered.
_MODULES = (
    "kgon.dg95",
    "kgon.fk96",
    "convex.bmr22",
    "kgon.reference_kgons",
    "convex.islands",
    "kgon.line_cycle",
    "convex.edge_sweep",
    "convex.multiscale",
    "kgon.tree_cycle",
    "convex.short_edges",
    "exact",
    "auto",
    "halfplane.dem96",
    "halfplane.mp18",
    "halfplane.mp21",
    "convex.fis95",
    "kgon.eor92",
    "kgon.cpm",
)

# Each solver, and the file that it is in.
SOLVERS: dict[Solver, Path] = {
    value: Path(str(module.__file__))
    for module in (import_module(f"planelearn.solvers.{name}") for name in _MODULES)
    for value in vars(module).values()
    if isinstance(value, Solver)
}


def fitting_solvers(shape: Shape) -> list[Solver]:
    """The solvers that `fit` accepts for this shape."""
    return [solver for solver in SOLVERS if solver.family == shape.family and not solver.certifies]


def _names(solvers: Iterable[Solver]) -> str:
    return ", ".join(dict.fromkeys(solver.name for solver in solvers))


def find_solver(method: str, shape: Shape) -> Solver:
    """`auto` stands for the shape's learner where the shape has no solver of that name."""
    name = str(method).strip().lower()
    own = {solver.name: solver for solver in SOLVERS if solver.family == shape.family}
    if solver := own.get(shape.learner if name == "auto" and name not in own else name):
        return solver
    if all(solver.name != name for solver in SOLVERS):
        raise ValueError(f"unknown method {method!r}; use one of {_names(SOLVERS)}")
    raise ValueError(
        f"{name} does not fit the shape {shape.name}; use one of {_names(fitting_solvers(shape))}"
    )


def learner_for(shape: Shape) -> Solver:
    return find_solver(shape.learner, shape)


@contextmanager
def solving_by(replacement: Callable[[Solver], Callable[[Task], Solution]]) -> Iterator[None]:
    """Within the block, each solver's `solve` is what `replacement` gives for that solver."""
    before = dict(SOLVERS)
    SOLVERS.clear()
    SOLVERS.update({replace(one, solve=replacement(one)): path for one, path in before.items()})
    try:
        yield
    finally:
        SOLVERS.clear()
        SOLVERS.update(before)
