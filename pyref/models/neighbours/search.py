"""An exact search for the nearest rows.

Squares are added column by column, as R's packages add them, so the same rows tie. A tree or a
matrix product would round otherwise.
"""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.kernels import inline, kernel
from pyref.core.lanes import WIDTH, aligned_table, load, spread, store

# So many points stay in the cache while every query meets them. A multiple of two vectors.
_BLOCK = 256


class Neighbours(NamedTuple):
    """One row for each query, the nearest first. Of equally near rows the earlier comes first."""

    rows: Ints
    squared_distances: Floats


def nearest(points: Floats, queries: Floats, k: int) -> Neighbours:
    """The `k` rows of `points` nearest to each query, or all if there are fewer.

    Values must be finite. It is made for a small `k`: time grows with its square.
    """
    shape = len(queries), min(k, len(points))
    found = Neighbours(np.zeros(shape, np.int64), np.full(shape, np.inf))
    if found.rows.size:
        _search(*for_kernels(points, queries), len(points), *found)
    return found


def for_kernels(points: Floats, queries: Floats) -> tuple[Floats, Floats]:
    """The points by column, padded to whole blocks, and the queries by row."""
    columns = aligned_table(points.shape[1], -(-len(points) // _BLOCK) * _BLOCK)
    columns[:, : len(points)] = points.T
    return columns, np.require(queries, float, ["C", "W"])


@inline
def measure(columns: Floats, first: int, query: Floats, distances: Floats) -> None:
    """Fill the one row of `distances` with the squares from `query` to the points from `first`."""
    for place in range(0, distances.shape[1], 2 * WIDTH):
        left = right = spread(0.0)
        for position in range(len(query)):
            left_gap = load(columns, position, first + place) - query[position]
            right_gap = load(columns, position, first + place + WIDTH) - query[position]
            left, right = left + left_gap * left_gap, right + right_gap * right_gap
        store(distances, 0, place, left)
        store(distances, 0, place + WIDTH, right)


@kernel
def _search(columns: Floats, queries: Floats, n_points: int, rows: Ints, squares: Floats) -> None:
    distances = np.empty((1, _BLOCK))
    for first in range(0, n_points, _BLOCK):
        for query in range(len(queries)):
            measure(columns, first, queries[query], distances)
            _admit(distances[0, : n_points - first], first, rows[query], squares[query])


@inline
def _admit(distances: Floats, first: int, rows: Ints, squares: Floats) -> None:
    """Insert each point that is nearer than the farthest so far."""
    limit = squares[-1]
    for offset in range(len(distances)):
        distance = distances[offset]
        if distance < limit:
            place = min(first + offset, len(rows) - 1)
            while place > 0 and squares[place - 1] > distance:
                rows[place], squares[place] = rows[place - 1], squares[place - 1]
                place -= 1
            rows[place], squares[place] = first + offset, distance
            limit = squares[-1]
