cores: all
scheduler: greedy
keep-going: true
show-failed-logs: true
# After `kill -9` the same command must resume. Snakemake's lock would outlive the killed run, so
# the Snakefile takes one that does not.
rerun-incomplete: true
nolock: true
