"""Call a function of planelearn/study/analyse. The rule's named inputs are its arguments."""

from pathlib import Path
from pkgutil import resolve_name

from planelearn.files import read_result, write_table
from planelearn.study.jobs.process import start_job

start_job(snakemake.log[0])
function = resolve_name(f"planelearn.study.analyse.{snakemake.params.function}")
paths = {name: path for name, path in snakemake.input.items() if name != "code"}
tables = {name: read_result(Path(path)) for name, path in paths.items()}
write_table(Path(snakemake.output[0]), function(**tables, **snakemake.params.get("options", {})))
