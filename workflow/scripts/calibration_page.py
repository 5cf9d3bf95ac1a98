"""Publish the calibration's tables, with a page that sums them up."""

from pathlib import Path

from planelearn.files import read_result, write_table, write_text
from planelearn.study.jobs.process import start_job
from planelearn.study.report.calibration import calibration_page

start_job(snakemake.log[0])
cases, held_out = (read_result(Path(snakemake.input[name])) for name in ("calibration", "held_out"))
write_table(Path(snakemake.output.calibration), cases)
write_table(Path(snakemake.output.held_out), held_out)
write_text(Path(snakemake.output.page), calibration_page(cases, held_out))
