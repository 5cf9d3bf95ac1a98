"""Write one Markdown page from the result files."""

from pathlib import Path

from planelearn.files import write_text
from planelearn.study.jobs.process import start_job
from planelearn.study.report.pages import page_text
from planelearn.study.report.results import Results

start_job(snakemake.log[0])
results = Results.of_files(snakemake.input.tables)
write_text(Path(snakemake.output[0]), page_text(snakemake.wildcards.page, results))
