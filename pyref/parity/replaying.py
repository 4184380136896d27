"""Verifying a script: an engine records its calls, and Python replays each one."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

from pyref.core.errors import EngineError, InputError, MissingExtraError, PyrefWarning
from pyref.parity.comparison import Comparison
from pyref.parity.diagnosis import diagnose
from pyref.parity.verification import Verification
from pyref.protocol import Engine, Results
from pyref.protocol.engine import StepProgress
from pyref.protocol.scripts import Call, Script


class Replayed(NamedTuple):
    results: Results
    model: Any = None
    """What the call's later predictions need."""


Replay = Callable[[Call, Any], Replayed]
"""Given a call and, for a prediction, its model. It raises `InputError` for what pyref lacks."""


def replay_script(
    script: Script,
    engine: Engine,
    replay: Replay,
    verification: Verification,
    progress: StepProgress | None = None,
) -> None:
    def check(call: Call, model: Any, obstacle: str = "") -> None:
        if progress:
            progress(f"replaying {call.function} at {call.place}", 0.0)
        outcome, fitted = (obstacle, None) if obstacle else _replayed(call, model, replay)
        verification.add(call.place, call.function, outcome)
        for use in call.uses:
            check(use, fitted, "" if fitted else f"Its model, from {call.place}, was not checked.")

    if progress:
        progress(f"running {script.path.name} in {engine.label}", 0.0)
    with engine.record(script) as recording:
        verification.notes += recording.notes
        verification.error, verification.output = recording.error, recording.output
        for call in recording.calls:
            check(call, None)


def _replayed(call: Call, model: Any, replay: Replay) -> tuple[Comparison | str, Any]:
    if isinstance(call.outcome, str):
        return call.outcome, None
    try:
        with warnings.catch_warnings(action="ignore", category=PyrefWarning):
            ours = replay(call, model)
    except (InputError, MissingExtraError) as error:
        return str(error), None
    try:
        theirs = call.outcome()
    except EngineError as error:
        return str(error), None
    # The recorded stream names its sampler, so a rerun has no other to try.
    found = diagnose(ours.results, theirs, rerun=lambda _: replay(call, model).results)
    return found, ours.model
