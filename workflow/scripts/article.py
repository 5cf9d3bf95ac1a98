"""Write the front page of the results."""

from pathlib import Path

from planelearn.files import write_text
from planelearn.study.jobs.process import start_job
from planelearn.study.report.article import front_page
from planelearn.study.report.results import Results

start_job(snakemake.log[0])
tables = [Path(path).stem for path in snakemake.input.tables]
results = Results(Path(snakemake.input.provenance).parent, tables)
prose = Path(snakemake.input.prose).read_text(encoding="utf-8")
write_text(Path(snakemake.output[0]), front_page(prose, results, snakemake.params.all_tables))
