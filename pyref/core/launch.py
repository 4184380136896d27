"""Running a user's program from within a worker, so that it ends whenever the worker does."""

import subprocess
from pathlib import Path


def own_folder() -> Path:
    """The worker's folder, which is removed with it."""
    return Path.cwd()


def run(command: list[str], folder: Path, log: Path, seconds: float) -> int | None:
    """The exit status, or None if the program was stopped at the deadline."""
    with log.open("wb") as output:
        try:
            ended = subprocess.run(
                command, cwd=folder, stdout=output, stderr=subprocess.STDOUT, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            return None
    return ended.returncode
