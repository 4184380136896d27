"""Verifying a user's file, whatever its kind."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from pyref.core.errors import InputError
from pyref.parity import matlab_calls, r_calls
from pyref.parity.replaying import replay_script
from pyref.parity.saved_runs import verify_run
from pyref.parity.study_checks import verify_study
from pyref.parity.study_files import read_study
from pyref.parity.verification import Verification
from pyref.protocol import Engine, open_engine
from pyref.protocol.engine import DEFAULT_DEADLINE, OUTSIDE_ENGINES, StepProgress
from pyref.protocol.scripts import Script
from pyref.syntax import rmarkdown

_SCRIPT_ENGINES = {".r": "r", **dict.fromkeys(rmarkdown.SUFFIXES, "r"), ".m": "octave"}


def verify(
    script: Script,
    *,
    engines: Sequence[str] = (),
    allow_unchecked: bool = False,
    n_jobs: int = 1,
    deadline: float = DEFAULT_DEADLINE,
    progress: StepProgress | None = None,
) -> Verification:
    """Check Python against a script, which this runs, or a study file or a saved MATLAB run.

    `engines` are those that run a study beside Python; by default, the one of its stream.
    """
    path, suffix = script.path, script.path.suffix.lower()
    if suffix not in (*_SCRIPT_ENGINES, ".toml", ".mat"):
        raise InputError(f"{path} is not a .R, .Rmd, .qmd, .m, .mat or .toml file.")
    if engines and suffix != ".toml":
        raise InputError("--engines is for study files. A script runs in its own language.")
    if suffix not in _SCRIPT_ENGINES and script != Script(path):
        raise InputError(f"{path.name} is no script, so the options for scripts would do nothing.")

    with ExitStack() as stack:

        def opened(name: str) -> Engine:
            return stack.enter_context(open_engine(name, n_jobs=n_jobs, deadline=deadline))

        if suffix == ".mat":
            found = verify_run(path)
        elif suffix == ".toml":
            study = read_study(path)
            names = ["python", *(engines or [OUTSIDE_ENGINES[study.study.stream]])]
            found = verify_study(study, {name: opened(name) for name in names}, progress)
        else:
            both = opened("python"), opened(_SCRIPT_ENGINES[suffix])
            found = Verification(path.name, {each.label: each.versions() for each in both})
            replay = (
                matlab_calls.replay if suffix == ".m" else partial(r_calls.replay, n_jobs=n_jobs)
            )
            replay_script(script, both[1], replay, found, progress)
    return replace(found, allow_unchecked=allow_unchecked)
