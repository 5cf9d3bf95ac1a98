"""The settings of the asv suite, tried with asv's own comparison."""

import re
import shutil
import subprocess
import sys

import numpy as np
from asv.commands.compare import _is_result_better
from asv_runner.statistics import compute_stats
from command import ROOT


def printed(folder, code):
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)


def test_the_time_gate_sees_a_doubling_through_noise():
    gate = re.search(r"TIME_GATE := (.*)", (ROOT / "Makefile").read_text())[1].split()
    settings = (ROOT / "benchmarks/common.py").read_text()
    rounds, repeat = (
        int(re.search(rf"{key} = (\d+)", settings)[1]) for key in ("rounds", "repeat")
    )
    rng = np.random.default_rng(0)

    def measure(seconds, shared):
        noise = rng.lognormal(0, 0.2, (rounds, 1 if shared else repeat)) * np.ones(repeat)
        samples = (seconds * noise * rng.lognormal(0, 0.01, noise.shape)).ravel().tolist()
        value, stats = compute_stats(samples, 1)
        return value, (stats, samples if "--record-samples" in gate else None)

    def alarms(slowdown, shared):
        pairs = ((measure(1, shared), measure(slowdown, shared)) for _ in range(200))
        return np.mean([_is_result_better(a, b, s, t, float(gate[-1])) for (a, s), (b, t) in pairs])

    for shared in (False, True):  # whether all the samples of a round are slowed alike
        assert alarms(2, shared) >= 0.95
        assert alarms(1, shared) <= 0.05


def test_a_solver_has_the_same_index_whichever_commit_is_installed(tmp_path):
    for folder in ("src", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    registry = tmp_path / "src/planelearn/solvers/registry.py"
    registry.write_text(registry.read_text().replace('"kgon.dg95",', ""))
    code = "from benchmarks import solvers as s; print(s.Solvers.params[0], s.solver_names()[0])"
    assert printed(tmp_path, code) == "fk96 triangle dg95 triangle\n"


def test_a_benchmark_whose_module_the_commit_lacks_is_skipped():
    code = """if True:
        import sys
        import planelearn
        from benchmarks import kernels, solvers, tasks
        sys.modules["planelearn.counting.corners"] = None
        for name in ("direction_sort", "corners"):
            try:
                kernels.Kernels().setup(name)
            except NotImplementedError:
                print(name)
    """
    assert printed(ROOT, code) == "corners\n"
    for path in (ROOT / "benchmarks").glob("*.py"):
        assert not re.search(r"^(from|import) planelearn\.", path.read_text(), re.MULTILINE), path
