"""Write Table 1 as Markdown and LaTeX."""

from pathlib import Path

from planelearn.files import write_text
from planelearn.study.jobs.process import start_job
from planelearn.study.report.blocks import as_latex, as_page
from planelearn.study.report.results import Results
from planelearn.study.report.table1 import main_tables

start_job(snakemake.log[0])
results = Results.of_files(snakemake.input.tables)
tables = list(main_tables(results))
write_text(Path(snakemake.output.markdown), as_page(*tables))
write_text(Path(snakemake.output.latex), as_latex(*tables))
