"""Gather the jobs' records into provenance.json."""

import json
from pathlib import Path

from planelearn.study.jobs.process import start_job
from planelearn.study.jobs.records import provenance, write_json

start_job(snakemake.log[0])
jobs = {
    path.rpartition(".records/")[2].removesuffix("/record.json"): json.loads(
        Path(path).read_bytes()
    )
    for path in snakemake.input.records
}
write_json(
    Path(snakemake.output[0]), provenance(jobs, snakemake.params.config, snakemake.params.files)
)
