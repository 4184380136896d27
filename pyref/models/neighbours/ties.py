"""The mean of the k nearest targets, with the ties that caret's `knnreg` lets in.

Every row as near as the k-th counts. So does one whose squared distance is up to 0.01% more, if
there was room for it. Rows are met in order, and there is room for 2k − 1. When one is too many,
the farthest and latest goes; but if that one is as near as the k-th so far, the room grows for
good. Targets are added nearest first, so that equal sets of neighbours give equal scores.
"""

import heapq

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.kernels import kernel
from pyref.models.neighbours.search import measure

_NEARLY = 1 + 1e-4


@kernel
def means_of_found(rows: Ints, squared_distances: Floats, target: Floats, k: int) -> Floats:
    """From a search for k rows or more. NaN where ties outrun it, or the room for them matters."""
    means, depth = np.full(len(rows), np.nan), rows.shape[1]
    for query in range(len(rows)):
        distances, count, total = squared_distances[query], 0, 0.0
        while count < depth and distances[count] <= distances[k - 1] * _NEARLY:
            total += target[rows[query, count]]
            count += 1
        has_all = count < depth or depth == len(target)
        if has_all and (count < 2 * k or distances[count - 1] == distances[k - 1]):
            means[query] = total / count
    return means


@kernel
def means_by_scanning(columns: Floats, queries: Floats, target: Floats, k: int) -> Floats:
    """For any ties, by meeting the rows in order."""
    means, padded = np.empty(len(queries)), np.empty((1, columns.shape[1]))
    distances = padded[0, : len(target)]
    for query in range(len(queries)):
        measure(columns, 0, queries[query], padded)
        # Both heaps are negated, so that the top is the farthest.
        closest = list(-distances[:k])
        kept = [(-distances[first], -first) for first in range(k)]
        heapq.heapify(closest)
        heapq.heapify(kept)
        room, limit = 2 * k - 1, -closest[0] * _NEARLY
        for row, distance in enumerate(distances):
            if distance > limit or row < k:
                continue
            heapq.heappushpop(closest, -distance)
            heapq.heappush(kept, (-distance, -row))
            limit = -closest[0] * _NEARLY
            if len(kept) > room:
                if kept[0][0] == closest[0]:
                    room += 1
                else:
                    heapq.heappop(kept)

        while -kept[0][0] > limit:
            heapq.heappop(kept)
        farthest_first = [-heapq.heappop(kept)[1] for _ in range(len(kept))]
        total = 0.0
        for row in farthest_first[::-1]:
            total += target[row]
        means[query] = total / len(farthest_first)
    return means
