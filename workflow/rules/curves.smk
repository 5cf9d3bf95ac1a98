"""Run each learner along a grid. A job is one method, on one shape and one family of distributions."""


rule scaling:
    """Time whole runs of a learner as epsilon shrinks."""
    input:
        code=curve_code("scaling", "curves"),
    output:
        runs="<records>/scaling/{method}/{shape}/{family}/runs.csv",
        record="<records>/scaling/{method}/{shape}/{family}/record.json",
    log:
        "<logs>/scaling/{method}/{shape}/{family}.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **curve_params("scaling", "curves"),
    message:
        "Timing {wildcards.method}: {wildcards.shape} on {wildcards.family} ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule search:
    """Time and count each phase of a learner over its `search` window. Table 1 rests on this.

    Where a whole search would take too long, a sample of its pieces is run. `sampling` compares such
    estimates with whole runs, and `planted_phases` has learners that are made to be one power off.
    """
    input:
        code=curve_code("search", "phases"),
    output:
        phases="<records>/search/{method}/{shape}/{family}/phases.csv",
        sampling="<records>/search/{method}/{shape}/{family}/sampling.csv",
        planted_phases="<records>/search/{method}/{shape}/{family}/planted_phases.csv",
        record="<records>/search/{method}/{shape}/{family}/record.json",
    log:
        "<logs>/search/{method}/{shape}/{family}.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **curve_params("search", "phases"),
    message:
        "Timing the search of {wildcards.method}: {wildcards.shape} on {wildcards.family} ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule sweep:
    """Time whole runs along another axis: corners, delta, noise or samples."""
    input:
        code=curve_code("sweep", "curves"),
    output:
        runs="<records>/sweep/{method}/{shape}/{family}/{axis}/sweeps.csv",
        record="<records>/sweep/{method}/{shape}/{family}/{axis}/record.json",
    log:
        "<logs>/sweep/{method}/{shape}/{family}/{axis}.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **curve_params("sweep", "curves"),
    message:
        "Timing {wildcards.method} against {wildcards.axis} ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule accuracy:
    """Score a learner's excess error. No exponent uses these times, so the jobs share the machine."""
    input:
        code=curve_code("accuracy", "curves"),
    output:
        runs="<records>/accuracy/{method}/{shape}/{family}/runs.csv",
        record="<records>/accuracy/{method}/{shape}/{family}/record.json",
    log:
        "<logs>/accuracy/{method}/{shape}/{family}.log",
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **curve_params("accuracy", "curves", experiment="accuracy"),
    message:
        "Scoring {wildcards.method}: {wildcards.shape} on {wildcards.family} ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"
