"""Functions from measured tables to slopes, verdicts and comparisons."""
