"""Gather the jobs' rows into the tables of results/, and derive the slopes and verdicts."""

EXPERIMENT_TABLES = [
    name
    for key in SETTINGS.experiments
    for name in getattr(rules, key).output.keys()
    if name != "record"
]
WINDOWS = [curve.search for curve in CURVES["search"].values()]

# The tables that this config gives.
TABLES = ["runs", *EXPERIMENT_TABLES]
if JOBS["scaling"]:
    TABLES += ["exponents", "time_to_error", "overtaking"]
if JOBS["sweep"]:
    TABLES += ["sweeps", "sweep_exponents"]
if WINDOWS:
    TABLES += ["phases", "table1", "improvements"]
if any(window.check for window in WINDOWS):
    TABLES += ["sampling"]
if any(window.off_by_one for window in WINDOWS):
    TABLES += ["planted_phases", "off_by_one"]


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


rule time_to_error:
    """Find the time that each learner took to reach each excess error."""
    input:
        runs="<results>/runs.csv",
        code=sources("analyse/comparisons.py"),
    output:
        report("<results>/time_to_error.csv", category="Tables"),
    log:
        "<logs>/tables/time_to_error.log",
    localrule: True
    params:
        function="comparisons:time_to_error",
    message:
        "Writing {output}"
    script:
        "../scripts/analyse.py"


rule overtaking:
    """Find the epsilon at which a newer learner becomes quicker than an older one."""
    input:
        runs="<results>/runs.csv",
        exponents="<results>/exponents.csv",
        phases="<results>/phases.csv" if WINDOWS else [],
        code=sources("analyse/overtaking.py"),
    output:
        report("<results>/overtaking.csv", category="Tables"),
    log:
        "<logs>/tables/overtaking.log",
    localrule: True
    params:
        function="overtaking:overtaking",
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
    """Gather one table of the claims, the rivals or another experiment."""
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
