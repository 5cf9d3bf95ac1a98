"""The manual's examples run, and its links lead somewhere."""

import doctest
import inspect
import os
import re
import runpy
import shutil
import subprocess
import textwrap

import numpy as np
import pytest
from command import BIN, ROOT, curve, small_config, snakemake

import planelearn
from planelearn import vc
from planelearn.sklearn import PolygonClassifier

MAKER = runpy.run_path(ROOT / "docs/make_reference.py")
PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("results/*.md")]


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs/reference.md").read_text() == MAKER["reference"](), "run make reference"


@pytest.mark.parametrize("name", MAKER["public_names"]())
def test_each_public_name_has_an_example_that_holds(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"np": np, "planelearn": planelearn, "vc": vc, "PolygonClassifier": PolygonClassifier}
    text = inspect.getdoc(MAKER["public_names"]()[name])
    example = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert failed == 0 < attempted


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_guide_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/examples").symlink_to(ROOT / "docs/examples")
    guide = (ROOT / "docs/guide.md").read_text()
    examples = re.findall(r"```console\n\$ (.*?[^\\])\n(.*?)```", guide, re.DOTALL)
    assert len(examples) >= 4
    path = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    for command, shown in examples:
        printed = subprocess.check_output(command, shell=True, cwd=tmp_path, env=path, text=True)
        assert printed == shown
    for code in re.findall(r"```python\n(.*?)```", guide, re.DOTALL):
        exec(code, {})


def test_the_solver_and_experiment_of_the_manual_can_be_added(tmp_path):
    for name in ("src", "workflow", "config", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    text = (ROOT / "docs/extending.md").read_text()
    files = re.findall(r"goes in `(\S+)`:\n\n +```python\n(.*?) +```", text, re.DOTALL)
    assert len(files) == 3
    for name, code in files:
        (tmp_path / name).write_text(textwrap.dedent(code))
    registry = tmp_path / "src/planelearn/solvers/registry.py"
    (line,) = re.findall(r"Add the line `(.*?)`", text)
    registry.write_text(registry.read_text().replace("_MODULES = (", f"_MODULES = ({line}"))
    listing = tmp_path / "src/planelearn/study/report/pages.py"
    listing.write_text(listing.read_text().replace("_MODULES = (", '_MODULES = ("hull_corners",'))
    with (tmp_path / "workflow/rules/experiments.smk").open("a") as rules:
        rules.write(textwrap.dedent(re.search(r"```snakemake(\n.*?) +```", text, re.DOTALL)[1]))
    config = small_config(curve("positive-hull", "convex")) | {"hull_corners": {"sizes": [3]}}
    pages = (f"results/{name}.md" for name in ("table1", "hulls", "README"))
    snakemake(tmp_path, config, *pages, env=os.environ | {"PYTHONPATH": str(tmp_path / "src")})
    assert "positive-hull" in (tmp_path / "results/table1.md").read_text()
    assert "more than 3 corners" in (tmp_path / "results/hulls.md").read_text()
    assert "(hulls.md)" in (tmp_path / "results/README.md").read_text()


def test_the_rule_graph_in_the_manual_is_the_workflows(tmp_path):
    lines = re.findall(r"  (.*) --> (\w+)", (ROOT / "docs/workflow.md").read_text())
    drawn = {(source, target) for sources, target in lines for source in sources.split(" & ")}
    graph = snakemake(tmp_path, {}, "--rulegraph", "mermaid-js")
    names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)}
    assert ("gather_searches", "table1") in drawn
    assert drawn == {edge for edge in edges if edge[1] not in ("all", "provenance")}
