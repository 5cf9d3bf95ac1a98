"""Look after the output folder while a run lasts."""

import errno
import fcntl
import json
from collections.abc import Iterable
from pathlib import Path


class Folder:
    def __init__(self, output: Path) -> None:
        self.output = output
        self.earlier: set[Path] = set()

    def open(self) -> None:
        """Lock it. Unlike Snakemake's own lock, this one ends with the process."""
        try:
            (self.output / ".records").mkdir(parents=True, exist_ok=True)
            self.lock = (self.output / ".records/.lock").open("w")
        except OSError as error:
            raise ValueError(f"{self.output} cannot be written: {error.strerror}") from None
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno not in (errno.ENOSYS, errno.ENOLCK):  # some cluster disks have no locks
                advice = "wait for it, or set another `output`"
                raise ValueError(
                    f"another run is using {self.output.resolve()}; {advice}"
                ) from None
        self.earlier = self._listed()

    def _listed(self) -> set[Path]:
        """The results and figures that the provenance says were made."""
        path = self.output / "results/provenance.json"
        record = json.loads(path.read_bytes()) if path.exists() else {}
        names = record.get("files") or [f"results/{name}.csv" for name in record.get("tables", ())]
        present = [*self.output.glob("results/*"), *self.output.glob("figures/*")]
        return {self.output / name for name in names}.intersection(present)

    def remove_stale_results(self) -> None:
        """Remove the files of an earlier config, which this run's provenance no longer lists."""
        if not (self.output / "results/provenance.json").exists():  # the job that writes it failed
            return
        for path in self.earlier - self._listed():
            path.unlink(missing_ok=True)


def forget_errors(records: Iterable[str]) -> list[str]:
    """Delete the records of jobs that met errors, since the cause may have been the machine."""
    present = (path for path in map(Path, records) if path.exists())
    flawed = [path for path in present if json.loads(path.read_bytes())["has_errors"]]
    for path in flawed:
        path.unlink()
    return [str(path.parent) for path in flawed]
