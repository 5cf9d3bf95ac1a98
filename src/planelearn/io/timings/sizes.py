"""Decide which parameter of each program is its size."""

import re
import warnings

import numpy as np
import pandas as pd

from planelearn.io.cells import shown
from planelearn.io.timings.runs import SUFFIX

_SIZE = re.compile(rf"(-?[\d.]+(?:[eE][-+]?\d+)?) ?({SUFFIX}?)")
_WRAPPED = r"^(?:UNSERIALIZABLE\[)?(?:(?:np|numpy)\.\w+\()?|[)\]]+$"  # as in np.int64(16)
_THREADS = re.compile(r"(n|num)?_?(threads?|jobs|workers|cores|procs)|j")


def _plain(name: str) -> str:
    return name.strip().casefold().removeprefix("parameter_")


def as_sizes(texts: pd.Series) -> pd.Series:
    """NaN where a text is none. A k stands for 1024 among powers of two, and otherwise for 1000."""
    parts = (
        texts.astype(str).str.replace(_WRAPPED, "", regex=True).str.extract(f"^{_SIZE.pattern}$")
    )
    numbers, suffixes = pd.to_numeric(parts[0], errors="coerce"), parts[1].fillna("").str.lower()
    is_binary = (np.frexp(numbers[numbers > 0])[0] == 0.5).all() | suffixes.str.contains("i")
    powers = suffixes.str[:1].map({"": 0, "k": 1, "m": 2, "g": 3})
    return numbers * np.where(is_binary, 1024.0, 1000.0) ** powers


def _size_parameter(values: pd.DataFrame, asked: str | None) -> str | None:
    """Of one program's numeric parameters: n or size, or else the one with the most values."""
    if asked is not None:
        return next((name for name in values if _plain(name) == _plain(asked)), None)
    counts = values.nunique()
    named = [name for name in values if _plain(name) in ("n", "size") and counts[name] > 1]
    most = named or list(counts.index[counts == counts.max()])
    ratios = values[most].div(values[most[0]], axis=0).round(9) if most else values
    if (ratios.nunique() > 1).any():  # those in proportion have the same exponent
        raise ValueError(f"say which of the parameters {shown(*most)} is the size, with --size")
    return most[0] if most else None


def size_names(parameters: pd.DataFrame, programs: pd.Series, asked: str | None) -> pd.Series:
    """For each row, or None. A count of threads is a setting of the run, if there is any other."""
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
        names[own.index] = _size_parameter(own.dropna(axis=1), asked)
    if names.isna().all():
        there = shown(*parameters) or "no parameters"
        raise ValueError(f"no benchmark has a number for {asked or 'a size'}; it has {there}")
    return names
