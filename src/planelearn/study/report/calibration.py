"""The constants, what they were chosen on, and how they held on other distributions."""

import pandas as pd

from planelearn.study.report.blocks import rendered


def _coverage(rows: pd.DataFrame) -> dict[str, object]:
    inverse = 1 / rows["epsilon"]
    return {
        "Shapes": ", ".join(rows["shape"].unique()),
        "1/ε": " to ".join(dict.fromkeys(f"{x:.3g}" for x in (inverse.min(), inverse.max()))),
        "Families": rows["distribution"].nunique(),
        "Cases": len(rows),
    }


def calibration_page(cases: pd.DataFrame, held_out: pd.DataFrame) -> str:
    chosen = pd.DataFrame(
        {"Method": method, "Sample": sample, "Net": net}
        | _coverage(rows)
        | {
            "Hardest": "{distribution}: {successes} of {trials}".format(
                **rows.loc[rows["successes"].idxmin()]
            )
        }
        for (method, sample, net), rows in cases.groupby(
            ["method", "sample_constant", "net_constant"], sort=False
        )
    )
    checked = pd.DataFrame(
        {"Method": method, "Claims": claims, "δ": delta}
        | _coverage(rows)
        | {"Misses": f"{rows['failures'].sum()} of {rows['trials'].sum():,}"}
        | {"Upper end": rows["ci_high"].max(), "Worst / ε": rows["worst_excess_over_epsilon"].max()}
        for (method, claims, delta), rows in held_out.groupby(
            ["method", "guarantee", "delta"], sort=False
        )
    )
    return f"""# Calibration

Written by `snakemake calibrate`. [Guarantees](../docs/guarantees.md#calibration) gives the method.

The constants that multiply each method's rates, and the cases that chose them. The empty set fails
every case. The last column counts the runs within ε. Each case is in calibration.csv.

{rendered(chosen, "github")}
`learn` on the held-out families, with fresh seeds. *Upper end* is the highest, over the cases, of
the upper end of the failure rate's 95% interval; a guarantee needs it to be δ at most. The last
column is the largest excess error of any run. Each case is in held_out.csv.

{rendered(checked, "github")}"""
