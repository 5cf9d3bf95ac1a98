"""Draw one figure from the result files."""

from functools import partial
from pathlib import Path

from planelearn.io.figures import curve_figure, save
from planelearn.study.jobs.process import start_job
from planelearn.study.report.pages import plots_for
from planelearn.study.report.results import Results

start_job(snakemake.log[0])
results = Results.of_files(snakemake.input.tables)
plot, chapter = plots_for(results.tables)[snakemake.wildcards.figure]
# If the job that measures the chapter's table failed, the figure says that no run finished.
draw = partial(plot.draw, results) if chapter.tables[0] in results else partial(curve_figure, [])
save(draw, *map(Path, snakemake.output))
