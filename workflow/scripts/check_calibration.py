"""Fail if a guarantee that `learn` claims was not shown to hold."""

from pathlib import Path

from planelearn.files import read_result
from planelearn.study.jobs.process import start_job
from planelearn.study.measure.calibration import check_guarantees

start_job(snakemake.log[0])
check_guarantees(read_result(Path(snakemake.input.held_out)))
