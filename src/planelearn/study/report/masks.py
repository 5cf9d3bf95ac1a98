"""Our fits against contour methods."""

from collections.abc import Iterator

from planelearn.study.report.blocks import Block, Chapter, Summary, Table, number
from planelearn.study.report.results import Results


def _blocks(results: Results) -> Iterator[Block]:
    rows = results["rivals_masks"]
    worst = rows.groupby("method", sort=False).agg({"iou": "min", "seconds": "median"})
    listed = ", ".join(f"{name} {iou:.3f} ({time:.2g} s)" for name, iou, time in worst.itertuples())
    yield Summary(f"The worst IoU on a damaged mask, and the median time: {listed}.")
    cases = rows.assign(case=rows["damage"] + ", " + rows["flips"].map("{:.0%}".format))
    overlaps = cases.pivot_table("iou", "case", "method", sort=False).map("{:.4f}".format)
    overlaps.loc["median seconds"] = cases.groupby("method")["seconds"].median().map(number)
    yield Table(
        "A quadrilateral's mask, by damage and share of pixels flipped: mean IoU with the true "
        "shape. Each rival's median filter and tolerance are tuned for each row, with the truth, "
        "on a separate mask. Ours is not tuned and takes the mask as it is.",
        overlaps.reset_index(),
    )
    yield Table(
        "Measures of convexity: scikit-image's solidity, as it is and on the largest component "
        "after a 5 by 5 median filter; and the mask's IoU with its best convex set, which counts "
        "flipped pixels against it.",
        results["rivals_solidity"],
    )


CHAPTER = Chapter("Rivals", ("rivals_masks", "rivals_solidity"), (_blocks,))
