"""The elastic net's exact path, by least angle regression (Zou and Hastie, 2005).

For a ridge penalty r it is the lasso's path with X'X replaced by (X'X + r I) / (1 + r). The
members of the model share one absolute correlation with the residuals, the level. As that falls
to zero the slopes move in straight lines, which bend where a column joins or a slope reaches zero.
"""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.kernels import kernel, routine
from pyref.core.products import quick_dot

_TIE = 1e-12
"""Levels closer than this share of the first differ only by rounding."""
_COLLINEAR = 1e-13
_STEPS_PER_COLUMN = 50
_OUTSIDE, _MEMBER, _BARRED = range(3)


class _Members(NamedTuple):
    """Each array has one row for each member, in order of arrival."""

    columns: Ints
    signs: Floats
    products: Floats
    """With every column."""
    factor: Floats
    """The lower Cholesky factor of their products with each other."""


@routine
def _extend_factor(members: _Members, row: int) -> bool:
    """Returns whether the member in `row` adds anything to those before it."""
    factor, products = members.factor, members.products[row]
    for i in range(row):
        known = quick_dot(factor[row, :i], factor[i, :i])
        factor[row, i] = (products[members.columns[i]] - known) / factor[i, i]
    square = products[members.columns[row]]
    unexplained = square - quick_dot(factor[row, :row], factor[row, :row])
    factor[row, row] = np.sqrt(unexplained)
    return unexplained > _COLLINEAR * square


@routine
def _join(members: _Members, row: int, x: Floats, column: int, sign: float, ridge: float) -> bool:
    members.columns[row], members.signs[row] = column, sign
    for j in range(len(x)):
        members.products[row, j] = (quick_dot(x[j], x[column]) + ridge * (j == column)) / (
            1 + ridge
        )
    return _extend_factor(members, row)


@routine
def _leave(members: _Members, size: int, leaving: int) -> None:
    for row in range(leaving, size - 1):
        members.columns[row], members.signs[row] = members.columns[row + 1], members.signs[row + 1]
        for j in range(members.products.shape[1]):
            members.products[row, j] = members.products[row + 1, j]
        _extend_factor(members, row)


@routine
def _find_rates(members: _Members, size: int, rates: Floats, decline: Floats) -> None:
    """For each unit that the level falls: how the slopes grow, and how all correlations fall."""
    factor = members.factor
    for i in range(size):
        rates[i] = (members.signs[i] - quick_dot(factor[i, :i], rates[:i])) / factor[i, i]
    decline[:] = 0.0
    for i in range(size - 1, -1, -1):
        rates[i] /= factor[i, i]
        for earlier in range(i):
            rates[earlier] -= factor[i, earlier] * rates[i]
        for j in range(len(decline)):
            decline[j] += members.products[i, j] * rates[i]


@routine
def _fall_to_meet(level: float, correlation: float, decline: float) -> float:
    """How far the level falls before it meets a column's correlation, of either sign."""
    fall = np.inf
    for sign in (1.0, -1.0):
        closing = 1 - sign * decline
        if closing > _TIE:
            fall = min(fall, max(level - sign * correlation, 0.0) / closing)
    return fall


@kernel
def trace(x: Floats, y: Floats, ridge: float) -> list[Floats]:
    """The slopes at each bend, from none to the unconstrained fit. `x` has a row per predictor."""
    p, n = x.shape
    most = p if ridge > 0 else min(p, n - 1)
    members = _Members(
        np.zeros(most, np.int64), np.zeros(most), np.zeros((most, p)), np.zeros((most, most))
    )
    status, slopes, correlations = np.zeros(p, np.int64), np.zeros(p), np.zeros(p)
    rates, decline, level = np.zeros(most), np.zeros(p), 0.0
    for j in range(p):
        correlations[j] = quick_dot(x[j], y)
        level = max(level, abs(correlations[j]))
    tie, size, has_shrunk = _TIE * level, 0, False

    bends = [slopes.copy()]
    while level > tie and len(bends) <= _STEPS_PER_COLUMN * most:
        for j in range(0 if has_shrunk else p):
            if status[j] == _OUTSIDE and size < most and abs(correlations[j]) >= level - tie:
                joined = _join(members, size, x, j, np.sign(correlations[j]), ridge)
                status[j] = _MEMBER if joined else _BARRED
                size += joined
        _find_rates(members, size, rates, decline)

        fall = level
        for j in range(p if size < most else 0):
            if status[j] == _OUTSIDE:
                fall = min(fall, _fall_to_meet(level, correlations[j], decline[j]))
        for row in range(size):
            to_zero = -slopes[members.columns[row]] / rates[row]
            if to_zero > 0:
                fall = min(fall, to_zero)

        has_shrunk = False
        for row in range(size - 1, -1, -1):
            j = members.columns[row]
            to_zero = -slopes[j] / rates[row]
            slopes[j] += fall * rates[row]
            if 0 < to_zero <= fall + tie:
                _leave(members, size, row)
                slopes[j], status[j], size, has_shrunk = 0.0, _OUTSIDE, size - 1, True
        for j in range(p):
            correlations[j] -= fall * decline[j]
        level -= fall
        bends.append(slopes.copy())
    return bends
