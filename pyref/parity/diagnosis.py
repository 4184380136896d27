"""Finding why two sets of results differ. A known cause is named only if a test bears it out."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyref.caret.strata import COLLATIONS, collation
from pyref.core.errors import InputError, PyrefWarning
from pyref.core.metrics import CARET_METRICS, r2, squared_correlation
from pyref.parity.comparison import ROUNDING_TOLERANCE, Cause, Check, Comparison, compare
from pyref.parity.places import grid_of, held
from pyref.parity.quantities import R_SQUARED_NAMES, Stage
from pyref.parity.versions import suspect_version
from pyref.protocol import Digest, Engine, Key, Results, Study
from pyref.protocol.study import tight_name
from pyref.random.r import SampleKind

Rerun = Callable[[SampleKind | None], Results]
"""Repeats the candidate's run on this thread: with that sampler or, given None, as it was."""

_SAMPLED = ("draws", "rows", "folds", "grid", "seeds", "kernel", "stream")
_SAMPLERS = {"Rounding": "before 3.6", "Rejection": "since 3.6"}
_MOST_VECTORS = 30


def diagnose(
    candidate: Results, reference: Results, *, rerun: Rerun | None = None, **tolerances: float
) -> Comparison:
    """`compare`, with the cause of a failure where one is known.

    The sampler and the collation can be tested only with `rerun`.
    """
    comparison = compare(candidate, reference, **tolerances)
    if (first := comparison.first_divergence) is None:
        return comparison
    failure = _Failure(candidate, reference, comparison, first, rerun, tolerances)
    for cause, test in _TESTS.items():
        if evidence := test(failure):
            return replace(comparison, cause=cause, evidence=evidence)
    return comparison


def rerun_of(engine: Engine, study: Study, table: pd.DataFrame) -> Rerun:
    def rerun(kind: SampleKind | None) -> Results:
        return engine.run(study.model_copy(update={"sample_kind": kind} if kind else {}), table)

    return rerun


@dataclass(frozen=True)
class _Failure:
    candidate: Results
    reference: Results
    comparison: Comparison
    first: Check
    rerun: Rerun | None
    tolerances: dict[str, float]

    @property
    def key(self) -> Key:
        return self.first.key

    @property
    def sides(self) -> list[tuple[Results, Results]]:
        return [(self.candidate, self.reference), (self.reference, self.candidate)]

    @property
    def hides_its_draws(self) -> bool:
        """A repeated step keeps only its scores, so other folds first show there."""
        stream = Key(self.key.step, "stream")
        return self.first.stage is Stage.METRIC and stream not in self.candidate.records

    def is_mended_by(self, kind: SampleKind | None) -> bool:
        """Whether a rerun agrees through the whole failed stage, as part could by chance."""
        if self.rerun is None:
            return False
        try:
            with warnings.catch_warnings(action="ignore", category=PyrefWarning):
                again = compare(self.rerun(kind), self.reference, **self.tolerances)
        except InputError:
            return False
        stage = [
            place
            for place, check in enumerate(again.checks)
            if (check.key.step, check.stage) == (self.key.step, self.first.stage)
        ]
        return bool(stage) and all(check.passed for check in again.checks[: stage[-1] + 1])

    def are_close(self, ours: NDArray[Any], theirs: NDArray[Any]) -> bool:
        if ours.size != theirs.size or "U" in (ours.dtype.kind, theirs.dtype.kind):
            return False
        tolerance = self.tolerances.get("tolerance", ROUNDING_TOLERANCE)
        return bool(np.isfinite(ours).any()) and np.allclose(
            ours, theirs, tolerance, tolerance, equal_nan=True
        )


def _index_base(failure: _Failure) -> str:
    if failure.key.quantity not in ("draws", "rows", "folds", "values"):
        return ""
    for one, other in failure.sides:
        rows, theirs = held(one, failure.key), other.records.get(failure.key)
        if theirs is None or rows.dtype.kind == "U" or failure.key.part == "sizes":
            continue
        # A count that is one too high, however often it is repeated, shows nothing.
        if len(np.unique(rows)) < 3 or not np.isfinite(rows).all() or (rows % 1).any():
            continue
        for shift, (low, high) in {1: (one, other), -1: (other, one)}.items():
            if min(rows.min(), rows.min() + shift) >= 0 and Digest.of(rows + shift) == Digest.of(
                theirs
            ):
                return (
                    f"Every value in {high.engine} is exactly 1 more than in {low.engine}. "
                    "R and MATLAB count rows from 1, and Python from 0."
                )
    return ""


def _sampler(failure: _Failure) -> str:
    if failure.key.quantity in _SAMPLED or failure.hides_its_draws:
        for kind in get_args(SampleKind):
            if failure.is_mended_by(kind) and not failure.is_mended_by(None):
                return (
                    f'This stage agrees when run again with sample_kind="{kind}", '
                    f"which is R's sampler {_SAMPLERS[kind]}."
                )
    return ""


def _collation(failure: _Failure) -> str:
    if failure.first.stage is Stage.FOLDS or failure.hides_its_draws:
        for name in COLLATIONS:
            with collation(name):
                is_mended = failure.is_mended_by(None)
            if is_mended and not failure.is_mended_by(None):
                return (
                    "caret visits strata in the order of their labels, and this stage agrees when "
                    f"they are sorted as the {name} locale does without ICU. For those folds, use "
                    f'`with pyref.caret.strata.collation("{name}"):`.'
                )
    return ""


def _r_squared(failure: _Failure) -> str:
    for correlating, explaining in failure.sides:
        if _differs_as_r_squared(failure, correlating, explaining):
            return (
                f"{correlating.engine} has the squared correlation, which caret calls Rsquared, "
                f"and {explaining.engine} has 1 − SSE/SST."
            )
    return ""


def _differs_as_r_squared(failure: _Failure, correlating: Results, explaining: Results) -> bool:
    key = failure.key
    ours, theirs = held(correlating, key), held(explaining, key)
    if key in correlating.aside:
        known = np.isfinite(rescored := correlating.aside[key])
        return (
            rescored.size == theirs.size
            and failure.are_close(rescored[known], theirs[known])
            and not failure.are_close(ours[known], theirs[known])
        )
    if key.quantity == "values" and ours.size == theirs.size == 1:
        # The user's names say little, so any two vectors may be the predictions and the target.
        vectors = [
            values
            for values in (held(correlating, each) for each in correlating.records)
            if values.size > 2 and values.dtype.kind == "f" and np.isfinite(values).all()
        ]
        return any(
            failure.are_close(squared_correlation(predicted, observed), ours)
            and failure.are_close(r2(predicted, observed), theirs)
            for predicted, observed in permutations(vectors[:_MOST_VECTORS], 2)
            if predicted.size == observed.size
        )
    if key.part not in R_SQUARED_NAMES:
        return False
    # A step scores its test rows both ways, so one side's two scores are then the same number.
    by_correlation, by_errors = Key(key.step, "metric", "Rsquared"), Key(key.step, "metric", "R2")
    sound, mixed = (explaining, correlating) if key.part == "R2" else (correlating, explaining)
    due, other = (by_errors, by_correlation) if key.part == "R2" else (by_correlation, by_errors)
    return failure.are_close(held(mixed, due), held(sound, other)) and not failure.are_close(
        held(mixed, due), held(sound, due)
    )


def _solver(failure: _Failure) -> str:
    step, checks = failure.key.step, failure.comparison.checks
    if failure.key.quantity not in ("tolerance", "tuning") or not all(
        Key(step, "tolerance") in side.records for side, _ in failure.sides
    ):
        return ""
    twins = [check for check in checks if check.key.step == tight_name(step)]
    if twins and all(check.passed for check in twins):
        if failure.key.quantity == "tolerance":
            return "The solvers stop at different tolerances, and agree when both solve tightly."
        if _choices_are_tied(failure):
            return (
                "The two candidates score within the solvers' own errors of each other, and both "
                "sides choose the same one when they solve tightly."
            )
    elif failure.key.quantity == "tuning" and _choices_are_tied(failure, on=all):
        return "The two candidates score within the solvers' own errors of each other."
    return ""


def _choices_are_tied(failure: _Failure, on: Callable[[list[bool]], bool] = any) -> bool:
    """Whether the solvers' errors could reverse the two chosen candidates, `on` the metrics."""
    step, grid = failure.key.step, grid_of(failure.reference, failure.key.step)
    rows = []
    for side, _ in failure.sides:
        chosen = {name: held(side, Key(step, "tuning", name)) for name in grid}
        if not grid or any(value.size != 1 for value in chosen.values()):
            return False
        rows.append(np.all([grid[name] == chosen[name] for name in grid], axis=0))
    if not all(row.any() for row in rows):
        return False
    are_tied = [
        bool(np.ptp(held(failure.reference, check.key)[rows[0] | rows[1]]) <= 2 * check.allowed)
        for check in failure.comparison.checks
        if check.key[:2] == (step, "results") and check.key.part in CARET_METRICS
    ]
    return bool(are_tied) and on(are_tied)


def _version(failure: _Failure) -> str:
    return suspect_version(failure.first, failure.reference) or suspect_version(
        failure.first, failure.candidate
    )


# Tests that need no rerun come first, and the mere suspicion last.
_TESTS: dict[Cause, Callable[[_Failure], str]] = {
    Cause.INDEX_BASE: _index_base,
    Cause.R_SQUARED: _r_squared,
    Cause.SOLVER: _solver,
    Cause.SAMPLER: _sampler,
    Cause.COLLATION: _collation,
    Cause.VERSION: _version,
}
