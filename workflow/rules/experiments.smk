"""Experiments on our own methods. docs/extending.md shows how to add one."""


rule as_written:
    """Time Algorithm 1 with a query for each triangle, beside our version of it."""
    input:
        code=sources("measure/as_written.py", methods=["reference-kgons"]),
    output:
        as_written="<records>/as_written/as_written.csv",
        record="<records>/as_written/record.json",
    log:
        "<logs>/as_written.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **experiment_params("as_written"),
    message:
        "Measuring ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule proofs:
    """Time the proof of a gap on large samples."""
    input:
        code=sources("measure/proofs.py", methods=["auto"]),
    output:
        proofs="<records>/proofs/proofs.csv",
        record="<records>/proofs/record.json",
    log:
        "<logs>/proofs.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **experiment_params("proofs"),
    message:
        "Measuring ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule bmr22_resolutions:
    """Count how often bmr22 splits a chain, and what that buys."""
    input:
        code=sources("measure/bmr22_resolutions.py", methods=["bmr22"]),
    output:
        splitting="<records>/bmr22_resolutions/splitting.csv",
        record="<records>/bmr22_resolutions/record.json",
    log:
        "<logs>/bmr22_resolutions.log",
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **experiment_params("bmr22_resolutions"),
    message:
        "Measuring ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule coverage:
    """Try the interval and the verdict on synthetic timings whose exponent is known."""
    input:
        code=sources("measure/coverage.py", methods=["auto"]),
    output:
        coverage="<records>/coverage/coverage.csv",
        model_choice="<records>/coverage/model_choice.csv",
        select_coverage="<records>/coverage/select_coverage.csv",
        record="<records>/coverage/record.json",
    log:
        "<logs>/coverage.log",
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **experiment_params("coverage"),
    message:
        "Measuring ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"
