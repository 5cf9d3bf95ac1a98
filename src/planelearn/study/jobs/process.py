"""Set up the process that a rule's script runs in."""

import os
import threading
import time

import psutil

_SHELLS = ("bash", "sh", "dash")


def _exit_without(owner: psutil.Process) -> None:
    while owner in psutil.Process().parents():
        time.sleep(0.5)
    os._exit(1)


def start_job(log: str) -> None:
    """Send all output to the log, and end if Snakemake is killed, so that no job outlives it."""
    with open(log, "w") as stream:
        os.dup2(stream.fileno(), 1)
        os.dup2(stream.fileno(), 2)
    owner = next(parent for parent in psutil.Process().parents() if parent.name() not in _SHELLS)
    threading.Thread(target=_exit_without, args=(owner,), daemon=True).start()
