"""Running a translation under a deadline."""

from contextlib import closing
from pathlib import Path

from pyref.core.errors import InputError
from pyref.migrate.checking.worker import Run
from pyref.parity.baselines import Fingerprints, fingerprints
from pyref.protocol.worker import Worker


def run_python(script: Path, deadline: float, *, is_twin: bool = False) -> Run:
    if not script.is_file():
        raise InputError(f"There is no file {script}.")
    with closing(Worker("Python", "pyref.migrate.checking.worker")) as worker:
        return worker.call("run", script.resolve(), is_twin, deadline=deadline)


def data_fingerprints(run: Run) -> Fingerprints:
    return fingerprints({path.name: path for path in run.data_files})
