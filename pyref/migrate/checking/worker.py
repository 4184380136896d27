"""Runs a translation, in a worker process whose own folder is the scratch folder."""

import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from pyref.core.arrays import Floats
from pyref.migrate.checking.values import plain_value
from pyref.models import SVR
from pyref.models.network import initial
from pyref.protocol.study import TIGHT_TOL
from pyref.random import MatlabRandom, RRandom

_DATA_SUFFIXES = {
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".xls", ".xlsx", ".xlsm"),
    *(".mat", ".rds", ".rdata", ".rda"),
}
_NUDGE = 1 + 2**-50


class Run(NamedTuple):
    variables: dict[str, Any]
    """Each as a plain value."""
    data_files: list[Path]
    solvers: set[str]
    """Which of "svm" and "network" it used."""
    error: str = ""


def run(script: Path, is_twin: bool) -> Run:
    """A twin solves every SVM tightly, and has the last bits of each solver's input changed.

    So whatever a twin gives otherwise follows from a solver.
    """
    os.environ["MPLBACKEND"] = "agg"
    sys.dont_write_bytecode, sys.argv = True, [str(script)]
    sys.path.append(str(script.parent))
    solvers, opened = _watch_solvers(is_twin), _watch_files()
    names: dict[str, Any] = {"__name__": "__main__", "__file__": str(script)}
    try:
        exec(compile(script.read_bytes(), script, "exec"), names)
    except (Exception, SystemExit) as error:
        if not (isinstance(error, SystemExit) and not error.code):
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(script)]
            place = f"{script.name}:{lines[-1]}" if lines else script.name
            return Run({}, [], solvers, f"{place}: {type(error).__name__}: {error}")
    variables = {
        name: plain_value(value)
        for name, value in names.items()
        if not (name.startswith("__") or isinstance(value, ModuleType | RRandom | MatlabRandom))
    }
    ours = (Path.cwd(), Path(sys.prefix), Path(sys.base_prefix))
    files = {path.resolve() for path in opened if path.is_file()}
    return Run(variables, sorted(f for f in files if not any(map(f.is_relative_to, ours))), solvers)


def _watch_files() -> set[Path]:
    opened: set[Path] = set()

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            with suppress(TypeError):  # a descriptor
                path = Path(os.fsdecode(arguments[0]))
                if path.suffix.lower() in _DATA_SUFFIXES and ".dist-info" not in path.parent.name:
                    opened.add(path)

    sys.addaudithook(hear)
    return opened


def _watch_solvers(is_twin: bool) -> set[str]:
    used: set[str] = set()
    solve, starting_weights = SVR._solve, initial.starting_weights

    def watched_solve(model: SVR, design: Any, target: Floats, **options: Any) -> Any:
        used.add("svm")
        if is_twin:
            model.tol = min(model.tol, TIGHT_TOL * (float(np.std(target)) or 1.0))
            target = target * _NUDGE
        return solve(model, design, target, **options)

    def watched_weights(*arguments: Any) -> Floats:
        used.add("network")
        return starting_weights(*arguments) * (_NUDGE if is_twin else 1.0)

    SVR._solve = watched_solve  # type: ignore[method-assign, assignment]
    initial.starting_weights = watched_weights  # type: ignore[assignment]
    return used
