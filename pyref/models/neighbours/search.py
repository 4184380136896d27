"""An exact search for the nearest rows.

Squares are added column by column, as R's packages add them, so the same rows tie. A tree or a
matrix product would round otherwise.
"""

import heapq
from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.kernels import kernel, routine

# So many distances stay in the first-level cache while every column is added to them.
_BLOCK = 1024


class Neighbours(NamedTuple):
    """One row for each query, the nearest first. Of equally near rows the earlier comes first."""

    rows: Ints
    squared_distances: Floats


def nearest(points: Floats, queries: Floats, k: int) -> Neighbours:
    """The `k` rows of `points` nearest to each query, or all if there are fewer. No NaN."""
    shape = len(queries), min(k, len(points))
    found = Neighbours(np.empty(shape, np.int64), np.empty(shape))
    if found.rows.size:
        _search(*for_kernels(points, queries), *found)
    return found


def for_kernels(points: Floats, queries: Floats) -> tuple[Floats, Floats]:
    """The points by column and the queries by row."""
    return np.require(points.T, float, ["C", "W"]), np.require(queries, float, ["C", "W"])


@routine
def measure(columns: Floats, query: Floats, distances: Floats) -> None:
    """Fill `distances` with the squared distance from `query` to each point."""
    for first in range(0, len(distances), _BLOCK):
        block = distances[first : first + _BLOCK]
        for row in range(len(block)):
            block[row] = 0.0
        for position in range(len(query)):
            value, column = query[position], columns[position, first : first + _BLOCK]
            for row in range(len(block)):
                gap = value - column[row]
                block[row] += gap * gap


@kernel
def _search(columns: Floats, queries: Floats, rows: Ints, squared_distances: Floats) -> None:
    distances, k = np.empty(columns.shape[1]), rows.shape[1]
    for query in range(len(queries)):
        measure(columns, queries[query], distances)
        # Negated, so that the heap's top is the farthest and latest row.
        kept = [(-distances[first], -first) for first in range(k)]
        heapq.heapify(kept)
        limit = -kept[0][0]
        for row, distance in enumerate(distances):
            if distance < limit and row >= k:
                heapq.heapreplace(kept, (-distance, -row))
                limit = -kept[0][0]
        for place in range(k - 1, -1, -1):
            farthest = heapq.heappop(kept)
            squared_distances[query, place], rows[query, place] = -farthest[0], -farthest[1]
