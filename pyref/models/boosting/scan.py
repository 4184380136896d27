"""The best split of one node, rounded as gbm rounds it.

gbm walks each variable in stable sorted order, missing values first, and the first best gain wins.
Its gain needs three divisions. So every cut is first given an estimate that needs none, and only
cuts within rounding of the best estimate get the real gain.

A node inherits its size and total from its parent's scan. The midpoint of two adjacent floats can
equal the lower one, and then sends some rows the other way than that scan counted them. gbm keeps
the inherited figures, so a node's size may differ from its number of entries.

With case weights, `residuals` holds each row's weight times its residual, and no cut is screened.
Without them `weights` is None, and numba compiles the sums of weights away.
"""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Bits, Floats, Ints
from pyref.core.kernels import inline, routine, signed

MOST_LEVELS = 1024

# An entry packs a row into its low half, and the rank of the row's value into its high half.
# Missing values have the rank 0, and a factor's rank is its code.
RANK_SHIFT = np.uint64(32)


class Group(NamedTuple):
    """Some in-bag rows: their number, and the sums of their residuals and of their weights."""

    size: int
    total: float
    weight: float


class Split(NamedTuple):
    gain: float
    variable: int
    cut: int
    """How many entries come before the cut or, for a factor, how many levels."""
    left: Group
    right: Group
    missing: Group


class Levels(NamedTuple):
    """Room to sort a factor's levels by their mean residual."""

    totals: Floats
    weights: Floats
    sizes: Ints
    means: Floats
    order: Ints

    @classmethod
    def for_count(cls, n: int) -> "Levels":
        return cls(
            np.empty(n), np.empty(n), np.empty(n, np.int64), np.empty(n), np.empty(n, np.int64)
        )


@inline
def row_of(entry: np.uint64) -> np.uint32:
    return np.uint32(entry)


@inline
def is_weighted(weights: Floats | None) -> bool:
    return weights is not None


@inline
def weight_of(weights: Floats | None, row: int | np.uint32) -> float:
    return 1.0 if weights is None else weights[row]


@inline
def group_of(size: int, total: float, weight: float, weights: Floats | None) -> Group:
    return Group(size, total, float(size) if weights is None else weight)


@inline
def _no_rows() -> Group:
    return Group(0, 0.0, 0.0)


@inline
def _row(entry: np.uint64, residuals: Floats, weights: Floats | None) -> Group:
    return Group(1, residuals[row_of(entry)], weight_of(weights, row_of(entry)))


@inline
def _moved(rows: Group, to: Group, source: Group, weights: Floats | None) -> tuple[Group, Group]:
    """`to` with `rows`, and `source` without them."""
    size, total, weight = rows
    return (
        group_of(to.size + size, to.total + total, to.weight + weight, weights),
        group_of(source.size - size, source.total - total, source.weight - weight, weights),
    )


@inline
def no_split() -> Split:
    return Split(0.0, -1, 0, _no_rows(), _no_rows(), _no_rows())


@inline
def _gain(left: Group, right: Group, missing: Group) -> float:
    n_left, n_right, n_missing = left.weight, right.weight, missing.weight
    left_mean, right_mean = left.total / n_left, right.total / n_right
    gap = left_mean - right_mean
    gain = n_left * n_right * gap * gap
    if n_missing:
        gap = left_mean - missing.total / n_missing
        gain += n_left * n_missing * gap * gap
        gap = right_mean - missing.total / n_missing
        gain += n_right * n_missing * gap * gap
    return gain / (n_left + n_right + n_missing)


@inline
def _set_missing_aside(
    entries: Bits, residuals: Floats, weights: Floats | None, node: Group
) -> tuple[Group, Group]:
    """The node's missing rows, and the rest."""
    missing, known = _no_rows(), node
    while missing.size < len(entries) and entries[missing.size] >> RANK_SHIFT == 0:
        row = _row(entries[missing.size], residuals, weights)
        missing, known = _moved(row, missing, known, weights)
    return missing, known


@inline
def _is_allowed(left: Group, right: Group, fewest: int) -> bool:
    # gbm's counts are unsigned, so one that has fallen below zero passes.
    return left.size >= fewest and (right.size >= fewest or right.size < 0)


@inline
def _gain_of_missing(missing: Group, known: Group) -> float:
    """The part of a gain that is the same wherever the known values are cut."""
    return _gain(missing, known, _no_rows()) if missing.size else 0.0


@inline
def estimate_best_gain(
    entries: Bits, residuals: Floats, node: Group, fewest: int, reciprocals: Floats
) -> float:
    """A numeric variable's best gain, to within rounding, leaving `fewest` rows on each side."""
    missing, known = _set_missing_aside(entries, residuals, None, node)
    if known.size < 2 * fewest:
        return -np.inf
    entries, mean = entries[missing.size :], known.total * reciprocals[known.size]
    excess, best = 0.0, -np.inf
    for i in range(fewest):
        excess += residuals[row_of(entries[i])] - mean
    previous = entries[fewest - 1]
    for n_left in range(np.uint64(fewest), np.uint64(known.size - fewest + 1)):
        entry = entries[n_left]
        weight = reciprocals[n_left] + reciprocals[np.uint64(known.size) - n_left]
        is_gap = (entry ^ previous) >> RANK_SHIFT != 0
        gain = excess * excess * weight
        best = max(best, gain if is_gap else -np.inf)
        excess += residuals[row_of(entry)] - mean
        previous = entry
    return best + _gain_of_missing(missing, known)


@inline
def best_cut(
    entries: Bits,
    residuals: Floats,
    weights: Floats | None,
    node: Group,
    fewest: int,
    reciprocals: Floats,
    variable: int,
    least_gain: float,
    best: Split,
) -> Split:
    """`best`, or a better cut of a numeric variable.

    With a finite `least_gain`, only the cuts estimated above it are tried.
    """
    missing, known = _set_missing_aside(entries, residuals, weights, node)
    entries, is_screened = entries[missing.size :], least_gain > -np.inf
    mean = known.total / known.size
    least_excess = least_gain - _gain_of_missing(missing, known)
    left, right, excess = _no_rows(), known, 0.0
    for i in range(len(entries) - (fewest if is_screened else 1)):
        row = _row(entries[i], residuals, weights)
        left, right = _moved(row, left, right, weights)
        if is_screened:
            excess += row.total - mean
            weight = reciprocals[np.uint64(left.size)] + reciprocals[np.uint64(right.size)]
            if excess * excess * weight < least_excess:
                continue
        if _is_allowed(left, right, fewest) and (entries[i] ^ entries[i + 1]) >> RANK_SHIFT:
            gain = _gain(left, right, missing)
            if gain > best.gain:
                best = Split(gain, variable, missing.size + left.size, left, right, missing)
    return best


@inline
def _level(levels: Levels, level: int, weights: Floats | None) -> Group:
    return group_of(levels.sizes[level], levels.totals[level], levels.weights[level], weights)


@routine
def sort_levels(
    entries: Bits, residuals: Floats, weights: Floats | None, n_levels: int, levels: Levels
) -> None:
    """Order the levels by mean residual, weightless ones last, and ties as R's Shell sort does."""
    for level in range(n_levels):
        levels.totals[level], levels.sizes[level], levels.order[level] = 0.0, 0, level
        levels.weights[level] = 0.0
    for entry in entries:
        level = signed(entry >> RANK_SHIFT) - 1
        if level >= 0:
            levels.totals[level] += residuals[row_of(entry)]
            levels.sizes[level] += 1
            if weights is not None:
                levels.weights[level] += weights[row_of(entry)]
    for level in range(n_levels):
        weight = _level(levels, level, weights).weight
        levels.means[level] = levels.totals[level] / weight if weight else np.inf

    stride, order = 1, levels.order
    while stride <= n_levels // 9:
        stride = 3 * stride + 1
    while stride:
        for unsorted in range(stride, n_levels):
            level, place = order[unsorted], unsorted
            while place >= stride and levels.means[order[place - stride]] > levels.means[level]:
                order[place] = order[place - stride]
                place -= stride
            order[place] = level
        stride //= 3


@inline
def best_grouping(
    entries: Bits,
    residuals: Floats,
    weights: Floats | None,
    node: Group,
    fewest: int,
    levels: Levels,
    variable: int,
    n_levels: int,
    best: Split,
) -> Split:
    """`best`, or a better division of a factor's levels."""
    missing, right = _set_missing_aside(entries, residuals, weights, node)
    sort_levels(entries, residuals, weights, n_levels, levels)
    left = _no_rows()
    for place in range(n_levels - 1):
        if levels.means[levels.order[place + 1]] == np.inf:
            break
        left, right = _moved(_level(levels, levels.order[place], weights), left, right, weights)
        if _is_allowed(left, right, fewest):
            gain = _gain(left, right, missing)
            if gain > best.gain:
                best = Split(gain, variable, place + 1, left, right, missing)
    return best
