"""Call `measure` in planelearn/study/measure/MODULE.py, and save its tables and a record."""

import time
from importlib import import_module
from pathlib import Path

import pandas as pd
from pydantic import validate_call

from planelearn.files import write_table
from planelearn.study.harness.warming import WarmUpError
from planelearn.study.jobs.dependencies import allowing_only
from planelearn.study.jobs.process import start_job
from planelearn.study.jobs.records import new_record, write_json

start_job(snakemake.log[0])
params, paths = snakemake.params, dict(snakemake.output.items())
record_path, record = paths.pop("record"), new_record(snakemake.input.code, params.libraries)
measure = validate_call(import_module(f"planelearn.study.measure.{params.module}").measure)

start, failure = time.perf_counter(), None
try:
    with allowing_only(snakemake.input.code):
        tables = measure(params.settings, params.run["limits"], **params.get("options", {}))
except WarmUpError as error:
    tables, failure = dict.fromkeys(paths, pd.DataFrame()), str(error)

for name, path in paths.items():
    write_table(Path(path), tables[name])
endings = [table.filter(["status", "verdict"]) for table in tables.values()]
record |= {
    "seconds": round(time.perf_counter() - start, 1),
    "tables": " ".join(Path(path).stem for path in paths.values()),
    "failure": failure,
    "has_errors": bool(failure) or any("error" in ending.to_numpy(object) for ending in endings),
}
write_json(Path(record_path), record)
