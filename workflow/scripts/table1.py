"""Write Table 1 as Markdown and LaTeX, and fill the README's places for tables."""

from pathlib import Path

from planelearn.files import write_text
from planelearn.study.jobs.process import start_job
from planelearn.study.report.blocks import as_latex, as_page
from planelearn.study.report.readme import with_tables
from planelearn.study.report.results import Results
from planelearn.study.report.table1 import main_tables

start_job(snakemake.log[0])
results = Results.of_files(snakemake.input.tables)
tables = list(main_tables(results))
write_text(Path(snakemake.output.markdown), as_page(*tables))
write_text(Path(snakemake.output.latex), as_latex(*tables))

# The README is no output of the rule, because Snakemake deletes those before it runs a job.
if (readme := results.folder.parent / "README.md").exists():
    text = readme.read_text(encoding="utf-8")
    if (filled := with_tables(text, results)) != text:
        write_text(readme, filled)
