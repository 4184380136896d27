"""Verifying a script: an engine records its calls, and Python replays each one."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

from pyref.core.errors import InputError, PyrefWarning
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
    def check(call: Call, model: Any) -> Any:
        if progress:
            progress(f"replaying {call.function} at {call.place}", 0.0)
        try:
            if isinstance(call.outcome, str):
                raise InputError(call.outcome)
            with warnings.catch_warnings(action="ignore", category=PyrefWarning):
                ours = replay(call, model)
        except InputError as error:
            verification.add(call.place, call.function, str(error))
            return None
        # The recorded stream names its sampler, so a rerun has no other to try.
        found = diagnose(ours.results, call.outcome(), rerun=lambda _: replay(call, model).results)
        verification.add(call.place, call.function, found)
        return ours.model

    if progress:
        progress(f"running {script.path.name} in {engine.label}", 0.0)
    with engine.record(script) as recording:
        verification.notes += recording.notes
        verification.error, verification.output = recording.error, recording.output
        for call in recording.calls:
            model = check(call, None)
            for use in call.uses:
                if model is None:
                    reason = f"Its model, from {call.place}, was not checked."
                    verification.add(use.place, use.function, reason)
                else:
                    check(use, model)
