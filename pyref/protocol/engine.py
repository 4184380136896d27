"""The interface of an engine, and how engines are found."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.metadata import entry_points
from typing import ClassVar, Self

import pandas as pd

from pyref.core.errors import InputError, require_choice
from pyref.protocol.results import Results
from pyref.protocol.scripts import Recording, Script
from pyref.protocol.study import Study

DEFAULT_DEADLINE = 3600.0
OUTSIDE_ENGINES = {"R": "r", "MATLAB": "octave"}
"""By stream."""
ENGINES_ADVICE = (
    "In a checkout, `scripts/with-engines COMMAND` builds and uses an environment with it all."
)

StepProgress = Callable[[str, float], None]
"""Called with a step's name, and the share of it that is done."""


class Engine(ABC):
    """Runs studies. Use it as a context manager, so that any worker process ends with it.

    `deadline` is the most seconds that one call may take in a worker process.
    """

    label: ClassVar[str]

    def __init__(self, *, n_jobs: int = 1, deadline: float = DEFAULT_DEADLINE) -> None:
        self.n_jobs = n_jobs
        self.deadline = deadline

    @abstractmethod
    def versions(self) -> dict[str, str]:
        """What the numbers depend on. Raises `EngineError` if the engine cannot run."""

    @abstractmethod
    def run(
        self, study: Study, table: pd.DataFrame, progress: StepProgress | None = None
    ) -> Results: ...

    def record(self, script: Script) -> AbstractContextManager[Recording]:
        """Run a user's script in a scratch folder. Read its calls before leaving the context."""
        raise InputError(f"The {self.label} engine cannot run {script.path.name}.")

    def require_stream(self, study: Study, stream: str) -> None:
        if study.stream != stream:
            raise InputError(
                f"The {self.label} engine cannot run a study in {study.stream}'s stream."
            )

    def close(self) -> None:  # noqa: B027  (an engine in this process has nothing to end)
        """End the engine's worker, if it has one."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def engine_names() -> list[str]:
    return sorted(entry_points(group="pyref.engines").names)


def open_engine(name: str, *, n_jobs: int = 1, deadline: float = DEFAULT_DEADLINE) -> Engine:
    """The engine registered under the entry point `name`, such as "python" or "r"."""
    require_choice("engine", name, engine_names())
    return entry_points(group="pyref.engines")[name].load()(n_jobs=n_jobs, deadline=deadline)
