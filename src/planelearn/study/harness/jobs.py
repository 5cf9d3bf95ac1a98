"""Cut a config into jobs. A job's record is named by a hash of all that it depends on.

So an edit to the code that a job runs, or to its settings, asks for a new record, and nothing else
does.
"""

import json
import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from planelearn.compiled.sources import PACKAGE, digest, imports_from, with_imports
from planelearn.datasets.planted import split_rate
from planelearn.files import write_text
from planelearn.learning.sizes import CALIBRATED, constants_for
from planelearn.solvers.contract import Solver
from planelearn.solvers.registry import SOLVERS, find_solver, learner_for
from planelearn.solvers.shapes import Shape, parse_shape
from planelearn.study.harness import runs
from planelearn.study.harness.experiment import Tables, experiment_file, find_experiment
from planelearn.study.harness.machine import processor
from planelearn.study.harness.settings.config import Config
from planelearn.study.harness.settings.curve import Curve
from planelearn.study.harness.user_code import file_of, is_reference
from planelearn.study.harness.warming import WarmUpError

_LIBRARIES = ("numba", "numpy", "scipy", "scikit-learn")
# Drawing measures nothing, and a new line in the registry changes no curve.
_UNMEASURED = {
    *PACKAGE.glob("study/report/*.py"),
    *(PACKAGE / name for name in ("io/figures.py", "io/fit_plot.py", "solvers/registry.py")),
    PACKAGE / "__init__.py",
}


class Job(NamedTuple):
    label: str
    measure: partial[Tables]
    sources: Callable[[], set[Path]]
    reads_clock: bool = True  # such a job has the machine to itself
    constants: object = None

    @property
    def name(self) -> str:
        return re.sub(r"[^A-Za-z0-9-]", "_", self.label)

    def record(self, output: Path, shared: bool) -> Path:
        facts = self.measure.args, self.constants, shared, *map(version, _LIBRARIES)
        return output / ".records" / f"{self.name}-{digest(self.sources(), *facts)}.json"


def _library_and(path: Path) -> set[Path]:
    ours = with_imports(path, *SOLVERS.values(), leaving_out=_UNMEASURED)
    return ours | {CALIBRATED}


def _users_sources(path: Path) -> set[Path]:
    own = with_imports(path, root=path.parent)
    if any(imports_from(file, PACKAGE.parent) for file in own):
        own |= with_imports(PACKAGE / "__init__.py", *SOLVERS.values()) | {CALIBRATED}
    return own


def _solver(curve: Curve, shape: Shape) -> Solver:
    """The one whose code or constants the curve depends on."""
    if curve.is_outside:
        return learner_for(shape)
    return find_solver(curve.method, shape)


def _curve_sources(curve: Curve) -> set[Path]:
    sources = with_imports(Path(runs.__file__), leaving_out=_UNMEASURED)
    if not curve.is_outside:
        sources |= with_imports(SOLVERS[_solver(curve, parse_shape(curve.shape))])
    names = curve.method, *(split_rate(name)[0] for name in curve.distributions)
    return sources.union(*(_users_sources(file_of(name)) for name in filter(is_reference, names)))


def _jobs(config: Config) -> Iterator[Job]:
    for kind, listed in (("scaling", config.scaling), ("accuracy", config.accuracy)):
        for curve in listed:
            shape = parse_shape(curve.cell(curve.values[-1], "", 0).shape)
            solver = _solver(curve, shape)
            along = curve.shape if curve.vary == "epsilon" else curve.vary
            yield Job(
                f"{kind}-{curve.method[-60:]}-{along}",
                partial(runs.curve_tables, curve, config.limits, kind),
                partial(_curve_sources, curve),
                reads_clock=kind == "scaling",
                constants=[constants_for(solver, one) for one in (shape, parse_shape(curve.shape))],
            )
    for key, settings in config.experiments.items():
        experiment, path = find_experiment(key), experiment_file(key)
        assert experiment is not None and path is not None
        parts: list[tuple[str, ...]] = [(name,) for name in experiment.parts] or [()]
        for part in parts:
            measure = partial(experiment.measure, settings, config.limits, *part)
            sources = partial(_library_and, path)
            yield Job("-".join([key, *part]), measure, sources, experiment.reads_clock)


def plan_jobs(config: Config, prefix: str = "") -> dict[Path, Job]:
    """Jobs by the path of their record. With a prefix, only those whose names begin it."""
    wanted = (job for job in _jobs(config) if not prefix or prefix.startswith(job.name))
    return {job.record(config.output, config.share_machine): job for job in wanted}


def run_job(config: Config, record: Path) -> None:
    job = plan_jobs(config, record.name).get(record)
    if job is None:
        raise ValueError("the source was edited after the run was planned; start it again")
    start, failure = time.perf_counter(), None
    try:
        tables = job.measure()
    except WarmUpError as error:
        tables, failure = {}, str(error)
    has_errors = any("error" in list(table.get("status", ())) for table in tables.values())
    content = {
        "cpu": processor(),
        "seconds": time.perf_counter() - start,
        "tables": {name: table.to_csv(index=False) for name, table in tables.items()},
        "failure": failure,
        "has_errors": has_errors or failure is not None,
    }
    write_text(record, json.dumps(content))
