"""Which chapters there are, and the Markdown pages that they make."""

import re
from collections.abc import Collection, Iterable, Iterator
from importlib import import_module
from pathlib import Path

from planelearn.study.report.blocks import Chapter, Plot, Summary, Table, as_markdown, as_page
from planelearn.study.report.results import Results

# Every Chapter at the top level of these files is written, in this order.
_MODULES = (
    "reach",
    "table1",
    "curves",
    "as_written",
    "accuracy",
    "real",
    "speed",
    "bmr22_resolutions",
    "classifiers",
    "optimum",
    "masks",
    "coverage",
    "claims",
    "released",
    "provenance",
)


def chapters_for(tables: Collection[str]) -> dict[Chapter, Path]:
    """Those that can be written from these tables, each with the file that it is in."""
    return {
        value: Path(str(module.__file__))
        for module in (import_module(f"planelearn.study.report.{name}") for name in _MODULES)
        for value in vars(module).values()
        if isinstance(value, Chapter) and (value.is_always or value.tables[0] in tables)
    }


def plots_for(tables: Collection[str]) -> dict[str, tuple[Plot, Chapter]]:
    return {
        plot.name: (plot, chapter) for chapter in chapters_for(tables) for plot in chapter.plots
    }


def page_name(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())


def pages_for(tables: Collection[str]) -> dict[str, list[Chapter]]:
    """The chapters of each page, by the name of its file."""
    pages: dict[str, list[Chapter]] = {}
    for chapter in chapters_for(tables):
        pages.setdefault(page_name(chapter.page), []).append(chapter)
    return pages


def _contents(chapters: Iterable[Chapter], results: Results) -> Iterator[Summary | Table | Plot]:
    for chapter in chapters:
        if chapter.is_always or chapter.tables[0] in results:
            for part in chapter.parts:
                yield from [part] if isinstance(part, Plot) else part(results)


def _markdown(item: Summary | Table | Plot) -> str:
    if isinstance(item, Summary):
        return f"{as_markdown(item.text)}\n"
    if isinstance(item, Table):
        return "" if item.cells.empty else as_page(item)
    return f"{item.caption}\n\n![{item.name}](../figures/{item.name}.svg)\n"


def page_text(name: str, results: Results) -> str:
    chapters = pages_for(results.tables)[name]
    texts = [f"# {chapters[0].page}\n", "This page has detail for [the results](README.md).\n"]
    return "\n".join([*texts, *filter(None, map(_markdown, _contents(chapters, results)))])
