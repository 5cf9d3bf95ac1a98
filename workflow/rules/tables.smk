"""Gather the jobs' rows into the tables of results/, and derive the slopes and verdicts."""

EXPERIMENT_TABLES = [
    name
    for key in JOBS
    if key not in CURVES
    for name in getattr(rules, key).output.keys()
    if name != "record"
]
WINDOWS = [curve.search for curve in CURVES["search"].values()]

# The tables that this config gives.
TABLES = ["runs", *EXPERIMENT_TABLES]
if RACES:
    TABLES += ["reach", "reach_exponents", "speedups", "crossings"]
if JOBS["scaling"]:
    TABLES += ["exponents", "accuracy"]
if JOBS["sweep"]:
    TABLES += ["sweeps", "sweep_exponents"]
if WINDOWS:
    TABLES += ["phases", "table1", "improvements"]
if any(window.check for window in WINDOWS):
    TABLES += ["sampling"]
if any(window.off_by_one for window in WINDOWS):
    TABLES += ["planted_phases", "off_by_one"]


rule reach:
    """Sum up each setting: the error that it achieved, its time, and whether it met its target."""
    input:
        reach_errors="<results>/reach_errors.csv",
        reach_times="<results>/reach_times.csv",
        code=sources("analyse/reach.py"),
    output:
        report("<results>/reach.csv", category="Tables"),
    log:
        "<logs>/tables/reach.log",
    localrule: True
    params:
        function="reach:reach",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule reach_exponents:
    """Fit the slopes of each learner's time and examples against its achieved error."""
    input:
        reach="<results>/reach.csv",
        code=sources("analyse/reach.py"),
    output:
        report("<results>/reach_exponents.csv", category="Tables"),
    log:
        "<logs>/tables/reach_exponents.log",
    localrule: True
    params:
        function="reach:reach_exponents",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule speedups:
    """Divide the earlier learner's time by the paper's, at each error that both reach."""
    input:
        reach="<results>/reach.csv",
        reach_exponents="<results>/reach_exponents.csv",
        code=sources("analyse/speedups.py"),
    output:
        report("<results>/speedups.csv", category="Tables"),
    log:
        "<logs>/tables/speedups.log",
    localrule: True
    params:
        function="speedups:speedups",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule crossings:
    """Find the error at which those two learners take equally long."""
    input:
        reach="<results>/reach.csv",
        code=sources("analyse/speedups.py"),
    output:
        report("<results>/crossings.csv", category="Tables"),
    log:
        "<logs>/tables/crossings.log",
    localrule: True
    params:
        function="speedups:crossings",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule gather_searches:
    """Gather what the rule `search` measured."""
    input:
        lambda wildcards: measured(wildcards.table, "search"),
    output:
        report("<results>/{table}.csv", category="Tables"),
    log:
        "<logs>/tables/{table}.log",
    wildcard_constraints:
        table="phases|sampling|planted_phases",
    localrule: True
    script:
        "../scripts/gather.py"


rule table1:
    """Fit a slope to the time and the operations of each search, and judge it against its bound."""
    input:
        phases="<results>/phases.csv",
        code=sources("analyse/bounds.py"),
    output:
        report("<results>/table1.csv", category="Tables"),
    log:
        "<logs>/tables/table1.log",
    localrule: True
    params:
        function="bounds:fit_bounds",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule improvements:
    """Judge each of the paper's improvements as a difference of two slopes of Table 1."""
    input:
        table="<results>/table1.csv",
        code=sources("analyse/bounds.py"),
    output:
        report("<results>/improvements.csv", category="Tables"),
    log:
        "<logs>/tables/improvements.log",
    localrule: True
    params:
        function="bounds:improvements",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule off_by_one:
    """Judge the learners that are one power off as Table 1 does. It must reject them."""
    input:
        planted_phases="<results>/planted_phases.csv",
        code=sources("analyse/bounds.py"),
    output:
        report("<results>/off_by_one.csv", category="Tables"),
    log:
        "<logs>/tables/off_by_one.log",
    localrule: True
    params:
        function="bounds:off_by_one",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule gather_runs:
    """Gather the whole runs."""
    input:
        measured("runs", "scaling", "accuracy"),
    output:
        report("<results>/runs.csv", category="Tables"),
    log:
        "<logs>/tables/runs.log",
    localrule: True
    params:
        columns=RUN_COLUMNS,
    script:
        "../scripts/gather.py"


rule exponents:
    """Fit a slope to each curve of whole runs."""
    input:
        runs="<results>/runs.csv",
        code=sources("analyse/exponents.py"),
    output:
        report("<results>/exponents.csv", category="Tables"),
    log:
        "<logs>/tables/exponents.log",
    localrule: True
    params:
        function="exponents:fit_exponents",
        options={"timer_floor": SETTINGS.timer_floor},
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule accuracy_cases:
    """Judge the accuracy of each learner for each distribution and epsilon."""
    input:
        runs="<results>/runs.csv",
        code=sources("analyse/accuracy.py"),
    output:
        report("<results>/accuracy.csv", category="Tables"),
    log:
        "<logs>/tables/accuracy.log",
    localrule: True
    params:
        function="accuracy:accuracy",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule gather_sweeps:
    """Gather the runs along other axes."""
    input:
        measured("runs", "sweep"),
    output:
        report("<results>/sweeps.csv", category="Tables"),
    log:
        "<logs>/tables/sweeps.log",
    localrule: True
    params:
        columns=RUN_COLUMNS,
    script:
        "../scripts/gather.py"


rule sweep_exponents:
    """Fit a slope to each sweep."""
    input:
        runs="<results>/sweeps.csv",
        code=sources("analyse/exponents.py"),
    output:
        report("<results>/sweep_exponents.csv", category="Tables"),
    log:
        "<logs>/tables/sweep_exponents.log",
    localrule: True
    params:
        function="exponents:fit_exponents",
        options={"timer_floor": SETTINGS.timer_floor},
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule gather_experiment:
    """Gather the output that has this table's name, from all jobs that are not those of curves.smk."""
    input:
        lambda wildcards: measured(wildcards.table),
    output:
        report("<results>/{table}.csv", category="Tables"),
    log:
        "<logs>/tables/{table}.log",
    wildcard_constraints:
        table="|".join(EXPERIMENT_TABLES) or "none",
    localrule: True
    script:
        "../scripts/gather.py"


rule provenance:
    """Record the config, and the commit, versions, CPU and time of each job."""
    input:
        records=measured("record"),
    output:
        "<results>/provenance.json",
    log:
        "<logs>/provenance.log",
    localrule: True
    params:
        config=SECTIONS,
        files=lambda wildcards: published_files(),
    script:
        "../scripts/provenance.py"
