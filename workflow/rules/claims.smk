"""Check the claims of the paper and the tutorial, other than those of Table 1."""


rule claims:
    """Run one family of checks. planelearn/study/claims/families.py lists its files and solvers."""
    input:
        code=claims_code,
        constants=str(CALIBRATED),
    output:
        claims="<records>/claims/{family}/claims.csv",
        claim_curves="<records>/claims/{family}/claim_curves.csv",
        record="<records>/claims/{family}/record.json",
    log:
        "<logs>/claims/{family}.log",
    resources:
        mem_mb=MEGABYTES,
        runtime=MINUTES,
    params:
        module="claims",
        settings=SECTIONS.get("claims"),
        options=lambda wildcards: {"family": wildcards.family},
        libraries=lambda wildcards: libraries(claims_code(wildcards)),
        run=RUN,
    message:
        "Checking the claims on {wildcards.family} ({rule}, on {threads} of the cores)"
    script:
        "../scripts/measure.py"
