"""Baselines of study files."""

from pathlib import Path

from pyref.core.errors import InputError
from pyref.core.paths import require_apart, require_writable
from pyref.parity.baselines import (
    Baseline,
    BaselineCheck,
    Fingerprints,
    hashed,
    judge,
    read_baseline,
    require_replaceable,
    table_fingerprints,
    write_baseline,
)
from pyref.parity.diagnosis import rerun_of
from pyref.parity.references import STORED
from pyref.parity.study_files import StudyFile
from pyref.protocol import Reseed, Results, engine_names, open_engine
from pyref.protocol.engine import StepProgress


def baseline_path(study_path: Path) -> Path:
    return study_path.with_suffix(".baseline.json")


def record_study(
    source: StudyFile,
    path: Path,
    *,
    engine: str | None = None,
    n_jobs: int = 1,
    progress: StepProgress | None = None,
) -> Results:
    """With no `engine`, use the one that made the baseline being replaced, or else Python."""
    require_apart(source.inputs, [path])
    require_replaceable(path)
    require_writable(path.parent)
    with open_engine(engine or _former_engine(path), n_jobs=n_jobs) as runner:
        results = runner.run(source.study_for(runner), source.table, progress)
    write_baseline(path, results, _fingerprints(source))
    return results


def check_study(
    source: StudyFile,
    path: Path,
    *,
    n_jobs: int = 1,
    progress: StepProgress | None = None,
    **tolerances: float,
) -> BaselineCheck:
    """Run the study in Python, whichever engine made the baseline."""
    if not path.exists():
        return BaselineCheck(path)
    baseline, engine = read_baseline(path), open_engine("python", n_jobs=n_jobs)
    try:  # an SVR runs in the stream of the engine that recorded it, which is not started
        study = source.study_for(open_engine(_engine_of(baseline)))
    except InputError:
        study = source.study
    results, rerun = (
        engine.run(study, source.table, progress),
        rerun_of(engine, study, source.table),
    )
    return judge(path, baseline, results, _fingerprints(source), rerun, **tolerances)


def _former_engine(path: Path) -> str:
    try:
        return _engine_of(read_baseline(path))
    except InputError:
        return "python"


def _engine_of(baseline: Baseline) -> str:
    name = baseline.results.engine.removesuffix(STORED).lower()
    return name if name in engine_names() else "python"


def _fingerprints(source: StudyFile) -> Fingerprints:
    """Of what the files mean, so that a comment or a line ending changes nothing."""
    study = source.study
    found = {f"the study's {name}": str(getattr(study, name)) for name in ("seed", "sample_kind")}
    found["the study's stream"] = study.stream
    steps = [step for step in study.steps if not isinstance(step, Reseed)]
    found["the study's list of steps"] = hashed([step.name for step in steps])
    for step in steps:
        found[f"the study's step {step.name!r}"] = hashed(step.model_dump(exclude_defaults=True))
    return found | table_fingerprints(source.table)
