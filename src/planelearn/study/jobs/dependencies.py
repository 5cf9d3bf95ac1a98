"""What a job depends on: source files for its rule's input, and the rest for its params."""

import sys
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from functools import cache, partial
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import NoReturn

from planelearn.compiled.sources import PACKAGE, imported_names, imports_from, with_imports
from planelearn.datasets.planted import split_rate
from planelearn.learning.sizes import CALIBRATED, constants_for
from planelearn.solvers.contract import Solver
from planelearn.solvers.registry import SOLVERS, find_solver, learner_for, solving_by
from planelearn.solvers.shapes import Shape, parse_shape
from planelearn.study.config.curve import Curve
from planelearn.study.harness.user_code import BUILT_IN, file_of, is_reference

# These import code that the job does not run: every solver, and the drawing of a fit.
_REGISTRY = PACKAGE / "solvers/registry.py"
_DRAWING = PACKAGE / "learning/drawing.py"
# These libraries read settings, hold rows and show progress. They decide no result.
_PLUMBING = {"planelearn", "matplotlib", "pandas", "psutil", "pydantic", "tqdm", "yaml"}


def _listed(files: Iterable[Path]) -> list[str]:
    return sorted(map(str, files))


def sources(*files: str | Path, methods: Collection[str] = ()) -> list[str]:
    """These files of planelearn/study, the solvers of these methods, and all that they import."""
    if unknown := set(methods) - {solver.name for solver in SOLVERS}:
        raise ValueError(f"a rule names the methods {sorted(unknown)}, which do not exist")
    paths = [PACKAGE / "study" / file for file in files]
    paths += [path for solver, path in SOLVERS.items() if solver.name in methods]
    draws = any(path.parent.name == "report" for path in paths)
    return _listed(
        with_imports(*paths, leaving_out={_REGISTRY} if draws else {_REGISTRY, _DRAWING})
    )


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(packages_distributions())


def libraries(files: Iterable[str]) -> dict[str, str]:
    """The version of each library that these source files import."""
    modules = {name for file in files for name in imported_names(Path(file))}
    modules -= {*_PLUMBING, *sys.stdlib_module_names}
    names = {name for module in modules for name in _distributions().get(module, ())}
    return {name: version(name) for name in sorted(names)}


@cache
def experiment_libraries(key: str) -> dict[str, str]:
    """The libraries of an experiment's file, and of all solvers, as it may run any of them."""
    return libraries(sources(f"measure/{key}.py", *SOLVERS.values()))


def _users_sources(reference: str) -> set[Path]:
    path = file_of(reference)
    if reference in BUILT_IN:
        return with_imports(path)
    own = with_imports(path, root=path.parent)
    if any(imports_from(file, PACKAGE.parent) for file in own):
        own |= with_imports(PACKAGE / "__init__.py", *SOLVERS.values(), leaving_out={_DRAWING})
        own.add(CALIBRATED)
    return own


def _solver(curve: Curve, shape: Shape) -> Solver:
    """An outside learner gets the sample sizes of ours."""
    return learner_for(shape) if curve.is_outside else find_solver(curve.method, shape)


def curve_sources(file: str, curve: Curve) -> list[str]:
    """The measuring file, the curve's solver, and any learner or distribution of the user's."""
    solver = _solver(curve, parse_shape(curve.shape))
    names = curve.method, *(split_rate(name)[0] for name in curve.distributions)
    users = (_users_sources(name) for name in names if is_reference(name))
    return _listed(set(map(Path, sources(file, SOLVERS[solver]))).union(*users))


def entrant_sources(file: str, method: str, stand_in: str | None = None) -> list[str]:
    """The measuring file, and the learner's code, with that of any solver that stands in for it."""
    if is_reference(method):
        return _listed({*map(Path, sources(file)), *_users_sources(method)})
    return sources(file, *(path for one, path in SOLVERS.items() if one.name in (method, stand_in)))


def curve_constants(curve: Curve) -> list[list[float]]:
    """The calibrated constants that the curve uses, so that a change to others does not matter."""
    shapes = sorted({curve.repetition(value, "", 0).shape for value in curve.values})
    return [list(constants_for(_solver(curve, shape), shape)) for shape in map(parse_shape, shapes)]


def _refuse(name: str, _: object) -> NoReturn:
    raise LookupError(f'the job runs {name}, so its rule needs sources(..., methods=["{name}"])')


def allowing_only(files: Collection[str]) -> AbstractContextManager[None]:
    """Every solver whose file is not among these fails, so that no rule can leave one out."""
    named = {Path(file).resolve() for file in files}
    allowed = {solver for solver, path in SOLVERS.items() if path.resolve() in named}
    return solving_by(lambda one: one.solve if one in allowed else partial(_refuse, one.name))
