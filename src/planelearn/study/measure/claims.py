"""Run one family of checks of the paper's and the tutorial's claims."""

import inspect
import traceback
import warnings
import zlib
from collections.abc import Callable
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd

from planelearn.learning.fitting import EmptyRegionWarning
from planelearn.learning.guarantee import NoGuaranteeWarning
from planelearn.study.claims.families import FAMILIES, Family
from planelearn.study.claims.findings import Finding, Report, Series
from planelearn.study.claims.trivial import with_trivial_rivals
from planelearn.study.config.sections import Limits, Trials
from planelearn.study.measure import Tables

Check = Callable[..., Report]
Settings = Trials

_COLUMNS = [
    *("family", "claim", "source", "expected", "measured", "ci_low", "ci_high", "trials"),
    *("verdict", "check", "passed_by"),
]


def checks_of(family: Family) -> list[Check]:
    modules = (import_module(f"planelearn.study.claims.{name}") for name in family.modules)
    return [check for module in modules for check in module.CHECKS]


def run_check(check: Check, trials: int, **trusted: object) -> Report:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EmptyRegionWarning)
        warnings.simplefilter("ignore", NoGuaranteeWarning)
        yield from check(
            trials, np.random.default_rng(zlib.crc32(check.__name__.encode())), **trusted
        )


def _claim_row(finding: Finding) -> dict[str, object]:
    measured = zip(("measured", "ci_low", "ci_high", "trials"), finding.measured, strict=True)
    stated = {"claim": finding.claim, "source": finding.source, "expected": str(finding.expected)}
    return {**stated, **dict(measured), "verdict": finding.verdict, "passed_by": finding.passed_by}


def _line_rows(series: Series) -> list[dict[str, object]]:
    shared = {**series.panel._asdict(), "name": series.name, "is_guide": series.is_guide}
    return [
        shared | {"x": x, "y": y, "ci_low": low, "ci_high": high}
        for x, (y, low, high, _) in zip(series.x, series.y, strict=True)
    ]


def measure(settings: Settings, limits: Limits, family: str) -> Tables:
    claims, lines, named = [], [], {"family": FAMILIES[family].title}
    for check in checks_of(FAMILIES[family]):
        source = {"check": check.__name__}
        try:
            run = partial(run_check, check, settings.trials)
            for item in with_trivial_rivals(run, inspect.signature(check).parameters):
                if isinstance(item, Finding):
                    claims.append(named | _claim_row(item) | source)
                else:
                    lines += [named | row for row in _line_rows(item)]
        except Exception as error:  # a failing solver costs only the checks that run it
            traceback.print_exc()
            failed = {"claim": f"The check failed: {error!r}", "verdict": "error"}
            claims.append({**named, **failed, **source})
    return {
        "claims": pd.DataFrame(claims, columns=_COLUMNS).round(8),
        "claim_curves": pd.DataFrame(lines).round(8),
    }
