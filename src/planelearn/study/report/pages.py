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
FRONT_PAGE = "README"
_INTRODUCTION = (
    "Written by `snakemake all` from the CSV files in this folder. Each heading leads to its "
    "tables and figures, and [Measuring](../docs/measuring.md) gives the method.\n"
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
    """The chapters of each page but the front one, by the name of its file."""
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


def _texts(chapters: Iterable[Chapter], results: Results, for_front_page: bool) -> list[str]:
    items = _contents(chapters, results)
    chosen = (item for item in items if item.on_front_page == for_front_page)
    return list(filter(None, map(_markdown, chosen)))


def page_text(name: str, results: Results) -> str:
    """The front page has the findings, and links to the other pages, which have the detail."""
    pages = pages_for(results.tables)
    if name == FRONT_PAGE:
        texts = ["# Results\n", _INTRODUCTION]
        for other, chapters in pages.items():
            texts += [f"## [{chapters[0].page}]({other}.md)\n", *_texts(chapters, results, True)]
    else:
        texts = [f"# {pages[name][0].page}\n", "[The findings](README.md) in short.\n"]
        texts += _texts(pages[name], results, False)
    return "\n".join(texts)
