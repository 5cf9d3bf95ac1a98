"""Set our methods against each other on real data, and against other people's."""


rule real:
    """Fit the real point sets with one method, in every shape that it has."""
    input:
        code=lambda wildcards: sources("measure/real.py", methods=[wildcards.method]),
    output:
        real="<records>/real/{method}/real.csv",
        record="<records>/real/{method}/record.json",
    log:
        "<logs>/real/{method}.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **experiment_params("real"),
        options=lambda wildcards: {"method": wildcards.method},
    message:
        "Fitting the real sets with {wildcards.method} ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule classifiers:
    """Compare with scikit-learn's classifiers, on real sets and under label noise."""
    input:
        code=sources("measure/classifiers.py", methods=["auto", "quick", "cpm"]),
    output:
        rivals_real="<records>/classifiers/rivals_real.csv",
        rivals_noise="<records>/classifiers/rivals_noise.csv",
        record="<records>/classifiers/record.json",
    log:
        "<logs>/classifiers.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **experiment_params("classifiers"),
    message:
        "Measuring ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule optimum:
    """Compare the time to a proved optimum, and to a gap, with an integer programme."""
    input:
        code=sources("measure/optimum.py", methods=["auto", "exact"]),
    output:
        rivals_optimum="<records>/optimum/rivals_optimum.csv",
        rivals_gaps="<records>/optimum/rivals_gaps.csv",
        record="<records>/optimum/record.json",
    log:
        "<logs>/optimum.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **experiment_params("optimum"),
    message:
        "Measuring ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule masks:
    """Compare with the contour methods of OpenCV and scikit-image, on damaged masks."""
    input:
        code=sources("measure/masks.py", methods=["auto", "quick"]),
    output:
        rivals_masks="<records>/masks/rivals_masks.csv",
        rivals_solidity="<records>/masks/rivals_solidity.csv",
        record="<records>/masks/record.json",
    log:
        "<logs>/masks.log",
    threads: whole_machine
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        **experiment_params("masks"),
    message:
        "Measuring ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"
