"""Read a results folder."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from planelearn.files import read_result

FORMAT_VERSION = 1


def read_provenance(folder: Path) -> dict[str, Any]:
    if not (folder / "provenance.json").exists():
        raise ValueError(f"{folder} holds no results; `snakemake all` makes them")
    provenance = json.loads((folder / "provenance.json").read_bytes())
    if provenance["format_version"] > FORMAT_VERSION:
        raise ValueError(f"{folder} was written by a newer planelearn")
    return provenance


@dataclass(frozen=True)
class Results:
    """The tables that a job has as its inputs. Other files in the folder may be out of date."""

    folder: Path
    tables: Collection[str]

    @classmethod
    def of_files(cls, paths: Sequence[str]) -> Self:
        return cls(Path(paths[0]).parent, [Path(path).stem for path in paths])

    def __contains__(self, name: str) -> bool:
        """A table with no rows, such as a failed job leaves, counts as absent."""
        return name in self.tables and len(self[name]) > 0

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.tables:
            raise KeyError(f"the table {name} is not among those that the chapter names")
        return read_result(self.folder / f"{name}.csv")
