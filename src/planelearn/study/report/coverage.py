"""How the intervals and verdicts on exponents behave on synthetic timings."""

from collections.abc import Iterator

from planelearn.study.report.blocks import Block, Chapter, Summary, Table
from planelearn.study.report.results import Results


def _blocks(results: Results) -> Iterator[Block]:
    yield Table(
        "Synthetic timings with exponent 3, at seven sizes from 16 to 256: how often the 95% "
        "interval holds 3 (with that rate's own interval), and how often claims of 2, 3 and 4 "
        "are rejected. In the last row a lower-order term biases the slope, which no interval "
        "can show.",
        results["coverage"],
    )
    if "model_choice" in results:
        rows = results["model_choice"]
        means = rows.groupby("repetitions")[["named", "named_by_big_o"]].mean()
        shares = (
            f"{row.named:.0%} of trials with {row.Index} a size (big_O: {row.named_by_big_o:.0%})"
            for row in means[::-1].itertuples()
        )
        yield Summary(
            "From synthetic timings, fit_exponent names the growth among n, n log n, n^1.15, n^1.5 "
            f"and n^2 in {', and '.join(shares)}."
        )
        yield Table(
            "Thirteen sizes over three decades, with 5% noise. The shares of trials in which "
            "fit_exponent, with no claim, and big_O name the truth; in which the 95% interval "
            "holds it; and in which it, or the nearest other of the five, is judged consistent.",
            rows,
        )
    if "select_coverage" in results:
        yield Table(
            "How often the 95% interval of `select` holds the true error of its halfplane, on two "
            "overlapping Gaussian classes. The last columns are that rate's own interval.",
            results["select_coverage"],
        )


CHAPTER = Chapter("Exponents", ("coverage", "model_choice", "select_coverage"), (_blocks,))
