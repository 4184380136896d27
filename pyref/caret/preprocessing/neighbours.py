"""The nearest rows by the columns that a query has, with ties settled as in R's RANN.

Of rows equally near, RANN keeps those that its search meets first. So this is the same kind of
tree: Maneewongvatana and Mount's sliding midpoints, with one row to a leaf. A cell is cut only when
a search first enters it, since a tree may serve a single query.
"""

from typing import NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.kernels import inline, kernel, routine

_NEARLY_LONGEST = 1 - 0.001
_UNCUT = 0

_CELL = np.dtype(
    [(name, np.int64) for name in ("start", "end", "parent", "children", "axis")]
    + [(name, np.float64) for name in ("cut", "low", "high")]
)
"""A run of `order`. Its two children lie side by side; `low` and `high` are its walls on `axis`."""


class _Tree(NamedTuple):
    points: Floats
    """One row for each axis."""
    order: Ints
    cells: np.ndarray
    size: Ints
    extent: Floats
    """The lowest and highest value on each axis."""
    box: Floats
    """Room for the walls of one cell."""


class _Pending(NamedTuple):
    """A stack of cells to visit, with their squared distances from the query."""

    cells: Ints
    distances: Floats


def nearest(points: Floats, queries: Floats, k: int) -> Ints:
    """The `k` nearest columns of `points` to each query. A run with the same gaps shares a tree."""
    n = points.shape[1]
    extent = np.array([points.min(axis=1), points.max(axis=1)])
    cells, order = np.empty(2 * n, _CELL), np.empty(n, np.int64)
    tree = _Tree(points, order, cells, np.zeros(1, np.int64), extent, np.empty_like(extent))
    pending = _Pending(np.empty(n, np.int64), np.empty(n))
    return _search_all(tree, pending, np.ascontiguousarray(queries), k)


@kernel
def _search_all(tree: _Tree, pending: _Pending, queries: Floats, k: int) -> Ints:
    found, distances = np.zeros((len(queries), k), np.int64), np.empty(k)
    room = np.full(queries.shape[1], -1)
    n_axes = 0
    for row in range(len(queries)):
        count, is_same = 0, True
        for axis in range(queries.shape[1]):
            if not np.isnan(queries[row, axis]):
                is_same &= room[count] == axis
                room[count] = axis
                count += 1
        if count != n_axes or not is_same:
            n_axes = count
            _clear(tree)
        _search(tree, pending, room[:n_axes], queries[row], found[row], distances)
    return found


@routine
def _clear(tree: _Tree) -> None:
    for i in range(len(tree.order)):
        tree.order[i] = i
    tree.size[0] = 0
    _add_cell(tree, 0, len(tree.order), 0)


@inline
def _add_cell(tree: _Tree, start: int, end: int, parent: int) -> None:
    cell = tree.cells[tree.size[0]]
    cell.start, cell.end, cell.parent, cell.children = start, end, parent, _UNCUT
    tree.size[0] += 1


@routine
def _search(
    tree: _Tree, pending: _Pending, axes: Ints, query: Floats, found: Ints, distances: Floats
) -> None:
    """Depth first, the nearer side first, passing over cells that cannot hold a nearer row."""
    for i in range(len(distances)):
        distances[i] = np.inf
    reach = 0.0
    for axis in axes:
        outside = max(tree.extent[0, axis] - query[axis], query[axis] - tree.extent[1, axis], 0.0)
        reach += outside * outside
    pending.cells[0], pending.distances[0], depth = 0, reach, 1
    while depth:
        depth -= 1
        place, reach = pending.cells[depth], pending.distances[depth]
        if reach >= distances[-1]:
            continue
        while tree.cells[place].end - tree.cells[place].start > 1:
            cell = tree.cells[place]
            if cell.children == _UNCUT:
                _cut(tree, axes, place)
            beyond = query[cell.axis] - cell.cut
            side = 1 if beyond >= 0 else 0
            outside = max(
                query[cell.axis] - cell.high if side else cell.low - query[cell.axis], 0.0
            )
            pending.cells[depth] = cell.children + 1 - side
            pending.distances[depth] = reach + (beyond * beyond - outside * outside)
            place, depth = cell.children + side, depth + 1
        point, distance = tree.order[tree.cells[place].start], 0.0
        for axis in axes:
            gap = query[axis] - tree.points[axis, point]
            distance += gap * gap
        _offer(point, distance, found, distances)


@inline
def _offer(point: int, distance: float, found: Ints, distances: Floats) -> None:
    rank = len(found) - 1
    if distance < distances[rank]:
        while rank and distances[rank - 1] > distance:
            found[rank], distances[rank] = found[rank - 1], distances[rank - 1]
            rank -= 1
        found[rank], distances[rank] = point, distance


@routine
def _cut(tree: _Tree, axes: Ints, place: int) -> None:
    """Halve the longest side along which the rows spread most, sliding the cut to meet a row."""
    cell, box = tree.cells[place], tree.box
    members = tree.order[cell.start : cell.end]
    _find_walls(tree, axes, place)
    longest, least, most = 0.0, np.inf, -np.inf
    for axis in axes:
        longest = max(longest, box[1, axis] - box[0, axis])
    for axis in axes:
        if box[1, axis] - box[0, axis] >= _NEARLY_LONGEST * longest:
            low, high = np.inf, -np.inf
            for member in members:
                low, high = (
                    min(low, tree.points[axis, member]),
                    max(high, tree.points[axis, member]),
                )
            if high - low > most - least:
                cell.axis, least, most = axis, low, high

    cell.low, cell.high = box[0, cell.axis], box[1, cell.axis]
    middle = (cell.low + cell.high) / 2
    cell.cut = min(max(middle, least), most)
    values = tree.points[cell.axis]
    below = _partition(members, values, cell.cut)
    up_to = below + _partition(members[below:], values, np.nextafter(cell.cut, np.inf))
    if middle < least:
        count = 1
    elif middle > most:
        count = len(members) - 1
    else:  # rows on the cut go to whichever side evens the two
        count = min(max(len(members) // 2, below), up_to)
    cell.children = tree.size[0]
    _add_cell(tree, cell.start, cell.start + count, place)
    _add_cell(tree, cell.start + count, cell.end, place)


@inline
def _find_walls(tree: _Tree, axes: Ints, place: int) -> None:
    box = tree.box
    for axis in axes:
        box[0, axis], box[1, axis] = tree.extent[0, axis], tree.extent[1, axis]
    while place:
        parent = tree.cells[tree.cells[place].parent]
        if place == parent.children:
            box[1, parent.axis] = min(box[1, parent.axis], parent.cut)
        else:
            box[0, parent.axis] = max(box[0, parent.axis], parent.cut)
        place = tree.cells[place].parent


@routine
def _partition(members: Ints, values: Floats, limit: float) -> int:
    """Hoare's exchanges, which bring the members below `limit` to the front. Gives their number."""
    front, back = 0, len(members) - 1
    while front <= back:
        if values[members[front]] < limit:
            front += 1
        elif values[members[back]] >= limit:
            back -= 1
        else:
            members[front], members[back] = members[back], members[front]
    return front
