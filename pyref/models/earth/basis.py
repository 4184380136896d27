"""The training data, and an orthonormal basis of the terms that the forward pass has added.

Terms sit in slots: the intercept in 0, then two slots for each step. A step that adds one term
leaves its second slot as zeros, which still counts where the rounding depends on position.
"""

import math
from typing import NamedTuple

import numpy as np

from pyref.core.arithmetic import r_sum
from pyref.core.arrays import Floats, Words
from pyref.core.design import Design
from pyref.core.kernels import kernel, routine
from pyref.core.products import ordered_dot
from pyref.models.earth.rounding import add_multiple, ordered_mean


class Predictors(NamedTuple):
    """One row of each for every predictor."""

    values: Floats
    rows: Words
    """The rows from the largest value to the smallest; among equals, the last row first."""
    falling: Floats
    """The values in that order."""

    @classmethod
    def of(cls, design: Design) -> "Predictors":
        values = np.ascontiguousarray(design.values.T)
        rows = np.argsort(values, axis=1, kind="stable")[:, ::-1]
        falling = np.take_along_axis(values, rows, axis=1)
        return cls(values, np.ascontiguousarray(rows, np.uint32), np.ascontiguousarray(falling))


class Basis(NamedTuple):
    target: Floats
    """Standardised, as by R's `scale`."""
    deviations: Floats
    """The target, less what rounding has left of its mean."""
    units: Floats
    """For each slot, the part of its term that earlier ones do not explain, of length 1."""
    means: Floats
    effects: Floats
    """Each unit's product with `deviations`."""

    @classmethod
    def of_intercept(cls, target: Floats, n_slots: int) -> "Basis":
        n = len(target)
        centred = target - float(np.cumsum(target, dtype=np.longdouble)[-1] / n)
        scaled = centred / (math.sqrt(r_sum(centred**2) / (n - 1)) or 1.0)
        deviations = scaled - np.cumsum(scaled / n)[-1]
        basis = cls(scaled, deviations, np.zeros((n_slots, n)), *np.zeros((2, n_slots)))
        basis.units[0] = basis.means[0] = 1 / math.sqrt(n)
        return basis


@routine
def remove_slots(vector: Floats, units: Floats, first: int, end: int) -> None:
    """Modified Gram-Schmidt, except that the intercept alone is removed as a mean."""
    if end == 1:
        mean = ordered_mean(vector)
        for row in range(len(vector)):
            vector[row] -= mean
        return
    for slot in range(first, end):
        add_multiple(vector, -ordered_dot(units[slot], vector), units[slot])


@routine
def set_unit(basis: Basis, slot: int, residual: Floats, least_squares: float) -> bool:
    """Put `residual` in a slot, or zeros if its squares add up to no more than `least_squares`."""
    unit, squares, mean = basis.units[slot], 0.0, 0.0
    for row in range(len(unit)):
        unit[row] = residual[row] / len(unit)
    for row in range(len(unit)):
        squares += residual[row] * residual[row]
        mean += unit[row]
    is_usable = squares > least_squares
    length = math.sqrt(squares) if is_usable else np.inf
    for row in range(len(unit)):
        unit[row] = residual[row] / length
    # earth keeps the mean from before the scaling. Either is zero but for rounding.
    basis.means[slot] = mean if is_usable else 0.0
    basis.effects[slot] = ordered_dot(basis.deviations, unit)
    return is_usable


@kernel
def add_term(basis: Basis, slot: int, term: Floats) -> None:
    residual = term.copy()
    remove_slots(residual, basis.units, 0, slot)
    set_unit(basis, slot, residual, 0.0)
