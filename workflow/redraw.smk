"""The rules of report.smk alone, on the tables that a results folder has. It cannot measure."""

from planelearn.study.report.results import read_provenance

OUTPUT = Path(str(config["output"]))

try:
    TABLES = read_provenance(OUTPUT / "results")["tables"]
except ValueError as error:
    raise WorkflowError(str(error)) from None


pathvars:
    results=str(OUTPUT / "results"),
    figures=str(OUTPUT / "figures"),
    logs=str(OUTPUT / ".records/logs"),


report: "report/study.rst"


include: "rules/report.smk"


rule redraw:
    default_target: True
    input:
        FIGURE_FILES,
        PAGE_FILES,
        rules.readme.output,
