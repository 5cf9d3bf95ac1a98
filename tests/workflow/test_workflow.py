"""The workflow, run by Snakemake outside the checkout."""

import errno
import json
import os
import re
import shutil
import signal
import subprocess
import time
from functools import partial
from io import StringIO
from pathlib import Path

import pandas as pd
import psutil
import pytest
import yaml
from command import (
    DEFAULT,
    ROOT,
    curve,
    planelearn,
    small_config,
    snakemake,
    snakemake_line,
    wait_until,
)

from planelearn import workflow
from planelearn.learning.method import Method
from planelearn.study.harness import warming
from planelearn.study.harness.jobs import plan_jobs, run_job
from planelearn.study.harness.records import claim, discard_unsound
from planelearn.study.harness.settings.config import read_config

LEARNER = """
import os, pathlib, time

def learn(points, labels):
    if pathlib.Path("stall").exists():
        pathlib.Path("worker").write_text(str(os.getpid()))
        time.sleep(600)
    return [[0, 0], [1, 0], points[0]]
"""


def records(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob(".records/[!.]*.json")}


def published(folder):
    paths = (*folder.glob("results/*"), *folder.glob("figures/*"))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    (folder / "mine.py").write_text(LEARNER)
    config = small_config(curve("line-cycle"), curve("mine.py:learn", exponent=2))
    snakemake(folder, config)
    return folder, config


def test_the_page_stands_alone_and_captions_everything(small):
    folder, config = small
    snakemake(folder, config, "page")
    page = (folder / "results/report.html").read_text()
    (folder / "results/report.html").unlink()
    assert page.count("<img") + page.count("<table") == page.count("<figcaption>") > 8
    assert page.count(' src="') == page.count(' src="data:')
    assert "mine.py:learn" in page


def vertices_in(record):
    return list(
        pd.read_csv(StringIO(json.loads(record.read_bytes())["tables"]["runs"]))["vertices"]
    )


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    "stop",
    [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGKILL)],
    ids=["ctrl-c", "kill-9"],
)
def test_a_stopped_run_leaves_no_worker_and_resumes(small, tmp_path, stop):
    reference, config = small
    shutil.copytree(reference, tmp_path, dirs_exist_ok=True)
    next(tmp_path.glob(".records/*mine_py*")).unlink()
    finished, before = records(tmp_path), published(tmp_path)
    (tmp_path / "stall").touch()
    with subprocess.Popen(
        snakemake_line(tmp_path, config),
        cwd=tmp_path,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        wait_until((tmp_path / "worker").exists)
        family = psutil.Process(run.pid).children(recursive=True)
        stop(run.pid)
    assert len(family) >= 2
    wait_until(lambda: all(map(_has_ended, family)), seconds=20)
    assert published(tmp_path) == before
    (tmp_path / "stall").unlink()
    snakemake(tmp_path, config, "all", "--until", "measure")
    # Only the job that had no record has been measured.
    assert finished.items() < records(tmp_path).items()
    assert len(records(tmp_path)) == 2
    resumed, first = (next(one.glob(".records/*mine_py*")) for one in (tmp_path, reference))
    assert vertices_in(resumed) == vertices_in(first)


def test_a_full_disk_leaves_the_earlier_results_whole(small, tmp_path, monkeypatch):
    shutil.copytree(small[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    before, write = published(tmp_path), Path.write_text
    fewer = read_config(small[1] | {"scaling": small[1]["scaling"][:1]})

    def fills_up(path, text, **options):
        write(path, text[: len(text) // 2] if path.suffix == ".tex" else text, **options)
        if path.suffix == ".tex":  # among the last files to be written
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_text", fills_up)
        workflow.publish(fewer)
    assert published(tmp_path) == before
    workflow.publish(fewer)
    assert published(tmp_path) != before


def test_an_edit_measures_again_only_what_runs_the_edited_code(small, tmp_path):
    shutil.copytree(small[0], tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "src", tmp_path / "src")
    options = {"env": os.environ | {"PYTHONPATH": str(tmp_path / "src")}}

    def edit(name, old, new):
        path = tmp_path / "src/planelearn" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    measured = records(tmp_path)
    edit("study/scaling/figures.py", "slope of the bound", "another label")
    edit("solvers/convex/bmr22.py", "SPLIT_HEIGHT = 2", "SPLIT_HEIGHT = 3")
    edit("solvers/kgon/line_cycle.py", "sorted_distinct(task.net)", "sorted_distinct(task.net[1:])")
    snakemake(tmp_path, small[1], **options)
    (added,) = records(tmp_path).keys() - measured.keys()
    assert "line-cycle" in added
    assert measured.items() < records(tmp_path).items()
    assert "another label" in (tmp_path / "figures/time.svg").read_text()
    assert "operations is" in planelearn("compare", small[0], tmp_path, status=1).stdout


def test_an_edit_to_an_outside_learner_measures_it_again(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plans = []
    for comment in ("", "# edited"):
        (tmp_path / "mine.py").write_text(LEARNER + comment)
        plans.append(set(plan_jobs(read_config(small[1]))))
    assert ["mine_py" in record.name for record in plans[1] - plans[0]] == [True]


def test_a_mistyped_key_is_refused_by_name(tmp_path):
    config = small_config(curve("line-cycle", seads=3)) | {"timer_flor": 1}
    message = snakemake(tmp_path, config, status=1)
    assert "scaling.0.seads: unknown key" in message
    assert "timer_flor: unknown key" in message


def test_the_full_config_is_valid_and_its_timed_jobs_take_every_core(tmp_path):
    full = yaml.safe_load((ROOT / "config/full.yaml").read_text())
    plan = snakemake(tmp_path, full, "all", "--dry-run", "--cores", "7")
    threads = dict(re.findall(r"Measuring (\S+)-\w+ on (\d) cores", plan))
    assert threads["scaling-mp21-halfplane"] == threads["speed"] == "7"
    sharing = {job.partition("-")[0] for job, count in threads.items() if count == "1"}
    assert sharing == {"accuracy", "claims", "coverage", "bmr22_resolutions"}


def test_a_second_run_in_the_same_folder_is_refused(small):
    with claim(small[0]):
        assert "another run is using" in snakemake(*small, status=1)


@pytest.mark.parametrize("fault", ["raises", "hangs", "dies"])
def test_a_solver_that_fails_to_warm_up_loses_only_its_own_rows(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(warming, "_FEWEST_SECONDS", 0.3)
    faults = {"raises": (tmp_path / "absent").read_text, "hangs": partial(time.sleep, 600)}
    failing = faults.get(fault, partial(os._exit, 3))
    settings = small_config(curve("line-cycle")) | {"output": tmp_path}
    settings |= {"limits": {"seconds": 0.3, "megabytes": 2000}, "masks": DEFAULT["masks"]}
    config = read_config(settings)
    monkeypatch.setattr(Method, "fit", lambda *_: failing())
    for record in (jobs := plan_jobs(config)):
        run_job(config, record)
    workflow.publish(config)
    runs = pd.read_csv(tmp_path / "results/runs.csv")
    assert list(runs["status"]) == ["error"] * 4
    assert runs["reason"].str.contains("warm-up of line-cycle failed").all()
    assert "masks has no results" in (tmp_path / "results/README.md").read_text()
    discard_unsound(jobs)
    assert records(tmp_path) == {}


def test_a_row_that_met_a_full_disk_is_measured_again(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os\n"
        "def learn(points, labels, epsilon):\n"
        "    if epsilon < 0.2 and os.path.exists('full'):\n"
        "        raise OSError(28, 'No space left on device')\n"
        "    return []\n"
    )
    (tmp_path / "full").touch()
    for expected in (True, False):
        snakemake(tmp_path, small_config(curve("mine.py:learn")), "all", "--until", "measure")
        (record,) = tmp_path.glob(".records/*.json")
        assert ("No space" in record.read_text()) == expected
        (tmp_path / "full").unlink(missing_ok=True)
