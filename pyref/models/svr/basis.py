"""A set of free samples, with a Cholesky factor that follows as they come and go.

The first member is the anchor. In the kernel's feature space, column k of the upper triangular
`factor` holds the coordinates of member k + 1 less the anchor. Moving weight between the anchor
and the others keeps the coefficients' sum, so the constraint needs no more thought.
"""

import math
from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.kernels import inline, reordered, routine
from pyref.core.products import quick_dot


class Basis(NamedTuple):
    members: Ints
    size: Ints
    factor: Floats
    coordinates: Floats
    shares: Floats

    @classmethod
    def empty(cls, capacity: int) -> "Basis":
        members, size = np.zeros(capacity, np.int64), np.zeros(1, np.int64)
        return cls(members, size, np.empty((capacity, capacity)), *np.empty((2, capacity)))


@reordered
def _subtract(weight: float, source: Floats, target: Floats) -> None:
    for k in range(len(target)):
        target[k] -= weight * source[k]


@routine
def project(basis: Basis) -> float:
    """Find the nearest point to a newcomer among the members' affine combinations.

    `coordinates` comes in as the newcomer's inner products with the factor's columns, and goes out
    as that point's coordinates. `shares` gets each member's weight in it. Returns its squared norm.
    """
    factor, coordinates, shares = basis.factor, basis.coordinates, basis.shares
    rank = basis.size[0] - 1
    for k in range(rank):
        coordinates[k] /= factor[k, k]
        _subtract(coordinates[k], factor[k, k + 1 : rank], coordinates[k + 1 : rank])
    shares[0] = 1.0
    for k in range(rank - 1, -1, -1):
        later = quick_dot(factor[k, k + 1 : rank], shares[k + 2 : rank + 1])
        shares[k + 1] = (coordinates[k] - later) / factor[k, k]
        shares[0] -= shares[k + 1]
    return quick_dot(coordinates[:rank], coordinates[:rank])


@inline
def admit(basis: Basis, sample: int, squared_distance: float) -> None:
    """Add the sample that was last projected."""
    rank = basis.size[0] - 1
    for k in range(rank):
        basis.factor[k, rank] = basis.coordinates[k]
    basis.factor[rank, rank] = math.sqrt(squared_distance)
    basis.members[rank + 1] = sample
    basis.size[0] += 1


@inline
def _close_up(values: Floats | Ints) -> None:
    for k in range(len(values) - 1):
        values[k] = values[k + 1]


@reordered
def _rotate(upper: Floats, lower: Floats) -> None:
    """Givens' rotation of two rows, to clear the first entry of the lower."""
    length = math.sqrt(upper[0] * upper[0] + lower[0] * lower[0])
    cosine, sine = upper[0] / length, lower[0] / length
    for k in range(len(upper)):
        above, below = upper[k], lower[k]
        upper[k], lower[k] = cosine * above + sine * below, cosine * below - sine * above


@routine
def dismiss(basis: Basis, place: int) -> None:
    """Remove `members[place]`. If that is the anchor, the next member takes over."""
    factor, rank = basis.factor, basis.size[0] - 1
    if place == 0:
        for k in range(1, rank):
            factor[0, k] -= factor[0, 0]
    column = max(place - 1, 0)
    for row in range(rank):
        _close_up(factor[row, max(column, row - 1) : rank])
    for row in range(column, rank - 1):
        _rotate(factor[row, row : rank - 1], factor[row + 1, row : rank - 1])
    _close_up(basis.members[place : rank + 1])
    basis.size[0] = rank
