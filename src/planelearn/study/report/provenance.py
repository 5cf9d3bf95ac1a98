"""How the run was made, and what did not finish."""

from collections.abc import Iterator

import pandas as pd

from planelearn.study.report.blocks import Block, Chapter, Summary, Table
from planelearn.study.report.results import Results, read_provenance


def run_summaries(results: Results) -> Iterator[Summary]:
    """The machine, and the jobs that failed. They stand on the front page."""
    record = read_provenance(results.folder)
    minutes = sum(record["job_seconds"].values()) / 60
    text = f"Measured on {', '.join(record['cpu'])}, with {record['cores']} cores."
    if len(record["cpu"]) > 1:
        text += " Each curve ran on one CPU, but times of different curves may not compare."
    if record["config"].get("share_machine"):
        text += " Timed jobs shared the machine, so no time here can be trusted."
    yield Summary(f"{text} The jobs took {minutes:.0f} minutes between them.")
    for job, reason in record.get("failed_jobs", {}).items():
        yield Summary(f"The job {job} has no results, as {reason}.")


def provenance_blocks(results: Results) -> Iterator[Block]:
    record = read_provenance(results.folder)
    facts = {
        "System": record["system"],
        "Python": record["python"],
        "Packages": ", ".join(f"{name} {version}" for name, version in record["packages"].items()),
        "Hash of the measured source": record["source_hash"],
    }
    if commits := {job["commit"] for job in record.get("jobs", {}).values()} - {None}:
        facts["Commits that measured"] = ", ".join(sorted(commits))
    caption = "The config, and each job's time, commit and versions, are in provenance.json."
    yield Table(caption, pd.DataFrame(facts.items(), columns=["", "Value"]))
    runs = pd.concat(results[name] for name in ("runs", "sweeps") if name in results.tables)
    failed = runs.query("status not in ('ok', 'skipped')")
    columns = ["method", "shape", "distribution", "epsilon", "status", "reason"]
    yield Table("Repetitions that did not end well.", failed[columns].drop_duplicates())


CHAPTER = Chapter("Provenance", ("runs", "sweeps"), (provenance_blocks,), is_always=True)
