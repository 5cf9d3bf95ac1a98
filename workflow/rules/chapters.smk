"""Which figures and pages the TABLES give, and what each of them reads."""

from planelearn.study.jobs.dependencies import sources
from planelearn.study.report.article import TABLES as ARTICLE_TABLES
from planelearn.study.report.pages import chapters_for, pages_for, plots_for

CHAPTERS = chapters_for(TABLES)
FIGURES = plots_for(TABLES)
PAGES = pages_for(TABLES)

FIGURE_FILES = [f"<figures>/{name}.{kind}" for name in FIGURES for kind in ("svg", "pdf")]
PAGE_FILES = [f"<results>/{name}.md" for name in ("README", *PAGES, "table1")] + ["<results>/table1.tex"]


def in_results(*tables):
    """The files of those of these tables that the run has."""
    return [f"<results>/{table}.csv" for table in dict.fromkeys(tables) if table in TABLES]


def tables_of(chapters):
    return in_results(*(table for chapter in chapters for table in chapter.tables))


def code_of(chapters, *more):
    return sources(*(CHAPTERS[chapter] for chapter in chapters), *more)


def provenance_for(wildcards):
    return "<results>/provenance.json" if wildcards.page == "provenance" else []


def published_files():
    """All that the run writes in results/ and figures/, relative to its output folder."""
    files = [*in_results(*TABLES), *FIGURE_FILES, *PAGE_FILES, "<results>/provenance.json"]
    return [file.replace("<", "").replace(">", "") for file in files]
