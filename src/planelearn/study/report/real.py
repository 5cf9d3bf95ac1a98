"""The fits to the real point sets."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from planelearn.datasets.real import REAL_DATA
from planelearn.io.figures import panels, shared_legend
from planelearn.learning.drawing import scatter_examples
from planelearn.study.report.blocks import Block, Chapter, Plot, Summary, Table
from planelearn.study.report.results import Results
from planelearn.study.report.style import draw_fits


def _gallery(results: Results) -> Figure:
    """The fit to all rows with the fewest errors, and of those the quickest."""
    fits = results["real"].query("split == 'all' and status == 'ok'")
    cells = fits.groupby(["shape", "dataset"], sort=False)
    best = pd.concat(rows.sort_values(["errors", "seconds"]).head(1) for _, rows in cells)
    best = best.sort_values("shape", kind="stable")
    titles = [
        f"{row.dataset}, {row.shape}\n{row.errors:.0f} errors, by {row.method}"
        for row in best.itertuples()
    ]
    figure, axes = panels(titles, columns=best["dataset"].nunique(), size=(2.6, 2.5))
    datasets = {name: REAL_DATA[name]() for name in best["dataset"].unique()}
    for place, panel in enumerate(axes):
        data = datasets[best["dataset"].iloc[place]]
        points = data.points / data.scale
        scatter_examples(panel, points, data.labels, size=7)
        draw_fits(panel, best.iloc[[place]])
        low, high = points[data.labels].min(axis=0), points[data.labels].max(axis=0)
        low, high = low - 0.45 * (high - low), high + 0.45 * (high - low)
        panel.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        panel.set(xlabel=data.axes[0], ylabel=data.axes[1])
    return shared_legend(figure)


def _summary(rows: pd.DataFrame) -> dict[str, object]:
    whole, splits = rows[rows["split"] == "all"].iloc[0], rows[rows["split"] != "all"]
    failed = rows[rows["status"] != "ok"]
    complete = (splits["status"] == "ok").all()
    proved = " (optimal)" if str(whole["optimal"]) == "True" else ""
    return {
        "Errors": f"{whole['errors']:.0f}{proved}" if whole["status"] == "ok" else "",
        "Seconds": whole["seconds"],
        "Training %": 100 * splits["training_error"].mean() if complete else None,
        "Held-out %": 100 * splits["held_out_error"].mean() if complete else None,
        "Why not": failed["reason"].iloc[0] if len(failed) else "",
    }


def _blocks(results: Results) -> Iterator[Block]:
    real = results["real"]
    whole = real.query("split == 'all' and status == 'ok'")
    fewest = whole["errors"] == whole.groupby(["dataset", "shape"])["errors"].transform("min")
    auto = fewest[whole["method"] == "auto"]
    yield Summary(
        f"No method makes fewer errors than auto in {auto.sum()} of its {len(auto)} fits."
    )
    for dataset, rows in real.groupby("dataset", sort=False):
        cells = pd.DataFrame(
            {"Shape": shape, "Method": method} | _summary(own)
            for shape, of_shape in rows.groupby("shape", sort=False)
            for method, own in of_shape.groupby("method", sort=False)
        )
        caption = (
            f"{dataset.capitalize()}: errors and seconds on all rows, with default nets; then mean "
            f"error rates over {rows['split'].nunique() - 1} random 70/30 splits."
        )
        yield Table(caption, cells)


_GALLERY = "The fit with the fewest errors on each real set, seen near its positives."
CHAPTER = Chapter("Real data", ("real",), (Plot("gallery_real", _GALLERY, _gallery), _blocks))
