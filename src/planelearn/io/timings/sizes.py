"""Decide which parameter of each program is its size."""

import re
import warnings

import numpy as np
import pandas as pd

from planelearn.io.cells import shown
from planelearn.io.timings.runs import INVERTED, SUFFIX, Runs

_SIZE = re.compile(rf"(-?[\d.]+(?:[eE][-+]?\d+)?) ?({SUFFIX}?)")
_WRAPPED = r"^(?:UNSERIALIZABLE\[)?(?:(?:np|numpy)\.\w+\()?|[)\]]+$"  # as in np.int64(16)
_GROUPING = r"_(?=\d{3})"  # as in 10_000
_LEAST_RISE = 0.1  # in log time, for a standard deviation of a parameter's ranks
_THREADS = re.compile(r"(n|num)?_?(threads?|jobs|workers|cores|procs)|j")


def _plain(name: str) -> str:
    return name.strip().casefold().removeprefix("parameter_")


def as_sizes(texts: pd.Series) -> pd.Series:
    """NaN where a text is none. A k stands for 1024 among powers of two, and otherwise for 1000."""
    plain = texts.astype(str).str.replace(f"{_WRAPPED}|{_GROUPING}", "", regex=True)
    parts = plain.str.extract(f"^{_SIZE.pattern}$")
    numbers, suffixes = pd.to_numeric(parts[0], errors="coerce"), parts[1].fillna("").str.lower()
    is_binary = (np.frexp(numbers[numbers > 0])[0] == 0.5).all() | suffixes.str.contains("i")
    powers = suffixes.str[:1].map({"": 0, "b": 0, "k": 1, "m": 2, "g": 3})
    return numbers * np.where(is_binary, 1024.0, 1000.0) ** powers


def _rising(values: pd.DataFrame, times: pd.Series) -> list[str]:
    """The parameters along which the time grows, as it does not along threads or seeds."""
    ranks = values.loc[:, values.nunique() > 1].rank()
    signs = [-1 if _plain(name) in INVERTED else 1 for name in ranks]
    design = ((ranks - ranks.mean()) / ranks.std()).to_numpy(float)
    rises = np.linalg.lstsq(design, np.log(times.clip(1e-300, 1e300)))[0] * signs
    return list(ranks.columns[rises > _LEAST_RISE])


def _size_parameter(values: pd.DataFrame, times: pd.Series, asked: str | None) -> str | None:
    """Of one program's parameters: n or size, or else the rising one with the most values."""
    if asked is not None:
        return next((name for name in values if _plain(name) == _plain(asked)), None)
    counts = values.nunique()
    named = [name for name in values if _plain(name) in ("n", "size") and counts[name] > 1]
    counts = counts[_rising(values, times) or counts.index]
    most = named or list(counts.index[counts == counts.max()])
    ratios = values[most].div(values[most[0]], axis=0).round(9) if most else values
    if (ratios.nunique() > 1).any():  # those in proportion have the same exponent
        raise ValueError(f"say which of the parameters {shown(*most)} is the size, with --size")
    return most[0] if most else None


def size_names(runs: Runs, asked: str | None) -> pd.Series:
    """For each row, or None. A count of threads is a setting of the run, if there is any other."""
    # A command has its parameters filled in, so it tells no family of runs.
    parameters, programs = (
        runs.parameters,
        runs.programs.get("name", pd.Series("", runs.times.index)),
    )
    values = pd.DataFrame({name: as_sizes(own) for name, own in parameters.items()}, programs.index)
    values = values.dropna(axis=1, how="all")
    threads = [name for name in values if _THREADS.fullmatch(_plain(name))]
    if asked is None and len(threads) < values.shape[1]:
        values = values.drop(columns=threads)
    elif asked is None and threads:
        warnings.warn("no parameter is a size, so the count of threads stands in", stacklevel=1)
    names = pd.Series(None, programs.index, object)
    kinds = [programs, *(own.notna() for _, own in parameters.items())]
    for _, own in values.groupby(kinds, sort=False):
        names[own.index] = _size_parameter(own.dropna(axis=1), runs.times[own.index], asked)
    if names.isna().all():
        there = shown(*parameters) or "no parameters"
        raise ValueError(f"no benchmark has a number for {asked or 'a size'}; it has {there}")
    return names
