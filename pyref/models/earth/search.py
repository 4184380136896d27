"""The best way to extend one parent term: times a predictor, or times a pair of its hinges.

A pair of hinges spans the same space as the linear product and one hinge. So the product is tried
in the next free slot, and each hinge is scored by what it adds to that. Friedman's (1991) running
sums give a hinge's covariances at every knot in one sweep down the predictor's values.

Most of that work is the same at every forward step, so a `Memory` keeps it. Only the slots filled
since the last visit are swept, and each sum still rounds as if it were made afresh.
"""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Bools, Floats, Words
from pyref.core.kernels import inline, kernel, routine, signed
from pyref.core.products import ordered_dot
from pyref.models.earth.basis import Basis, Predictors, remove_slots, set_unit
from pyref.models.earth.rounding import blocked_dot, multiply_add, n_fused
from pyref.models.earth.spans import Spans

NO_KNOT = -1

# In the predictor's own units, so a column of very small numbers never enters linearly.
_LEAST_LINEAR_SQUARES = 0.01
# The share of a hinge's variance that must be new: larger while the model is small.
_LEAST_NEW_SHARE_EARLY, _LEAST_NEW_SHARE, _EARLY_SLOTS = 0.01, 1e-5, 15

_PROGRESS = np.dtype([(name, np.int64) for name in ("predictor", "n_knots", "n_slots", "n_fused")])


class Memory(NamedTuple):
    """What is known of one parent's products. Predictors take turns if there are too few places."""

    progress: np.ndarray
    residuals: Floats
    """The linear product, less its projections on the first `n_slots` slots."""
    knots: Words
    """As positions among the falling values."""
    moments: Floats
    """For each knot's hinge, the sum of squares about its mean, and its product with the target."""
    covariances: Floats
    """For each knot's hinge, its product with each slot's unit. The intercept's stays 0."""

    @classmethod
    def empty(cls, n_places: int, n_rows: int, n_knots: int, n_slots: int) -> "Memory":
        return cls(
            progress=np.full(n_places, -1, _PROGRESS),
            residuals=np.empty((n_places, n_rows)),
            knots=np.empty((n_places, n_knots), np.uint32),
            moments=np.empty((n_places, n_knots, 2)),
            covariances=np.zeros((n_places, n_knots, n_slots)),
        )


class Descent(NamedTuple):
    """A parent's values by row, and the way down one predictor."""

    parent: Floats
    rows: Words
    falling: Floats


class Extension(NamedTuple):
    gain: float
    """The fall in the residual sum of squares."""
    predictor: int
    knot: int
    has_product: bool
    """Whether the linear product is new to the model. With a knot, both hinges then enter."""


@routine
def _list_knots(
    descent: Descent,
    deviations: Floats,
    spans: Spans,
    knots: Words,
    moments: Floats,
) -> int:
    """Fill `knots` and `moments`, and return their number. A hinge must vary to be counted."""
    parent, rows, falling = descent
    n_knots, to_go = 0, spans.first
    weights = squares = weighted_x = squared_x = weighted_y = total = variation = effect = 0.0
    for position in range(1, len(rows) - spans.end):
        row, above, knot = rows[position - 1], falling[position - 1], falling[position]
        weight, gap = parent[row], above - knot
        weights += weight
        squares += weight * weight
        weighted_x += weight * above
        squared_x += weight * weight * above
        weighted_y += deviations[row] * weight
        previous, total = total, weighted_x - weights * knot
        recentring = (previous * previous - total * total) / len(rows)
        variation += gap * (2 * squared_x - squares * (knot + above)) + recentring
        effect += gap * weighted_y
        to_go -= (weight > 0) & (variation > 0)
        if to_go == 0:
            knots[n_knots], moments[n_knots, 0], moments[n_knots, 1] = position, variation, effect
            n_knots, to_go = n_knots + 1, spans.between
    return n_knots


@inline
def _advance(
    sums: tuple[float, float], weight: float, deviation: float, gap: float, is_fused: bool
) -> tuple[float, float]:
    """One row further down: how fast a covariance grows as the knot falls, and the covariance."""
    slope = multiply_add(weight, deviation, sums[0], is_fused)
    return slope, multiply_add(gap, slope, sums[1], is_fused)


@inline
def _sweep(
    descent: Descent,
    basis: Basis,
    first: int,
    end: int,
    is_fused: bool,
    knots: Words,
    covariances: Floats,
) -> None:
    """Fill in some slots' covariances. Three go together: a step's two, and the linear product."""
    parent, rows, falling = descent
    for a in range(first, end, 3):
        b, c = min(a + 1, end - 1), min(a + 2, end - 1)
        unit_a, unit_b, unit_c = basis.units[a], basis.units[b], basis.units[c]
        mean_a, mean_b, mean_c = basis.means[a], basis.means[b], basis.means[c]
        sums_a = sums_b = sums_c = (0.0, 0.0)
        start = np.uint32(0)
        for knot in range(len(knots)):
            for i in range(start, knots[knot]):
                weight, gap = parent[rows[i]], falling[i] - falling[i + 1]
                sums_a = _advance(sums_a, weight, unit_a[rows[i]] - mean_a, gap, is_fused)
                sums_b = _advance(sums_b, weight, unit_b[rows[i]] - mean_b, gap, is_fused)
                sums_c = _advance(sums_c, weight, unit_c[rows[i]] - mean_c, gap, is_fused)
            start, found = knots[knot], covariances[knot]
            found[a], found[b], found[c] = sums_a[1], sums_b[1], sums_c[1]


@routine
def _best_knot(
    moments: Floats, covariances: Floats, effects: Floats, width: int, linear: float, limit: float
) -> tuple[float, int]:
    """The gain and number of the first best knot, among those between `linear` and `limit`."""
    least_share = _LEAST_NEW_SHARE_EARLY if width < _EARLY_SLOTS else _LEAST_NEW_SHARE
    best_gain, best = linear, NO_KNOT
    for knot in range(len(moments)):
        known, variation = covariances[knot], moments[knot, 0]
        new_variation = variation - blocked_dot(known, known, width)
        if new_variation / variation > least_share:
            new_effect = moments[knot, 1] - blocked_dot(effects, known, width)
            gain = linear + new_effect * new_effect / new_variation
            if best_gain < gain < limit:
                best_gain, best = gain, knot
    return best_gain, best


@inline
def _try_product(
    values: Floats,
    parent: Floats,
    basis: Basis,
    n_slots: int,
    memory: Memory,
    place: int,
    least: float,
) -> bool:
    """Put the linear product in the next free slot, if more than `least` of it is new."""
    residual, first = memory.residuals[place], memory.progress[place].n_slots
    if first == 1:  # the intercept, taken out as a mean in the first step, is now projected out
        first = 0
        for row in range(len(parent)):
            residual[row] = values[row] * parent[row]
    remove_slots(residual, basis.units, first, n_slots)
    return set_unit(basis, n_slots, residual, least)


@inline
def _update_covariances(
    descent: Descent, basis: Basis, width: int, memory: Memory, place: int
) -> None:
    """Sweep the new slots, and the old ones whose rounding changes at this `width`."""
    done, fused = memory.progress[place], n_fused(width)
    first = done.n_slots if fused == done.n_fused else min(fused, done.n_fused, done.n_slots)
    knots, covariances = memory.knots[place, : done.n_knots], memory.covariances[place]
    _sweep(descent, basis, first, fused, True, knots, covariances)
    _sweep(descent, basis, max(first, fused), width, False, knots, covariances)
    done.n_fused = fused


@kernel
def best_extension(
    x: Predictors,
    basis: Basis,
    n_slots: int,
    parent: Floats,
    is_free: Bools,
    spans: Spans,
    memory: Memory,
    spanned: int,
    limit: float,
) -> Extension:
    """The first best over the free predictors; a gain of -1 if there are none.

    The product with the predictor `spanned` is in the model already. No hinge may gain `limit`.
    """
    best = Extension(-1.0, -1, NO_KNOT, False)
    for predictor in range(len(is_free)):
        if not is_free[predictor]:
            continue
        place = predictor % len(memory.progress)
        descent = Descent(parent, x.rows[predictor], x.falling[predictor])
        done, knots, moments = memory.progress[place], memory.knots[place], memory.moments[place]
        if done.predictor != predictor:
            done.predictor, done.n_slots, done.n_fused = predictor, 1, 0
            done.n_knots = _list_knots(descent, basis.deviations, spans, knots, moments)

        values, least = (
            x.values[predictor],
            np.inf if predictor == spanned else _LEAST_LINEAR_SQUARES,
        )
        has_product = _try_product(values, parent, basis, n_slots, memory, place, least)
        width, linear = n_slots + has_product, ordered_dot(basis.target, basis.units[n_slots]) ** 2
        _update_covariances(descent, basis, width, memory, place)
        done.n_slots = n_slots

        gain, knot = _best_knot(
            moments[: done.n_knots], memory.covariances[place], basis.effects, width, linear, limit
        )
        if gain > best.gain:
            position = NO_KNOT if knot == NO_KNOT else signed(knots[knot])
            best = Extension(gain, predictor, position, has_product)
    return best
