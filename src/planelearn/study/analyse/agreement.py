"""Whether two result folders agree: counts exactly, and exponents within their intervals."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

_CURVE = ("method", "shape", "distribution")
# Each table's keys, and the columns that a seed decides.
_COUNTED = {
    "runs": (
        ("experiment", *_CURVE, "epsilon", "seed"),
        ("sample_size", "net_size", "operations", "excess_error", "vertices"),
    ),
    "phases": ((*_CURVE, "epsilon", "seed", "phase"), ("operations", "share_run")),
    "reach_errors": (
        ("method", "shape", "error", "family", "seed"),
        ("examples", "net", "excess"),
    ),
    "real": (("dataset", "shape", "method", "split"), ("errors", "held_out_error", "vertices")),
    "splitting": (("resolution", "height", "distribution"), ("splits", "operations")),
    "claims": (("source", "claim"), ("measured", "trials", "verdict")),
    "rivals_optimum": (("method", "shape", "examples", "seed"), ("errors",)),
}
_COUNTED["sweeps"] = _COUNTED["runs"]
_SLOPES = ("table1", "exponents", "sweep_exponents")
_TIME_SHARE = 0.1  # by which slopes of time may differ between machines
_MACHINE_LIMITS = ("timeout", "memory", "skipped")


class Comparison(NamedTuple):
    table: str
    compared: int
    unfinished: int  # rows that one machine had no time or memory for
    differences: list[str]


def _read(path: Path, keys: tuple[str, ...], values: tuple[str, ...]) -> pd.DataFrame:
    try:
        table = pd.read_csv(path).dropna(how="all")
    except ValueError as error:
        raise ValueError(f"{path} is not a result table: {error}") from None
    if missing := [name for name in (*keys, *values) if name not in table]:
        raise ValueError(
            f"{path} has no column {', '.join(missing)}; it must be comma-separated, with the "
            "header that the workflow wrote on its first line"
        )
    if "vary" in table:  # a sweep's rows share their epsilon
        along = table["vary"] + table.get("value", pd.Series("", table.index)).map(" {}".format)
        table["distribution"] += (" " + along).where(table["vary"] != "epsilon", "")
    if table.duplicated(list(keys)).any():
        raise ValueError(f"{path} has two rows for one {', '.join(keys)}")
    return table.assign(status=table.get("status", "ok")).set_index(list(keys))


def _paired(
    folders: tuple[Path, Path], name: str, keys: tuple[str, ...], values: tuple[str, ...]
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """The rows that both tables have, and a difference for each that only one has."""
    first, second = (_read(folder / f"{name}.csv", keys, values) for folder in folders)
    lone = [
        f"{_named(key)}: only in {folder}"
        for folder, own, other in ((folders[0], first, second), (folders[1], second, first))
        for key in own.index[~own.index.isin(other.index)]
    ]
    shared = first.index[first.index.isin(second.index)]
    return first.reindex(shared), second.reindex(shared), lone


def _named(key: tuple[object, ...]) -> str:
    return " ".join(map(str, key))


def _counts(folders: tuple[Path, Path], name: str) -> tuple[Comparison, list[str]]:
    keys, values = _COUNTED[name]
    first, second, lone = _paired(folders, name, keys, values)
    finished = ~(first["status"].isin(_MACHINE_LIMITS) | second["status"].isin(_MACHINE_LIMITS))
    differences = []
    for column in ("status", *values):
        a, b = first.loc[finished, column], second.loc[finished, column]
        unequal = (a != b) & (a.notna() | b.notna())
        pairs = zip(a.index[unequal], a[unequal], b[unequal], strict=True)
        differences += [f"{_named(key)}: {column} is {x} and {y}" for key, x, y in pairs]
    return Comparison(name, int(finished.sum()), int((~finished).sum()), differences), lone


class SlopePair(NamedTuple):
    key: tuple[str, ...]  # the curve, and last the measure
    first: Any
    second: Any
    agree: bool | None  # None if either has no slope


def _paired_slopes(
    folders: tuple[Path, Path], name: str
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    return _paired(folders, name, (*_CURVE, "measure"), ("exponent", "ci_low", "ci_high"))


def slope_pairs(folders: tuple[Path, Path], name: str, lenient: bool) -> Iterator[SlopePair]:
    """Intervals must overlap. On one fixed window, `lenient` asks what another machine can give."""
    first, second, _ = _paired_slopes(folders, name)
    for (key, a), (_, b) in zip(first.iterrows(), second.iterrows(), strict=True):
        gap = abs(a["exponent"] - b["exponent"])
        agree = a["ci_low"] <= b["ci_high"] and b["ci_low"] <= a["ci_high"]
        if lenient and key[-1] == "operations":
            agree = gap <= 0.002
        elif lenient:
            agree = agree or gap <= _TIME_SHARE * abs(a["exponent"])
        yield SlopePair(key, a, b, None if pd.isna(gap) else bool(agree))


def _slopes(folders: tuple[Path, Path], name: str) -> tuple[Comparison, list[str]]:
    pairs = list(slope_pairs(folders, name, lenient=name == "table1"))
    text = "{exponent:g} [{ci_low:g}, {ci_high:g}]".format
    differences = [
        f"{_named(key)}: {text(**a)} and {text(**b)}"
        for key, a, b, agree in pairs
        if agree is False
    ]
    fitted = sum(pair.agree is not None for pair in pairs)
    return Comparison(name, fitted, len(pairs) - fitted, differences), _paired_slopes(
        folders, name
    )[2]


def results_in(folder: Path, needed: str = "runs.csv") -> Path:
    for candidate in (folder, folder / "results"):
        if (candidate / needed).is_file():
            return candidate
    raise ValueError(f"{folder} is not a result folder: it holds no {needed}")


def compare_folders(
    first: Path, second: Path, counts_only: bool, shared: bool = False
) -> Iterator[Comparison]:
    """With `shared`, a row or a table that only one folder has is no difference."""
    folders = results_in(first), results_in(second)
    for name in [*_COUNTED, *_SLOPES * (not counts_only)]:
        holders = [folder for folder in folders if (folder / f"{name}.csv").exists()]
        if len(holders) == 2:
            found, lone = (_counts if name in _COUNTED else _slopes)(folders, name)
            yield found._replace(differences=lone * (not shared) + found.differences)
        elif holders and not shared:
            yield Comparison(name, 0, 0, [f"the table is only in {holders[0]}"])
