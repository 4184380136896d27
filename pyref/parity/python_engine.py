"""The engine that runs a study on pyref's own models."""

import platform
from importlib.metadata import version

import pandas as pd

from pyref import __version__
from pyref.core.design import Column
from pyref.core.inputs import as_table
from pyref.parity import matlab_steps, r_steps
from pyref.protocol import Engine, Key, Results, Study
from pyref.protocol.engine import StepProgress

_STEPS = {"R": r_steps, "MATLAB": matlab_steps}


class PythonEngine(Engine):
    label = "Python"

    def versions(self) -> dict[str, str]:
        libraries = {name: version(name) for name in ("numpy", "scipy", "numba", "statsmodels")}
        return {"pyref": __version__, "Python": platform.python_version(), **libraries}

    def run(
        self, study: Study, table: pd.DataFrame, progress: StepProgress | None = None
    ) -> Results:
        table, results = as_table(table), Results(self.label, self.versions(), study.digest())
        codes = [Column.describing(name, values).encode(values) for name, values in table.items()]
        results.add(Key("data", "table"), codes)
        results.axes[Key("data", "table")] = {"column": list(table), "row": list(table.index)}
        _STEPS[study.stream].run_steps(study, table, results, self.n_jobs, progress)
        return results
