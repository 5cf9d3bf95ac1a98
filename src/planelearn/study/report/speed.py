"""How long a fit takes to prove a gap."""

from collections.abc import Iterator

from planelearn.study.report.blocks import Block, Chapter, Summary, Table, number
from planelearn.study.report.results import Results


def _proofs(results: Results) -> Iterator[Block]:
    rows = results["proofs"]
    reached = rows["gap"] <= rows["asked"]
    listed = (
        f"{'optimal' if row.gap == 0 else f'within {row.gap:.1%}'} on {row.examples:,.0f} points "
        f"in {number(row.seconds, 2)} s"
        for row in rows[reached & (rows["data"].str.startswith("5-gon"))].itertuples()
    )
    yield Summary(
        f"{reached.sum()} of {len(rows)} searches proved the gap that was asked for in time. "
        f"A planted 5-gon: {'; '.join(listed) or 'none'}."
    )
    shown = rows.assign(asked=100 * rows["asked"], gap=100 * rows["gap"]).drop(columns="status")
    yield Table(
        "Fits with a lower bound, on two threads, stopped at the time limit of a repetition. Gaps "
        "are in % of the examples. Memory is the peak of the whole process.",
        shown.rename(columns=str.capitalize),
    )


PROOFS = Chapter("Speed", ("proofs",), (_proofs,))
