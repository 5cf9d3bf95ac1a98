"""Functions that run learners and return data frames. None of them draws.

An experiment is a file here with `Settings` and `measure(settings, limits)`. Its name is its key in
the config, and the name of its Snakemake rule.
"""

import pandas as pd

Tables = dict[str, pd.DataFrame]  # by the names of the rule's outputs
