"""`snakemake all` measures the study and writes its results. See docs/workflow.md."""


if "curves" not in config:

    configfile: Path(workflow.basedir) / "config/default.yaml"


report: "workflow/report/study.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/reach.smk"
include: "workflow/rules/curves.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/rivals.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/calibration.smk"
include: "workflow/rules/commands.smk"


rule all:
    default_target: True
    input:
        tables=expand("<results>/{table}.csv", table=TABLES),
        figures=FIGURE_FILES,
        pages=PAGE_FILES,
        readme=rules.readme.output,
        provenance="<results>/provenance.json",
        # The results are committed and the measurements are not. Without this line, Snakemake
        # would find a fresh clone's results in place and measure nothing.
        measurements=[str(path) for outputs in job_outputs() for path in outputs.values()],


onstart:
    start_run()


onsuccess:
    end_run()


onerror:
    end_run()
