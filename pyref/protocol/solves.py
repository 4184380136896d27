"""Which steps rest on an iterative solver, and the runs that measure the solver's own error.

An engine records the "tolerance" of each such step. First it runs the step's twin, under
`tight_name` and as exactly as it can, and then puts its stream back.
"""

from typing import Any, NamedTuple

from pyref.protocol.study import (
    TIGHT_TOL,
    Fit,
    Stack,
    Step,
    SupportVectors,
    Train,
    tight_name,
)

KERNLAB_TOL = 1e-3


class Solve(NamedTuple):
    step: Step
    tol: float | None = None
    is_twin: bool = False


def plan_solves(step: Step, tolerances: dict[str, float]) -> list[Solve]:
    """What to run for `step` in R's stream. `tolerances` holds earlier steps', and gains its own.

    Even a tight step has a twin, since no tolerance lifts kernlab above single precision.
    """
    tightened: dict[str, Any]
    match step:
        case SupportVectors():
            tol = step.tol
            tightened = {"tol": min(tol, TIGHT_TOL)}
        case Train() | Fit() if step.method.startswith("svm"):
            tol = float(step.arguments.get("tol", KERNLAB_TOL))
            tightened = {"arguments": step.arguments | {"tol": min(tol, TIGHT_TOL)}}
        case Stack() if any(name in tolerances for name in step.members):
            tol = max(tolerances.get(name, 0) for name in step.members)
            tightened = {"members": [tight_name(m) if m in tolerances else m for m in step.members]}
        case _:
            tolerances.pop(getattr(step, "name", ""), None)  # an inner step may reuse a name
            return [Solve(step)]
    tolerances[step.name] = tol
    twin = step.model_copy(update={"name": tight_name(step.name), **tightened})
    return [Solve(twin, min(tol, TIGHT_TOL), is_twin=True), Solve(step, tol)]


def solves_in_matlab(step: SupportVectors) -> list[SupportVectors]:
    """In MATLAB's stream both engines keep double precision, so only a loose step has a twin."""
    twin = step.model_copy(update={"name": tight_name(step.name), "tol": TIGHT_TOL})
    return [twin, step] if step.tol > TIGHT_TOL else [step]
