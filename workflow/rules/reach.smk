"""The headline: the time that each learner needs to reach an error.

`snakemake calibrate` has chosen a sample and a net for each error, and written them to
config/tuned.csv. These rules run those settings on fresh seeds.
"""


rule reach_errors:
    """Score one learner's settings on every family of distributions, and check any stand-in."""
    input:
        code=race_code("reach_errors"),
    output:
        reach_errors="<records>/reach_errors/{method}/{shape}/reach_errors.csv",
        stand_ins="<records>/reach_errors/{method}/{shape}/stand_ins.csv",
        record="<records>/reach_errors/{method}/{shape}/record.json",
    log:
        "<logs>/reach_errors/{method}/{shape}.log",
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **race_params("reach_errors", "timed_seeds"),
    message:
        "Scoring the settings of {wildcards.method}: {wildcards.shape} ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule reach_times:
    """Time the same settings. Past whole runs, a sampled run gives the time."""
    input:
        code=race_code("reach"),
    output:
        reach_times="<records>/reach_times/{method}/{shape}/reach_times.csv",
        record="<records>/reach_times/{method}/{shape}/record.json",
    log:
        "<logs>/reach_times/{method}/{shape}.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **race_params("reach", "seeds"),
    message:
        "Timing the settings of {wildcards.method}: {wildcards.shape} ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"
