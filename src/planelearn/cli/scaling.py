"""`planelearn scaling`."""

import json
import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from planelearn.cli import options

if TYPE_CHECKING:
    import pandas as pd

    from planelearn.study.config.curve import Curve

_STEPS_PER_DOUBLING, _STOP_SECONDS = 4, 1.0
# Each axis's ends and sizes by default. A sweep stops after a size that takes _STOP_SECONDS.
_WIDE_GRIDS = {
    "epsilon": ((3.0, 384.0), None),
    "corners": ((3, 8), 8),
    "delta": ((0.1, 1e-8), 6),
    "noise": ((0, 0.45), 6),
    "samples": ((100, 1_000_000), 17),
}
# The wide grid starts where a run is all overhead, so its floor is a multiple of its quickest size.
_OVERHEADS, _LOWEST_FLOOR, _HIGHEST_FLOOR = 10, 0.002, 0.04


def _numbers(context: click.Context, option: click.Parameter, text: str | None) -> object:
    words = None if text is None else re.findall(r"[^\s,;]+", text)
    return words and [click.FLOAT.convert(word, option, context) for word in words]


@click.command()
@click.argument("learner")
@options.claim_options
@options.shape_option("triangle")
@click.option(
    "--distribution",
    help="Such as 5-gon/hole, or path.py:function. By default the shape, with 10% flips.",
)
@click.option("--noise", type=float, help="The share of labels to flip.")
@click.option("--optimum", type=float, help="The best shape's error on your own distribution.")
@click.option(
    "--vary",
    type=click.Choice(list(_WIDE_GRIDS), case_sensitive=False),
    default="epsilon",
    help="The axis. The values of epsilon are given as 1/eps.",
)
@click.option("--at", callback=_numbers, metavar="A,B,...", help="Its values, listed.")
@click.option("--between", type=(float, float), help="Or the ends of a geometric grid.")
@click.option(
    "--inverse-epsilon",
    type=(float, float),
    help=f"Those ends, for 1/eps. By default it grows from 3 until a size takes {_STOP_SECONDS} s.",
)
@click.option(
    "--sizes", type=int, help=f"By default, for 1/eps, {_STEPS_PER_DOUBLING} to a doubling."
)
@click.option("--epsilon", type=float, help="Where another axis is varied. By default 0.2.")
@click.option("--delta", type=float, help="Amplify our methods to fail this seldom.")
@click.option("--seeds", default=5, help="Repetitions at each size.")
@click.option("--samples", type=(float, float), metavar="C P", help="Draw C / eps^P examples.")
@click.option("--name", help="The learner's name in tables and plots.")
@click.option("--beside", multiple=True, help="A method to compare with, or none. May be repeated.")
@click.option("--seconds", default=20.0, help="The deadline for one repetition.")
@click.option("--megabytes", default=3000, help="The memory limit for one repetition.")
@click.option(
    "--output",
    "-o",
    type=options.FOLDER,
    help="A folder, whose tables and plots are replaced. By default scaling/LEARNER-SHAPE.",
)
@options.json_option
@options.plot_option
def scaling(
    learner: str,
    seconds: float,
    megabytes: int,
    output: Path | None,
    as_json: bool,
    plot: Path | None,
    **settings: Any,
) -> None:
    """Measure how a learner's time and error grow along an axis, and judge a claimed exponent.

    LEARNER is path.py:function, or one of our methods. The function takes (points, labels), and
    epsilon, delta, shape, corners and rng if it names them. It returns the corners of a convex
    polygon. By default it gets the same number of examples as our proved learner for the shape,
    which runs beside it. A distribution of your own is a function of (count, rng) that returns
    points and labels.

    \b
    planelearn scaling mine.py:learn --exponent 4 --shape convex
    planelearn scaling line-cycle --distribution mine.py:sample --vary corners --at 3,4,6
    """
    import pandas as pd

    from planelearn.study.analyse.exponents import fit_exponents
    from planelearn.study.config.sections import Limits, validate
    from planelearn.study.measure.curves import measure_curve
    from planelearn.study.report.bench import write_bench

    curves = _curves(learner, **settings)
    limits = validate(Limits, {"seconds": seconds, "megabytes": megabytes}, "limits")
    along = f" {curves[0].vary}" * (curves[0].vary != "epsilon")
    usual = re.sub(r"\W+", "-", f"{Path(learner).name} {curves[0].shape}{along}")
    output = options.own_folder(output or Path("scaling", usual))
    options.check_outputs([], plot)
    options.report_slow_work()
    measured = [measure_curve(curve, limits) for curve in curves]
    fits = (fit_exponents(rows, _floor(rows, curves[0])) for rows in measured)
    runs, exponents = pd.concat(measured, ignore_index=True), pd.concat(fits, ignore_index=True)
    write_bench(runs, exponents, output, plot)
    records = [
        record | _outcomes(runs[runs["method"] == record["method"]])
        for record in json.loads(exponents.query("measure == 'seconds'").to_json(orient="records"))
    ]
    if as_json:
        click.echo(json.dumps(records[0] | {"beside": records[1:]}))
    else:
        click.echo("\n".join([*map(_summary, records), f"Tables and plots are in {output}"]))


def _with_grid(given: dict[str, Any]) -> dict[str, Any]:
    ends, sizes = _WIDE_GRIDS[given["vary"]]
    if not given.keys() & {"at", "between", "inverse_epsilon"}:
        given = given | {"between": ends, "stop_seconds": _STOP_SECONDS}
    elif sizes:
        sizes = 6
    if sizes is None:
        low, high = given.get("between") or given.get("inverse_epsilon") or ends
        doublings = math.log2(high / low) if 1 < low < high < math.inf else 0
        sizes = max(6, 1 + round(_STEPS_PER_DOUBLING * doublings))
    return {"sizes": sizes} | given


def _curves(
    learner: str,
    beside: tuple[str, ...],
    distribution: str | None,
    noise: float | None,
    **settings: Any,
) -> "list[Curve]":
    from planelearn.datasets.planted import planted_for, split_rate
    from planelearn.solvers.registry import learner_for
    from planelearn.solvers.shapes import parse_shape
    from planelearn.study.config.axes import ANY_KGON
    from planelearn.study.config.curve import Curve
    from planelearn.study.config.sections import validate

    own = {key: settings.pop(key) for key in ("exponent", "samples", "name")} | {"method": learner}
    shared = _with_grid({key: value for key, value in settings.items() if value is not None})
    usual = f"{ANY_KGON}/flips" if shared["vary"] == "corners" else planted_for(shared["shape"])
    name = distribution or usual
    if noise is not None and shared["vary"] == "noise":
        raise ValueError("noise is varied, so it cannot also be set")
    shared["distributions"] = [name if noise is None else f"{split_rate(name)[0]}={noise}"]
    proved = learner_for(parse_shape(shared["shape"])).name
    others = ({"method": name} for name in beside or [proved] if name.lower() != "none")
    curves: dict[str, Curve] = {}
    for curve in (validate(Curve, shared | one, "scaling") for one in (own, *others)):
        curves.setdefault(curve.method, curve)
    return list(curves.values())


def _floor(runs: "pd.DataFrame", curve: "Curve") -> float:
    quickest = runs.groupby("x")["seconds"].median().min()
    if curve.stop_seconds is None or not quickest > 0:
        return _LOWEST_FLOOR
    return min(max(_OVERHEADS * quickest, _LOWEST_FLOOR), _HIGHEST_FLOOR)


def _outcomes(runs: "pd.DataFrame") -> dict[str, Any]:
    finished = runs[runs["status"] == "ok"]
    failed = runs[~runs["status"].isin(["ok", "skipped"])]
    counts = failed.groupby(["status", "reason"], sort=False).size()
    scored, last = finished["excess_error"].dropna(), finished[finished["x"] == finished["x"].max()]
    within = int((scored <= finished["epsilon"][scored.index]).sum())
    ends = last[["error_low", "error_high"]].dropna()
    return {
        "within_epsilon": within if len(scored) == len(finished) else None,
        "last_error_interval": ends.median().round(6).tolist() if len(ends) else None,
        "failures": [{"status": s, "reason": r, "runs": int(n)} for (s, r), n in counts.items()],
    }


def _time_lines(record: dict[str, Any]) -> list[str]:
    from planelearn.study.config.axes import AXES

    if record["exponent"] is None:
        return [
            f"time: no exponent: {record['sizes']} usable sizes are too few; the rest were too "
            "quick to time, or failed. Try --at or --between."
        ]
    text = "time: exponent {exponent:.2f}, 95% interval {ci_low:.2f} to {ci_high:.2f}, "
    text += "from {sizes} sizes"
    if record["predicted"] is not None:
        text += "; against {predicted:.3g}: {verdict} (tolerance {tolerance:g})"
    label = AXES[record["vary"]].label.replace("ε", "eps")
    return [text.format(**record), f"{label}: {record['x_min']:.3g} to {record['x_max']:.3g}"]


def _error_lines(record: dict[str, Any]) -> list[str]:
    error = "median error at the last size: {last_error:.4f}".format(**record)
    if interval := record["last_error_interval"]:
        error += ", estimated on fresh examples; 95% interval {:.4f} to {:.4f}".format(*interval)
    if record["within_epsilon"] is None:
        return [error, "for the excess error, state the best shape's error with --optimum"]
    within = "excess error within eps: {within_epsilon} of {finished} runs"
    within += "; its median at the last size is {last_excess_error:.2g}"
    return [error, within.format(**record)]


def _summary(record: dict[str, Any]) -> str:
    lines = ["{name}, {shape} on {distribution}".format(**record)]
    lines += ["{status} in {runs} runs: {reason}".format(**one) for one in record["failures"][:5]]
    if record["finished"] == 0:
        return "\n  ".join([*lines, "no run finished, so there is no exponent"])
    return "\n  ".join([*lines, *_time_lines(record), *_error_lines(record)])
