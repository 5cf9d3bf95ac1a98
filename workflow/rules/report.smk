"""Draw the figures and write the pages from the TABLES in results/. Nothing here measures."""


include: "chapters.smk"


rule figure:
    """Draw one figure. A chapter in planelearn/study/report names it and the tables that it reads."""
    input:
        tables=lambda wildcards: tables_of([FIGURES[wildcards.figure][1]]),
        code=lambda wildcards: code_of([FIGURES[wildcards.figure][1]]),
    output:
        report(
            "<figures>/{figure}.svg",
            caption="../report/figure.rst",
            category="Figures",
            subcategory=lambda wildcards: FIGURES[wildcards.figure][1].page,
        ),
        "<figures>/{figure}.pdf",
    log:
        "<logs>/figures/{figure}.log",
    wildcard_constraints:
        figure="|".join(FIGURES) or "none",
    localrule: True
    params:
        caption=lambda wildcards: FIGURES[wildcards.figure][0].caption,
    message:
        "Drawing {wildcards.figure}"
    script:
        "../scripts/figure.py"


rule article:
    """Write the front page: fill the prose with this run's numbers, and check its verdicts."""
    input:
        prose=Path(workflow.basedir) / "workflow/report/article.md.jinja",
        tables=in_results(*ARTICLE_TABLES),
        code=sources("report/article.py"),
        provenance="<results>/provenance.json",
    output:
        report("<results>/README.md", category="Pages"),
    log:
        "<logs>/pages/article.log",
    localrule: True
    params:
        all_tables=list(TABLES),
    message:
        "Writing {output}"
    script:
        "../scripts/article.py"


rule results_page:
    """Write one page of tables and figures."""
    input:
        tables=lambda wildcards: tables_of(PAGES[wildcards.page]),
        code=lambda wildcards: code_of(PAGES[wildcards.page], "report/pages.py"),
        provenance=provenance_for,
    output:
        report("<results>/{page}.md", category="Pages"),
    log:
        "<logs>/pages/{page}.log",
    wildcard_constraints:
        page="|".join(PAGES),
    localrule: True
    message:
        "Writing {output}"
    script:
        "../scripts/page.py"


rule table1_text:
    """Write Table 1 for people to read."""
    input:
        tables=in_results("runs", "table1", "exponents", "sweep_exponents"),
        code=sources("report/table1.py"),
    output:
        markdown=report("<results>/table1.md", category="Pages"),
        latex="<results>/table1.tex",
    log:
        "<logs>/pages/table1.log",
    localrule: True
    message:
        "Writing {output}"
    script:
        "../scripts/table1.py"


rule readme:
    """Fill the places that README.md keeps for tables. As an output, Snakemake would delete it."""
    input:
        tables=in_results("runs", "table1", "reach", "speedups", "crossings"),
        code=sources("report/readme.py"),
    output:
        touch("<logs>/pages/readme.done"),
    log:
        "<logs>/pages/readme.log",
    localrule: True
    message:
        "Filling the README's tables"
    script:
        "../scripts/readme.py"
