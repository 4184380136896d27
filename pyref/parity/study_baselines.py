"""Baselines of study files."""

from pathlib import Path

from pyref.core.errors import InputError
from pyref.core.paths import require_apart, require_writable
from pyref.parity.baselines import (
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
from pyref.protocol import Results, engine_names, open_engine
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
    require_apart([source.path, source.data_path], [path])
    require_replaceable(path)
    require_writable(path.parent)
    with open_engine(engine or _engine_of(path), n_jobs=n_jobs) as runner:
        results = runner.run(source.study, source.table, progress)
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
    results = engine.run(source.study, source.table, progress)
    rerun = rerun_of(engine, source.study, source.table)
    return judge(path, baseline, results, _fingerprints(source), rerun, **tolerances)


def _engine_of(path: Path) -> str:
    try:
        name = read_baseline(path).results.engine.removesuffix(STORED).lower()
    except InputError:
        return "python"
    return name if name in engine_names() else "python"


def _fingerprints(source: StudyFile) -> Fingerprints:
    """Of what the files mean, so that a comment or a line ending changes nothing."""
    study = source.study
    found = {f"the study's {name}": str(getattr(study, name)) for name in ("seed", "sample_kind")}
    found["the study's stream"] = study.stream
    names = [getattr(step, "name", f"reseed {place}") for place, step in enumerate(study.steps)]
    found["the study's list of steps"] = hashed(names)
    for name, step in zip(names, study.steps, strict=True):
        found[f"the study's step {name!r}"] = hashed(step.model_dump(exclude_defaults=True))
    return found | table_fingerprints(source.table)
