PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

# bench-compare compares HEAD with BASE. BENCH is a pattern for a solver or kernel, such as fk96.
BASE ?= HEAD~1
BENCH ?=
RELEASES := b223df6 6d2a29f
COUNTS := track_(operation|excess)
COSTS := (time_work|track_peak)
# Kernels are cached by their source, so only those that differ are compiled for each commit.
ASV := NUMBA_CACHE_DIR='$(CURDIR)/.asv/numba' BENCH_SCALE=0.02 $(BIN)/asv
CONTINUOUS := $(ASV) continuous --show-stderr --split
# Without the samples, asv compares only their extremes, and misses half of all doubled times.
TIME_GATE := --record-samples --factor 1.4

.PHONY: all env test lint reference report machine bench bench-quick bench-compare bench-history

# Snakemake polls its waiting jobs once in this timespan for every job that has ended. At the
# default of a second, that soon keeps a core busy beside the timed jobs.
all: env
	$(BIN)/snakemake all --max-jobs-per-timespan 1000/1m

env: .venv/.ready

.venv/.ready: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[workflow,dev]'
	touch $@

test: env
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: env
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

reference: env
	$(BIN)/python docs/make_reference.py

report: env
	$(BIN)/snakemake page

machine: env
	$(BIN)/asv machine --yes > /dev/null

bench: machine
	$(BIN)/asv run --python=same --show-stderr --set-commit-hash $$(git rev-parse HEAD) --bench '.*$(BENCH)'

bench-quick: machine
	BENCH_SCALE=0.002 $(BIN)/asv run --python=same --show-stderr --quick --dry-run

bench-compare: machine
	status=0; \
	$(CONTINUOUS) --factor 1.02 --bench '$(COUNTS).*$(BENCH)' '$(BASE)' HEAD || status=1; \
	$(CONTINUOUS) $(TIME_GATE) --bench '$(COSTS).*$(BENCH)' '$(BASE)' HEAD || status=1; \
	exit $$status

bench-history: machine
	mkdir -p .asv
	git rev-parse $(RELEASES) HEAD > .asv/history
	$(ASV) run --show-stderr --skip-existing-successful --attribute rounds=1 --bench '.*$(BENCH)' HASHFILE:.asv/history
	$(BIN)/asv publish
	@echo 'The site is in .asv/html. `asv preview` serves it.'
