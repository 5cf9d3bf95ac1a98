"""What the Snakemake rules share: what a job depends on, and what it leaves behind."""
