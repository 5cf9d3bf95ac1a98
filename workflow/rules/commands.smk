"""Targets that work on the results as they stand, and never measure."""

REDRAW = [
    *(sys.executable, "-m", "snakemake", "--config", f"output={SETTINGS.output}"),
    *("--snakefile", str(Path(workflow.basedir) / "workflow/redraw.smk")),
    *("--workflow-profile", str(Path(workflow.basedir) / "profiles/default")),
]


rule figures:
    """Draw every figure and write every page again."""
    log:
        "<logs>/figures.log",
    localrule: True
    threads: lambda wildcards: workflow.cores
    params:
        snakemake=REDRAW,
    shell:
        "{params.snakemake:q} --cores {threads} --forceall > {log:q} 2>&1"


rule page:
    """Write Snakemake's report, results/report.html. Missing figures are drawn first."""
    log:
        "<logs>/page.log",
    localrule: True
    threads: lambda wildcards: workflow.cores
    params:
        snakemake=REDRAW,
        page=str(SETTINGS.output / "results/report.html"),
    shell:
        "{params.snakemake:q} --cores {threads} --report {params.page:q} --report-after-run"
        " > {log:q} 2>&1"
