"""Fill the tables of the README in the output folder, if there is one."""

from planelearn.files import write_text
from planelearn.study.jobs.process import start_job
from planelearn.study.report.readme import with_tables
from planelearn.study.report.results import Results

start_job(snakemake.log[0])
results = Results.of_files(snakemake.input.tables)
if (readme := results.folder.parent / "README.md").exists():
    text = readme.read_text(encoding="utf-8")
    if (filled := with_tables(text, results)) != text:
        write_text(readme, filled)
