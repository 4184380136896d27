"""Baselines of a Python script's final variables."""

from pathlib import Path

from pyref.core.errors import EngineError
from pyref.core.paths import require_writable
from pyref.migrate.checking.records import add_twins, moved_steps, only, results_of
from pyref.migrate.checking.running import data_fingerprints, run_python
from pyref.migrate.checking.worker import Run
from pyref.parity.baselines import (
    BaselineCheck,
    judge,
    read_baseline,
    require_replaceable,
    write_baseline,
)
from pyref.protocol import Results
from pyref.protocol.study import tight_name


def record_script(script: Path, path: Path, deadline: float) -> Results:
    """Store Python's own values, of every variable that can be compared."""
    require_replaceable(path)
    require_writable(path.parent)
    run = _finished(script, deadline)
    results = results_of(run.variables)
    if run.solvers:
        twin = results_of(_finished(script, deadline, is_twin=True).variables)
        add_twins(results, twin, moved_steps(results, twin))
    write_baseline(path, results, data_fingerprints(run))
    return results


def check_script(script: Path, path: Path, deadline: float) -> BaselineCheck:
    """Check the variables that the baseline holds. The script may have gained others."""
    if not path.exists():
        return BaselineCheck(path)
    baseline, run = read_baseline(path), _finished(script, deadline)
    stored = baseline.results.records
    results = only(results_of(run.variables), {key.step for key in stored})
    if solved := {key.step for key in stored if key.quantity == "tolerance"}:
        twin = results_of(_finished(script, deadline, is_twin=True).variables)
        add_twins(results, twin, {step for step in solved if tight_name(step) in solved})
    return judge(path, baseline, results, data_fingerprints(run), None)


def _finished(script: Path, deadline: float, *, is_twin: bool = False) -> Run:
    run = run_python(script, deadline, is_twin=is_twin)
    if run.error:
        raise EngineError(f"The script failed at {run.error}")
    return run
