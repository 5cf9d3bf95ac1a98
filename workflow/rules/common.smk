"""The settings, the jobs that they ask for, and the helpers that the rules use."""

import math
import re
import sys
import zlib

from planelearn.learning.sizes import CALIBRATED
from planelearn.study.claims.families import FAMILIES
from planelearn.study.config.curve import Curve
from planelearn.study.config.schema import read_config, retired_keys
from planelearn.study.harness.user_code import is_reference
from planelearn.study.jobs.dependencies import (
    curve_constants,
    curve_sources,
    entrant_sources,
    experiment_libraries,
    libraries,
    sources,
)
from planelearn.study.jobs.folder import Folder, forget_errors
from planelearn.study.measure.curves import COLUMNS as RUN_COLUMNS
from planelearn.study.measure.real import shapes_by_method

# `snakemake calibrate` writes this file. It is read here, and is no rule's input, so that `all`
# never starts to tune.
TUNED_FILE = Path(workflow.basedir) / "config/tuned.csv"

try:
    SETTINGS = read_config(dict(config))
    # The learners of reach.smk, each with its tuned settings.
    RACES = SETTINGS.reach.races(TUNED_FILE) if "reach" in SETTINGS.experiments else {}
except ValueError as error:
    raise WorkflowError(str(error)) from None

if workflow.is_main_process and (retired := retired_keys(config)):
    logger.warning(f"Note: `make bench` now takes the timings of {', '.join(retired)}.")

SECTIONS = SETTINGS.model_dump(mode="json", exclude={"output"}, exclude_none=True)
RUN = {key: SECTIONS[key] for key in ("limits", "share_machine")}
FOLDER = Folder(SETTINGS.output)

# For a cluster's scheduler.
MEGABYTES = SETTINGS.limits.megabytes + 500
MINUTES = max(15, math.ceil(SETTINGS.budget_minutes / 2))


pathvars:
    results=str(SETTINGS.output / "results"),
    figures=str(SETTINGS.output / "figures"),
    records=str(SETTINGS.output / ".records"),
    logs=str(SETTINGS.output / ".records/logs"),


wildcard_constraints:
    method=r"[\w-]+",
    shape=r"[\w-]+",
    family=r"[\w-]+",
    axis=r"\w+",


def whole_machine(wildcards):
    """The threads of a job that reads the clock, so that nothing runs beside it."""
    return 1 if SETTINGS.share_machine else workflow.cores


def as_wildcard(name):
    """Two paths to a user's code may look alike without their punctuation, so they get a hash."""
    plain = re.sub(r"[^A-Za-z0-9-]+", "_", name[-60:]).strip("_")
    return f"{plain}_{zlib.crc32(name.encode()):08x}" if ":" in name else plain


def by_family(curves):
    """Each curve once for each of its families of distributions, by its wildcards."""
    found = {}
    for curve in curves:
        for family in curve.distributions:
            optimum = curve.optimum if is_reference(family) else None
            key = as_wildcard(curve.method), curve.shape, as_wildcard(family), curve.vary
            found[key] = curve.model_copy(update={"distributions": (family,), "optimum": optimum})
    return found


# The curves that each rule of curves.smk measures.
CURVES = {
    "scaling": by_family(curve for curve in SETTINGS.scaling if curve.vary == "epsilon"),
    "sweep": by_family(curve for curve in SETTINGS.scaling if curve.vary != "epsilon"),
    "accuracy": by_family(SETTINGS.accuracy),
    "search": by_family(
        # Without the settings of its whole runs, so that a change to those does not time it again.
        Curve(
            **curve.model_dump(include={"method", "shape", "search"}),
            distributions=curve.distributions[:1],
            at=curve.search.inverse_epsilon,
        )
        for curve in SETTINGS.scaling
        if curve.search
    ),
}

# The wildcards of every measuring job, by its rule. An experiment's rule is named as its key in the
# config, and has one job unless it is given wildcards here.
JOBS = {
    name: [dict(zip(("method", "shape", "family", "axis"), key)) for key in curves]
    for name, curves in CURVES.items()
}
JOBS |= {key: [{}] for key in SETTINGS.experiments if key != "reach"}
if RACES:
    JOBS["reach_times"] = JOBS["reach_errors"] = [{"method": m, "shape": shape} for m, shape in RACES]
if "claims" in JOBS:
    JOBS["claims"] = [{"family": family} for family in FAMILIES]
if "real" in JOBS:
    JOBS["real"] = [{"method": method} for method in shapes_by_method(SETTINGS.real)]


def job_outputs(*rule_names):
    """The named outputs of each measuring job, of these rules or else of all."""
    return [
        {name: path.format(**wildcards) for name, path in getattr(rules, rule).output.items()}
        for rule in rule_names or JOBS
        for wildcards in JOBS.get(rule, ())
    ]


def measured(output, *rule_names):
    """The files that the jobs of these rules, or else of all, write under this output's name."""
    return [outputs[output] for outputs in job_outputs(*rule_names) if output in outputs]


def curve_of(rule, wildcards):
    axis = wildcards.get("axis", "epsilon")
    return CURVES[rule][wildcards.method, wildcards.shape, wildcards.family, axis]


def curve_code(rule, module):
    """An input function: the module, the curve's own solver, and all that these import."""
    return lambda wildcards: curve_sources(f"measure/{module}.py", curve_of(rule, wildcards))


def curve_params(rule, module, **options):
    """The params of a curve's job. A change to any of them measures the curve again."""
    unused = set() if rule == "search" else {"search"}
    return {
        "module": module,
        "settings": lambda w: curve_of(rule, w).model_dump(mode="json", exclude=unused),
        "constants": lambda w: curve_constants(curve_of(rule, w)),
        "libraries": lambda w: libraries(curve_code(rule, module)(w)),
        "options": options,
        "run": RUN,
    }


def race_code(module):
    """An input function: the module, the learner's code, and that of any stand-in."""

    def code(wildcards):
        race = RACES[wildcards.method, wildcards.shape]
        stand_in = race.stand_in and race.stand_in.method
        return entrant_sources(f"measure/{module}.py", race.method, stand_in)

    return code


def race_params(module, *unused):
    return {
        "module": module,
        "settings": lambda w: RACES[w.method, w.shape].model_dump(mode="json", exclude=set(unused)),
        "libraries": lambda w: libraries(race_code(module)(w)),
        "run": RUN,
    }


def experiment_params(key):
    """The params of an experiment's job. A change to any of them measures it again."""
    return {
        "module": key,
        "settings": SECTIONS.get(key),
        "libraries": lambda wildcards: experiment_libraries(key),
        "run": RUN,
    }


def claims_code(wildcards):
    family = FAMILIES[wildcards.family]
    checks = [f"claims/{module}.py" for module in family.modules]
    return sources("measure/claims.py", *checks, methods=family.methods)


def start_run():
    try:
        FOLDER.open()
    except ValueError as error:
        raise WorkflowError(str(error)) from None
    logger.info(
        f"Budget: {SETTINGS.budget_minutes:g} minutes on two cores for the whole study. A "
        f"repetition is stopped at {SETTINGS.limits.seconds:g} s or {SETTINGS.limits.megabytes} "
        "MB. Keep the machine otherwise idle."
    )


def end_run():
    FOLDER.remove_stale_results()
    if flawed := forget_errors(measured("record")):
        logger.warning(f"These met errors, and will be measured again by `snakemake all`: {', '.join(flawed)}")
