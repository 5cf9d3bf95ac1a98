"""Each job's record of what measured it, and the provenance that is gathered from those."""

import json
import os
import platform
import subprocess
from collections.abc import Collection, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from planelearn.compiled.sources import PACKAGE, digest
from planelearn.files import write_text
from planelearn.study.harness.machine import processor
from planelearn.study.report.results import FORMAT_VERSION

Record = dict[str, Any]

_TOOLS = ("planelearn", "llvmlite", "pandas", "snakemake")


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(PACKAGE), *arguments]
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()


def _commit(code: Collection[str]) -> str | None:
    """None unless the package runs from a checkout."""
    ours = [file for file in code if Path(file).is_relative_to(PACKAGE)]
    try:
        _git("ls-files", "--error-unmatch", "__init__.py")
        edits = _git("status", "--porcelain", "--", *ours)
        return _git("rev-parse", "--short", "HEAD") + (" with edits" if edits else "")
    except (OSError, subprocess.CalledProcessError):
        return None


def new_record(code: Collection[str], libraries: Mapping[str, str]) -> Record:
    return {
        "commit": _commit(code),
        "source_hash": digest(map(Path, code)),
        "cpu": processor(),
        "python": platform.python_version(),
        "packages": {name: version(name) for name in _TOOLS} | dict(libraries),
    }


def write_json(path: Path, content: Record) -> None:
    write_text(path, json.dumps(content, indent=1) + "\n")


def provenance(jobs: dict[str, Record], config: Record, files: Collection[str]) -> Record:
    """`files` are all that the run writes, relative to its output folder."""
    records = list(jobs.values())
    packages: dict[str, set[str]] = {}
    for name, number in (item for record in records for item in record["packages"].items()):
        packages.setdefault(name, set()).add(number)
    kept = "commit", "cpu", "tables"
    return {
        "format_version": FORMAT_VERSION,
        "source_hash": digest([], *(record["source_hash"] for record in records)),
        "cpu": sorted({record["cpu"] for record in records}),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": " and ".join(sorted({record["python"] for record in records})),
        "packages": {name: " and ".join(sorted(found)) for name, found in packages.items()},
        "tables": [Path(file).stem for file in files if file.endswith(".csv")],
        "job_seconds": {name: record["seconds"] for name, record in jobs.items()},
        "failed_jobs": {name: one["failure"] for name, one in jobs.items() if one["failure"]},
        "jobs": {
            name: {key: record[key] for key in kept} | {"versions": _versions(record)}
            for name, record in jobs.items()
        },
        "config": config,
        "files": sorted(files),
    }


def _versions(record: Record) -> str:
    found = {"python": record["python"], **record["packages"]}
    return ", ".join(f"{name} {number}" for name, number in found.items())
