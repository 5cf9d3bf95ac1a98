"""`snakemake calibrate` finds the learners' constants and settings again. `all` only reads them."""

from planelearn.study.config.schema import load
from planelearn.study.measure.calibration import Calibration

CALIBRATION = load(Calibration, Path(workflow.basedir) / "config/calibration.yaml")
CALIBRATION_CODE = sources(
    "measure/calibration.py",
    methods=[grid.method for grid in (*CALIBRATION.entries, *CALIBRATION.held_out)],
)
TUNINGS = {
    (learner.method, shape): learner.model_dump(exclude={"shapes"})
    | {"shape": shape, "errors": list(CALIBRATION.reach.errors)}
    for learner in CALIBRATION.reach.learners
    for shape in learner.shapes
}


rule tune:
    """Find the cheapest sample and net with which one learner reaches each error."""
    input:
        code=lambda w: entrant_sources("measure/tuning.py", w.method, TUNINGS[w.method, w.shape]["stand_in"]),
    output:
        tuned="<records>/tune/{method}/{shape}/tuned.csv",
        record="<records>/tune/{method}/{shape}/record.json",
    log:
        "<logs>/tune/{method}/{shape}.log",
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        module="tuning",
        settings=lambda w: TUNINGS[w.method, w.shape],
        libraries=lambda w: libraries(entrant_sources("measure/tuning.py", w.method)),
        run={"limits": RUN["limits"]},
    message:
        "Tuning {wildcards.method}: {wildcards.shape}"
    script:
        "../scripts/measure.py"


rule tuned_settings:
    """Gather the settings into config/tuned.csv, which is committed."""
    input:
        [rules.tune.output.tuned.format(method=method, shape=shape) for method, shape in TUNINGS],
    output:
        str(TUNED_FILE),
    log:
        "<logs>/tuned_settings.log",
    localrule: True
    script:
        "../scripts/gather.py"


rule find_constants:
    """Find the cheapest constants that hold, write them into the package, and try them afresh."""
    input:
        code=CALIBRATION_CODE,
    output:
        calibration="<records>/calibration/calibration.csv",
        held_out="<records>/calibration/held_out.csv",
        record="<records>/calibration/record.json",
    log:
        "<logs>/calibration.log",
    localrule: True
    threads: lambda wildcards: workflow.cores
    params:
        module="calibration",
        settings=CALIBRATION.model_dump(mode="json", exclude={"reach"}),
        options=lambda wildcards, threads: {"processes": threads},
        libraries=lambda wildcards: libraries(CALIBRATION_CODE),
        run={"limits": RUN["limits"]},
    message:
        "Measuring ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"


rule calibration_page:
    input:
        calibration=rules.find_constants.output.calibration,
        held_out=rules.find_constants.output.held_out,
        code=sources("report/calibration.py"),
    output:
        calibration="<results>/calibration.csv",
        held_out="<results>/held_out.csv",
        page="<results>/calibration.md",
    log:
        "<logs>/pages/calibration.log",
    localrule: True
    message:
        "Writing {output}"
    script:
        "../scripts/calibration_page.py"


rule calibrate:
    """Fail if a guarantee that `learn` claims does not hold on the held-out families."""
    input:
        held_out=rules.calibration_page.output.held_out,
        tuned=rules.tuned_settings.output,
        # As in `all`, so that a fresh clone does the work although its results are there.
        records=[
            rules.find_constants.output.record,
            *(rules.tune.output.record.format(method=method, shape=shape) for method, shape in TUNINGS),
        ],
    log:
        "<logs>/calibrate.log",
    localrule: True
    script:
        "../scripts/check_calibration.py"
