"""The side of the R engine that runs in the caller's process. It never loads R."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import Any

import pandas as pd
from joblib import effective_n_jobs

from pyref.core.design import Column
from pyref.core.errors import EngineError
from pyref.core.formula import Formula
from pyref.core.inputs import as_table
from pyref.protocol import Engine, Key, Repeat, Results, Step, Study, SupportVectors
from pyref.protocol.engine import DEFAULT_DEADLINE, ENGINES_ADVICE, StepProgress
from pyref.protocol.hosting import Host, hosting
from pyref.protocol.scripts import Call, Recording, Script
from pyref.protocol.solves import plan_solves
from pyref.protocol.worker import Worker
from rbridge.recording import recorder_command


class REngine(Engine):
    label = "R"

    def __init__(self, *, n_jobs: int = 1, deadline: float = DEFAULT_DEADLINE) -> None:
        super().__init__(n_jobs=n_jobs, deadline=deadline)
        self.worker = Worker(self.label, "rbridge.session")

    def versions(self) -> dict[str, str]:
        found = self._call("versions")
        if absent := [package for package, version in found.items() if not version]:
            quoted = ", ".join(f'"{package}"' for package in absent)
            raise EngineError(
                f"R lacks packages. In R, run install.packages(c({quoted})). {ENGINES_ADVICE}"
            )
        return found

    def run(
        self, study: Study, table: pd.DataFrame, progress: StepProgress | None = None
    ) -> Results:
        self.require_stream(study, "R")
        table = as_table(table)
        for formula in study.formulas():  # our grammar admits no call that could run code in R
            Formula.parse(formula, list(table.columns))
        for step in study.steps:
            if isinstance(step, SupportVectors):
                step.data_in(table)  # R would drop incomplete rows without a word
        results = Results(self.label, self.versions(), study.digest())
        if progress:
            progress("all steps", 0.0)
        columns = [_plain_column(name, values) for name, values in table.items()]
        cores = effective_n_jobs(self.n_jobs)
        plain = study.model_dump(exclude_none=True) | {"steps": _plain_steps(study.steps, {})}
        return _filled(results, self._call("run", plain, columns, cores))

    @contextmanager
    def record(self, script: Script) -> Iterator[Recording]:
        versions = self.versions()
        with hosting(self.label, script) as host:
            command = recorder_command(host, script)
            self._call("open_recording", str(host.folder))
            calls = self._calls(host, versions, depth=1)
            yield host.run(command, calls, partial(self._call, "variables"), self.deadline)

    def _calls(self, host: Host, versions: dict[str, str], depth: int) -> Iterator[Call]:
        def outcome() -> Results:
            return _filled(Results(self.label, versions, ""), self._call("call_outcome", depth))

        while call := self._call("next_call", depth):
            yield Call(
                host.place(call["file"], int(call["line"])),
                call["name"],
                call.get("inputs", {}),
                call.get("obstacle", outcome),
                self._calls(host, versions, depth + 1) if call["has_uses"] else (),
            )

    def dataset(self, name: str, package: str) -> pd.DataFrame:
        """A data frame that an R package ships, such as Boston from MASS."""
        return self._call("dataset", name, package)

    def close(self) -> None:
        self.worker.close()

    def _call(self, function: str, *arguments: Any) -> Any:
        if not (os.environ.get("R_HOME") or shutil.which("R")):
            raise EngineError(f"R was not found. Install it and put it on PATH. {ENGINES_ADVICE}")
        if find_spec("rpy2") is None:
            raise EngineError(f"The R engine needs rpy2. Run `pip install rpy2`. {ENGINES_ADVICE}")
        return self.worker.call(function, *arguments, deadline=self.deadline)


def _filled(results: Results, records: list[tuple[Any, ...]]) -> Results:
    for *key, values in records:
        if key[1] != "note":
            results.add(Key(*key), values)
        elif values.item() not in results.notes:
            results.notes.append(values.item())
    return results


def _plain_steps(steps: Sequence[Step], tolerances: dict[str, float]) -> list[dict[str, Any]]:
    """The steps to run, with the tight twins among them."""
    plain = []
    for given in steps:
        for step, tol, is_twin in plan_solves(given, tolerances):
            fields = step.model_dump(exclude_none=True) | {"is_twin": is_twin}
            if tol is not None:
                fields["tolerance"] = tol
            if isinstance(step, Repeat):
                fields["steps"] = _plain_steps(step.steps, dict(tolerances))
            plain.append(fields)
    return plain


def _plain_column(name: str, values: pd.Series) -> dict[str, Any]:
    column = Column.describing(name, values)
    return {
        "name": name,
        "kind": column.kind,
        "levels": list(column.levels),
        "values": column.encode(values),
    }
