"""Comparing two sets of results, stage by stage."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyref.core.errors import InputError
from pyref.parity.places import describe_difference, describe_sizes
from pyref.parity.quantities import Level, Stage, place_in_step, rule_for
from pyref.protocol import Digest, Key, Results
from pyref.protocol.study import tight_name

ROUNDING_TOLERANCE = 1e-9
OPTIMUM_TOLERANCE = 1e-6
STEPS_TOLERANCE = 1e-6
MOST_DRIFTING_SHARE = 0.05
_VALUES_PER_EPOCH = 4
_FIRST_EPOCH_OF_DRIFT = 3


class Cause(StrEnum):
    SAMPLER = "the sampler"
    COLLATION = "label collation"
    INDEX_BASE = "the index base"
    R_SQUARED = "the meaning of R²"
    SOLVER = "solver tolerance"
    VERSION = "a package version"
    """Only ever a suspicion, since pyref cannot run another version."""


@dataclass(frozen=True)
class Check:
    """One quantity of one step."""

    key: Key
    stage: Stage
    level: Level
    size: int
    largest_difference: float = 0.0
    allowed: float = 0.0
    fault: str = ""
    has_drifted: bool = False
    """For a training: it took the same first steps, and then rounding errors grew too large."""

    @property
    def passed(self) -> bool:
        return not self.fault


@dataclass(frozen=True)
class Comparison:
    """The checks in the order that the study ran, so the first failure is nearest to the cause."""

    candidate: str
    reference: str
    checks: list[Check]
    note: str = ""
    cause: Cause | None = None
    """What a diagnosis found behind the first divergence."""
    evidence: str = ""

    @property
    def failures(self) -> list[Check]:
        """The failed checks. Trainings that drifted do not count while they are few."""
        are_few = len(self.drifted) <= MOST_DRIFTING_SHARE * len(self.trainings)
        return [c for c in self.checks if not c.passed and not (c.has_drifted and are_few)]

    @property
    def first_divergence(self) -> Check | None:
        return next(iter(self.failures), None)

    @property
    def trainings(self) -> list[Check]:
        return [check for check in self.checks if check.level is Level.SAME_STEPS]

    @property
    def drifted(self) -> list[Check]:
        return [check for check in self.checks if check.has_drifted]

    @property
    def passed(self) -> bool:
        return self.first_divergence is None

    def __str__(self) -> str:
        engines, first = f"{self.candidate} and {self.reference}", self.first_divergence
        if first is None and self.trainings:
            same, drift = len(self.trainings) - len(self.drifted), bool(self.drifted)
            return f"{engines} take the same steps in {same} of {len(self.trainings)} trainings" + (
                "; the rest start alike and drift apart." if drift else "."
            )
        if first is None:
            return f"{engines} agree on all {sum(check.size for check in self.checks):,} values."
        where = f"the {first.stage} stage ({first.key})"
        if first.stage is Stage.VALUES:
            where = str(first.key._replace(quantity="")) or "their values"
        said = f"{engines} first differ at {where}: {first.fault}."
        if self.cause:
            heading = "Suspected cause, not tested" if self.cause is Cause.VERSION else "Cause"
            return f"{said} {heading}: {self.cause}. {self.evidence}"
        return f"{said} {self.note}" if self.note and first.stage is Stage.FOLDS else said


def compare(
    candidate: Results,
    reference: Results,
    *,
    tolerance: float = ROUNDING_TOLERANCE,
    optimum_tolerance: float = OPTIMUM_TOLERANCE,
    steps_tolerance: float = STEPS_TOLERANCE,
) -> Comparison:
    """Check every quantity that either side recorded. One that the other lacks is a failure.

    `tolerance` is for the rounding level, as a share of each quantity's scale.
    `optimum_tolerance` takes its place for what an iterative solver gave; each engine is also
    allowed the distance from its tight twin's result. `steps_tolerance` is for the errors along a
    training, as a share of each.
    """
    tolerances = {
        Level.IDENTICAL: 0.0,
        Level.ROUNDING: tolerance,
        Level.SAME_OPTIMUM: optimum_tolerance,
        Level.SAME_STEPS: steps_tolerance,
    }
    for allowed in tolerances.values():
        if not (isinstance(allowed, int | float) and 0 <= allowed < math.inf):
            raise InputError(f"A tolerance must be a number of at least 0, not {allowed!r}.")
    keys = list(reference.records | candidate.records)
    if not keys:
        raise InputError("There is nothing to compare: neither side has any results.")
    steps = {step: place for place, step in enumerate(dict.fromkeys(key.step for key in keys))}
    keys.sort(key=lambda key: (steps[key.step], place_in_step(key)))
    collation = reference.versions.get("collation") or candidate.versions.get("collation")
    return Comparison(
        candidate.engine,
        reference.engine,
        [_check(key, candidate, reference, tolerances) for key in keys],
        f"pyref orders strata as the C locale does; R's collation is {collation}."
        if collation
        else "",
    )


def _check(
    key: Key, candidate: Results, reference: Results, tolerances: dict[Level, float]
) -> Check:
    level = _level(key, reference)
    ours, theirs = candidate.records.get(key), reference.records.get(key)

    def verdict(fault: str, largest: float = 0.0, allowed: float = 0.0) -> Check:
        size = 0 if theirs is None else theirs.size
        return Check(key, rule_for(key).stage, level, size, largest, allowed, fault)

    if ours is None or theirs is None:
        return verdict(f"{(candidate if ours is None else reference).engine} has no such result")
    if (
        level is Level.SAME_STEPS
        and not isinstance(ours, Digest)
        and not isinstance(theirs, Digest)
    ):
        return _check_steps(verdict("", allowed=tolerances[level]), ours, theirs)
    if ours.size != theirs.size:
        return verdict(describe_sizes(ours, theirs))
    if isinstance(ours, Digest) or isinstance(theirs, Digest):
        return verdict("" if Digest.of(ours) == Digest.of(theirs) else "the checksums differ")

    allowed = tolerances[level] * _scale(key, theirs, reference)
    if level is Level.SAME_OPTIMUM:
        allowed += _own_error(key, candidate) + _own_error(key, reference)
    differences = _differences(ours, theirs)
    largest = float(differences.max(initial=0))
    if largest <= allowed:
        return verdict("", largest, allowed)
    fault = describe_difference(key, candidate, reference, np.flatnonzero(differences > allowed))
    return verdict(fault, largest, allowed)


def _level(key: Key, reference: Results) -> Level:
    """What follows from an iterative solver cannot agree to rounding. The data's spread can."""
    level = rule_for(key).level
    is_solved = Key(key.step, "tolerance") in reference.records and key.quantity != "spread"
    return Level.SAME_OPTIMUM if is_solved and level is Level.ROUNDING else level


def _own_error(key: Key, results: Results) -> float:
    """How far a quantity lies from what the same engine found when it solved tightly."""
    loose = results.records[key]
    tight = results.records.get(key._replace(step=tight_name(key.step)))
    if isinstance(loose, np.ndarray) and isinstance(tight, np.ndarray) and loose.size == tight.size:
        gaps = _differences(loose, tight)
        return float(gaps[np.isfinite(gaps)].max(initial=0))
    return 0.0


def _check_steps(check: Check, ours: NDArray[Any], theirs: NDArray[Any]) -> Check:
    """Compare two trainings epoch by epoch, and say where and at what damping they part."""
    shared = min(len(ours), len(theirs))
    sizes = np.fmax(np.abs(theirs[:shared]), np.finfo(float).tiny)
    with np.errstate(over="ignore"):
        gaps = _differences(ours[:shared], theirs[:shared]) / sizes
    if len(ours) != len(theirs):
        gaps[-1] = np.inf
    if gaps.max() <= check.allowed:
        return replace(check, largest_difference=float(gaps.max()))

    epoch = int(np.argmax(gaps > check.allowed)) // _VALUES_PER_EPOCH
    before = slice(0, epoch * _VALUES_PER_EPOCH)
    is_last = len(ours) == len(theirs) and gaps[:-1].max(initial=0) <= check.allowed
    fault = "the returned networks differ" if is_last else f"the trainings part at epoch {epoch}"
    if epoch and not is_last:
        least_mu = theirs[before][_VALUES_PER_EPOCH - 1 :: _VALUES_PER_EPOCH].min()
        fault += f", after mu fell to {least_mu:.0e} and the gap grew to {gaps[before].max():.0e}"
    has_drifted = epoch >= _FIRST_EPOCH_OF_DRIFT and not is_last
    return replace(
        check, largest_difference=float(gaps.max()), fault=fault, has_drifted=has_drifted
    )


def _differences(ours: NDArray[Any], theirs: NDArray[Any]) -> NDArray[np.float64]:
    """Infinite where text differs, or where only one side is NaN."""
    if "U" in (ours.dtype.kind, theirs.dtype.kind):
        return np.where(ours.astype(str) == theirs.astype(str), 0.0, np.inf)
    with np.errstate(invalid="ignore"):
        gaps = np.abs(ours - theirs)
    are_same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    return np.where(are_same, 0.0, np.where(np.isnan(gaps), np.inf, gaps))


def _scale(key: Key, values: NDArray[Any], reference: Results) -> float:
    scale, spread = rule_for(key).scale, reference.records.get(Key(key.step, "spread"))
    if scale is None or values.dtype.kind == "U":
        return 0.0
    if scale == "target" and isinstance(spread, np.ndarray):
        # A constant target gives no scale, so 1 stands in.
        return float(np.nan_to_num(spread.min())) or 1.0
    largest = float(np.abs(values[np.isfinite(values)]).max(initial=0))
    return max(largest, 1.0) if scale == "one" else largest
