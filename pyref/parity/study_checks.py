"""Verifying a study file: each model on Python and on other engines, with the same splits."""

import warnings
from collections.abc import Mapping

from pyref.core.errors import EngineError, InputError, PyrefWarning
from pyref.parity.comparison import Comparison
from pyref.parity.diagnosis import diagnose
from pyref.parity.pinning import with_splits_of
from pyref.parity.python_engine import PythonEngine
from pyref.parity.quantities import Stage
from pyref.parity.study_files import StudyFile
from pyref.parity.study_models import Model
from pyref.parity.verification import Verification
from pyref.protocol import Engine, Results, Study
from pyref.protocol.engine import StepProgress
from pyref.protocol.scripts import Note
from pyref.random.r import SampleKind


def verify_study(
    study_file: StudyFile, engines: Mapping[str, Engine], progress: StepProgress | None = None
) -> Verification:
    """Compare "python" among `engines`, or else a new Python engine, with each of the others.

    Each engine draws its own splits. If they differ from Python's, that is a finding of its own,
    and the model is compared on Python's. A model that an engine cannot fit is not checked.
    """
    python = engines.get("python") or PythonEngine()
    others = [engine for name, engine in engines.items() if name != "python"]
    if not others:
        raise InputError("Verifying needs an engine to compare Python with: r or octave.")
    versions = {engine.label: engine.versions() for engine in (python, *others)}
    verification = Verification(str(study_file.path), versions, list(study_file.notes))
    for model in study_file.models:
        for other in others:
            _verify_model(study_file, model, python, other, verification, progress)
    return verification


def _verify_model(
    file: StudyFile,
    model: Model,
    python: Engine,
    other: Engine,
    verification: Verification,
    progress: StepProgress | None,
) -> None:
    place, pair = file.place("models", model.name), f"{python.label} and {other.label}"

    def run(engine: Engine, study: Study) -> Results:
        def show(step: str, share: float) -> None:
            if progress:
                progress(f"{model.name} in {engine.label}", share)

        with (
            warnings.catch_warnings(action="ignore", category=PyrefWarning),
            file.sections.source.at("models", model.name),
        ):
            return engine.run(study, file.table, show)

    def compared(study: Study, ours: Results) -> Comparison | str:
        def rerun(kind: SampleKind | None) -> Results:
            return run(python, study.model_copy(update={"sample_kind": kind or study.sample_kind}))

        try:
            theirs = run(other, study)
        except EngineError as error:
            return str(error)
        notes = (Note(place, text) for text in theirs.notes)
        verification.notes += [note for note in notes if note not in verification.notes]
        return diagnose(ours, theirs, rerun=rerun)

    try:
        study = file.study_for(other, model)
    except InputError as error:
        verification.add(place, f"{model.name}, {pair}", str(error))
        return
    ours = run(python, study)
    outcome = compared(study, ours)
    first = outcome.first_divergence if isinstance(outcome, Comparison) else None
    if first and first.stage in (Stage.SPLIT, Stage.FOLDS) and study.stream == "R":
        key = "split" if first.stage is Stage.SPLIT else "resampling"
        verification.add(file.place(key), f"the {first.stage}, {pair}", outcome)
        pinned = with_splits_of(ours, study)
        outcome = compared(pinned, run(python, pinned))
    verification.add(place, f"{model.name}, {pair}", outcome)
