"""`snakemake calibrate` finds the learners' constants again. `all` only reads them."""

from planelearn.study.config.schema import load
from planelearn.study.measure.calibration import Calibration

CALIBRATION = load(Calibration, Path(workflow.basedir) / "config/calibration.yaml")
CALIBRATION_CODE = sources(
    "measure/calibration.py",
    methods=[cells.method for cells in (*CALIBRATION.entries, *CALIBRATION.held_out)],
)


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
        settings=CALIBRATION.model_dump(mode="json"),
        options=lambda wildcards, threads: {"processes": threads},
        libraries=libraries(CALIBRATION_CODE),
        run=RUN,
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
        record=rules.find_constants.output.record,
    log:
        "<logs>/calibrate.log",
    localrule: True
    script:
        "../scripts/check_calibration.py"
