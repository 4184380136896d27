"""BFGS's estimate of the inverse Hessian.

R keeps one triangle. We keep both, equal to the last bit, so that a product runs along rows and
each of its sums still has R's order.
"""

from typing import NamedTuple

from pyref.core.arrays import Floats
from pyref.core.kernels import routine
from pyref.core.lanes import WIDTH, aligned_table, if_greater, load, spread, store
from pyref.core.products import ordered_dot

PRODUCT, _STEP, _PLACES = range(3)


class Metric(NamedTuple):
    matrix: Floats
    vectors: Floats
    """The latest product, the latest step, and the numbers 0, 1, 2, ..."""

    @classmethod
    def blank(cls, n: int) -> "Metric":
        vectors = aligned_table(3, n)
        vectors[_PLACES] = range(vectors.shape[1])
        return cls(aligned_table(n, n), vectors)


@routine
def reset(metric: Metric) -> None:
    for row in range(len(metric.matrix)):
        for first in range(0, metric.matrix.shape[1], WIDTH):
            store(metric.matrix, row, first, spread(0.0))
        metric.matrix[row, row] = 1.0


@routine
def multiply(metric: Metric, vector: Floats) -> None:
    """Leave the matrix times `vector` in the row `PRODUCT`."""
    matrix, width = metric.matrix, metric.matrix.shape[1]
    last = width - WIDTH
    for first in range(0, width, 4 * WIDTH):
        # Past the end, a group repeats the last vector.
        second, third = min(first + WIDTH, last), min(first + 2 * WIDTH, last)
        fourth = min(first + 3 * WIDTH, last)
        a = b = c = d = spread(0.0)
        for row in range(len(matrix)):
            factor = vector[row]
            a, b = a + load(matrix, row, first) * factor, b + load(matrix, row, second) * factor
            c, d = c + load(matrix, row, third) * factor, d + load(matrix, row, fourth) * factor
        store(metric.vectors, PRODUCT, first, a)
        store(metric.vectors, PRODUCT, second, b)
        store(metric.vectors, PRODUCT, third, c)
        store(metric.vectors, PRODUCT, fourth, d)


@routine
def learn(metric: Metric, step: Floats, change: Floats) -> bool:
    """Take in a step and the gradient's change over it, unless the curvature is not positive."""
    curvature = ordered_dot(step, change)
    if not curvature > 0:
        return False
    multiply(metric, change)
    matrix, vectors, product = metric.matrix, metric.vectors, metric.vectors[PRODUCT]
    gain = 1 + ordered_dot(change, product) / curvature
    for place in range(len(step)):
        vectors[_STEP, place] = step[place]
    for row in range(len(step)):
        own_step, own_product = step[row], product[row]
        for first in range(0, matrix.shape[1], WIDTH):
            steps = load(vectors, _STEP, first)
            one, other = own_product * steps, own_step * load(vectors, PRODUCT, first)
            below = gain * own_step * steps - one - other
            above = gain * steps * own_step - other - one
            update = if_greater(load(vectors, _PLACES, first), float(row), above, below)
            store(matrix, row, first, load(matrix, row, first) + update / curvature)
    return True
