"""Put the rows of the input tables into one."""

from pathlib import Path

import pandas as pd

from planelearn.files import read_result, write_table
from planelearn.study.jobs.process import start_job

start_job(snakemake.log[0])
parts = [read_result(Path(path)) for path in snakemake.input]
parts = [part for part in parts if len(part)] or parts
table = (
    pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=snakemake.params.columns)
)
write_table(Path(snakemake.output[0]), table)
