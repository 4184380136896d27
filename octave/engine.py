"""The side of the Octave engine that runs in the caller's process. It never loads oct2py."""

from contextlib import AbstractContextManager
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from octave.paths import octave_command
from octave.recording import recording
from pyref.core.arrays import Floats
from pyref.core.design import Column
from pyref.core.errors import EngineError, require_choice, require_count
from pyref.core.inputs import as_table
from pyref.protocol import Draw, Engine, Key, Networks, Reseed, Results, Study, SupportVectors
from pyref.protocol.engine import DEFAULT_DEADLINE, ENGINES_ADVICE, StepProgress
from pyref.protocol.scripts import Recording, Script
from pyref.protocol.solves import solves_in_matlab
from pyref.protocol.worker import Worker


class OctaveEngine(Engine):
    """Runs studies in MATLAB's stream, on one core. The deadline is for each step."""

    label = "Octave"

    def __init__(self, *, n_jobs: int = 1, deadline: float = DEFAULT_DEADLINE) -> None:
        super().__init__(n_jobs=n_jobs, deadline=deadline)
        self.worker = Worker(self.label, "octave.session")

    def versions(self) -> dict[str, str]:
        _required_command()
        if find_spec("oct2py") is None:
            raise EngineError(
                f"The Octave engine needs oct2py. Run `pip install oct2py`. {ENGINES_ADVICE}"
            )
        return self._call("versions")

    def run(
        self, study: Study, table: pd.DataFrame, progress: StepProgress | None = None
    ) -> Results:
        self.require_stream(study, "MATLAB")
        table, results = as_table(table), Results(self.label, self.versions(), study.digest())
        codes = [Column.describing(name, values).encode(values) for name, values in table.items()]
        matrix = np.transpose(codes)
        results.add(Key("data", "table"), self._call("by_column", matrix))

        for step in (Reseed(seed=study.seed), *study.steps):
            if isinstance(step, Reseed):
                self._call("reseed", require_count("seed", step.seed, 0, 2**32 - 1))
                continue
            if progress:
                progress(step.name, 0.0)
            try:
                if isinstance(step, Draw):
                    count = require_count("n", step.arguments.get("n"), 0)
                    results.add(Key(step.name, "draws"), self._call("draw", step.function, count))
                elif isinstance(step, Networks):
                    self._train(step, list(table.columns), matrix, results)
                elif isinstance(step, SupportVectors):
                    self._solve(step, table, results)
            except EngineError as error:
                raise EngineError(f"Step {step.name!r}: {error}") from error
        return results

    def record(self, script: Script) -> AbstractContextManager[Recording]:
        return recording(self.label, _required_command(), script, self.deadline)

    def close(self) -> None:
        self.worker.close()

    def _train(self, step: Networks, names: list[str], matrix: Floats, results: Results) -> None:
        inputs, targets = _positions(step.inputs, names), _positions(step.targets, names)
        design = step.design.model_dump(exclude_none=True)
        roles, starts, steps = self._call("train", matrix, inputs, targets, design, step.count)
        results.add(Key(step.name, "rows", "roles"), roles)
        results.add(Key(step.name, "start"), starts)
        for number, history in enumerate(steps, start=1):
            results.add(Key(step.name, "steps", str(number)), history)

    def _solve(self, step: SupportVectors, table: pd.DataFrame, results: Results) -> None:
        settings = step.model_dump(exclude={"name", "inputs", "target", "training_rows"})
        predicted, spread = self._call("support_vectors", *step.data_in(table), settings)
        # The toolbox always solves tightly, so it is its own twin.
        for each in solves_in_matlab(step):
            results.add(Key(each.name, "tolerance"), each.tol)
            results.add(Key(each.name, "optimum", "prediction"), predicted)
            results.add(Key(each.name, "spread"), spread)

    def _call(self, function: str, *arguments: Any) -> Any:
        return self.worker.call(function, *arguments, deadline=self.deadline)


def _required_command() -> str:
    if command := octave_command():
        return command
    raise EngineError(
        "Octave was not found. Install it and put it on PATH, or name it in "
        f"OCTAVE_EXECUTABLE. {ENGINES_ADVICE}"
    )


def _positions(chosen: list[str], names: list[str]) -> list[int]:
    for name in chosen:
        require_choice("column", name, names)
    return [names.index(name) for name in chosen]
