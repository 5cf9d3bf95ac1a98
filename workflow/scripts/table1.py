"""Write Table 1 as Markdown and LaTeX."""

from pathlib import Path

from planelearn.files import write_text
from planelearn.study.jobs.process import start_job
from planelearn.study.report.blocks import as_latex, as_page
from planelearn.study.report.results import Results
from planelearn.study.report.table1 import bounds_table, main_tables

start_job(snakemake.log[0])
results = Results.of_files(snakemake.input.tables)
tables = list(main_tables(results))
write_text(Path(snakemake.output.markdown), as_page(*tables))
# A run without the published learners has no short table, and gets its own curves instead.
if "table1" in results and len((short := bounds_table(results)).cells):
    tables = [short]
write_text(Path(snakemake.output.latex), as_latex(*tables))
