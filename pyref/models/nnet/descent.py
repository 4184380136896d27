"""Nash's variable metric method, on the path that R's `optim(method = "BFGS")` takes.

Each iteration backtracks along the quasi-Newton direction. Whenever that gains nothing, the metric
is forgotten, and the descent ends if it gains nothing with a fresh metric either.
"""

import math
from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.kernels import inline, kernel, routine
from pyref.core.products import ordered_dot
from pyref.models.nnet.metric import PRODUCT, Metric, learn, multiply, reset
from pyref.models.nnet.objective import Objective, differentiate, evaluate

_SHRINK = 0.2
_SUFFICIENT_DECREASE = 1e-4
_YARDSTICK = 10.0  # a move is none if adding this to the weight hides it


class Limits(NamedTuple):
    maxit: int
    abstol: float
    reltol: float


class _Line(NamedTuple):
    origin: Floats
    direction: Floats


@kernel
def descend(
    objective: Objective, weights: Floats, metric: Metric, limits: Limits
) -> tuple[float, int]:
    """Move `weights` downhill. Returns the objective and R's count of iterations.

    The count is 0 if nothing was tried: with `maxit` 0, or from a start that is not finite.
    """
    best = latest = evaluate(objective, weights, math.inf)
    if limits.maxit == 0 or not math.isfinite(best):
        return best, 0
    n = len(weights)
    gradient, change, line = np.empty(n), np.empty(n), _Line(np.empty(n), np.empty(n))
    differentiate(objective, weights, gradient)

    iterations, lessons = 1, 0
    while True:
        if lessons == 0:
            reset(metric)
        slope = _aim(line, weights, metric, gradient)
        has_gained, length = False, 0.0
        if slope < 0:
            length, latest = _backtrack(objective, weights, line, slope, best, latest)
            is_notable = _is_notable(latest, best, limits)
            has_gained = is_notable and length > 0
            # As in R, a value too close to matter is kept even if its point was refused.
            if has_gained or not is_notable:
                best = latest
        if has_gained:
            iterations += 1
            _finish_step(objective, weights, line.direction, length, gradient, change)
        if iterations >= limits.maxit or not (has_gained or lessons):
            return best, iterations
        goes_on = has_gained and lessons < 2 * n and learn(metric, line.direction, change)
        lessons = lessons + 1 if goes_on else 0


@inline
def _is_notable(value: float, best: float, limits: Limits) -> bool:
    return value > limits.abstol and abs(value - best) > limits.reltol * (abs(best) + limits.reltol)


@routine
def _aim(line: _Line, weights: Floats, metric: Metric, gradient: Floats) -> float:
    """Lay the line through `weights`, and return the objective's slope along it."""
    multiply(metric, gradient)
    uphill = metric.vectors[PRODUCT]
    for place in range(len(weights)):
        line.origin[place], line.direction[place] = weights[place], -uphill[place]
    return ordered_dot(line.direction, gradient)


@routine
def _backtrack(
    objective: Objective, weights: Floats, line: _Line, slope: float, best: float, latest: float
) -> tuple[float, float]:
    """The first length that lowers the objective enough, or 0; and the last value tried.

    A search that fails leaves the weights at the first length too short to count as a move.
    """
    length, refused = 1.0, 0.0
    while _move(weights, line, length):
        ceiling = best + slope * length * _SUFFICIENT_DECREASE
        value = evaluate(objective, weights, ceiling)
        if math.isfinite(value) and value <= ceiling:
            return length, value
        length, refused = length * _SHRINK, length
    if refused:  # its evaluation may have been cut short
        _move(weights, line, refused)
        latest = evaluate(objective, weights, math.inf)
        _move(weights, line, length)
    return 0.0, latest


@routine
def _move(weights: Floats, line: _Line, length: float) -> bool:
    """Go `length` along the line, and say whether that counts as a move."""
    has_moved = False
    for place in range(len(weights)):
        origin = line.origin[place]
        # Without the test, an infinite direction would be searched for ever.
        weights[place] = origin + length * line.direction[place] if length else origin
        has_moved |= _YARDSTICK + origin != _YARDSTICK + weights[place]
    return has_moved and length > 0


@routine
def _finish_step(
    objective: Objective,
    weights: Floats,
    direction: Floats,
    length: float,
    gradient: Floats,
    change: Floats,
) -> None:
    """Scale `direction` to the step taken, renew `gradient`, and note its `change`."""
    differentiate(objective, weights, change)
    for place in range(len(weights)):
        direction[place] *= length
        gradient[place], change[place] = change[place], change[place] - gradient[place]
