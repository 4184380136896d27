"""Brent's search for the minimum of a function of one variable, for many functions side by side.

SciPy's stops at other points than R's `optimize`, and a tree can tell the difference.
"""

import math
import sys
from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints

_GOLDEN = (3 - math.sqrt(5)) / 2
_RELATIVE_TOLERANCE = math.sqrt(sys.float_info.epsilon)


class _Point(NamedTuple):
    x: float
    value: float


def minima(
    evaluate: Callable[[Ints, Floats], Floats], count: int, limit: float, tolerance: float
) -> Floats:
    """Where each function is least within ±`limit`. `evaluate` takes which ones, and where."""
    searches = [_search(limit, tolerance) for _ in range(count)]
    points, active = np.array([next(search) for search in searches]), list(range(count))
    while active:
        which, worst = np.array(active), sys.float_info.max
        values = evaluate(which, points[which])
        for i, value in zip(which.tolist(), values.tolist(), strict=True):
            try:
                points[i] = searches[i].send(value if math.isfinite(value) else worst)
            except StopIteration as finished:
                points[i] = finished.value
                active.remove(i)
    return points


def _search(limit: float, tolerance: float) -> Generator[float, float, float]:
    """Yields each point to try, and is sent the value there."""
    low, high = -limit, limit
    start = low + _GOLDEN * (high - low)
    best = second = third = _Point(start, (yield start))
    step = earlier_step = 0.0
    while True:
        middle, least = (low + high) / 2, _RELATIVE_TOLERANCE * abs(best.x) + tolerance / 3
        if abs(best.x - middle) <= 2 * least - (high - low) / 2:
            return best.x

        rise, run = _to_vertex(best, second, third)
        is_shrinking = abs(earlier_step) > least and abs(rise) < abs(run / 2 * earlier_step)
        if is_shrinking and run * (low - best.x) < rise < run * (high - best.x):
            earlier_step, step = step, rise / run
            if min(best.x + step - low, high - (best.x + step)) < 2 * least:
                step = least if best.x < middle else -least
        else:
            earlier_step = (high if best.x < middle else low) - best.x
            step = _GOLDEN * earlier_step

        x = best.x + (max(step, least) if step > 0 else min(step, -least))
        tried = _Point(x, (yield x))
        if tried.value <= best.value:
            low, high = (low, best.x) if x < best.x else (best.x, high)
            best, second, third = tried, best, second
            continue
        low, high = (x, high) if x < best.x else (low, x)
        if tried.value <= second.value or second.x == best.x:
            second, third = tried, second
        elif tried.value <= third.value or third.x in (best.x, second.x):
            third = tried


def _to_vertex(best: _Point, second: _Point, third: _Point) -> tuple[float, float]:
    """The step to the vertex of their parabola, as a numerator and a positive denominator."""
    near = (best.x - second.x) * (best.value - third.value)
    far = (best.x - third.x) * (best.value - second.value)
    above, below = (best.x - third.x) * far - (best.x - second.x) * near, 2 * (far - near)
    return (-above if below > 0 else above), abs(below)
