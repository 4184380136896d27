"""Each variable's rows in rpart's order.

The order of equal values sets the order of every later sum, whose rounding decides between equal
splits. So this is the same unstable sort: Hoare's, on the median of three, and then insertion.
"""

import numpy as np

from pyref.core.arrays import Floats, Ints, Words
from pyref.core.kernels import inline, kernel, routine

_LONGEST_INSERTED = 11


@kernel
def sorted_rows(x: Floats, level_counts: Ints) -> Words:
    """A missing value sorts as 0, and a factor's rows stay as they are."""
    order, keys = np.empty(x.shape, np.uint32), np.empty(x.shape[1])
    waiting = np.empty((64, 2), np.int64)
    for variable in range(len(x)):
        for row in range(len(keys)):
            order[variable, row] = row
            keys[row] = 0.0 if np.isnan(x[variable, row]) else x[variable, row]
        if not level_counts[variable]:
            _sort(keys, order[variable], waiting)
    return order


@routine
def _sort(keys: Floats, rows: Words, waiting: Ints) -> None:
    start, stop, n_waiting = 0, len(keys), 0
    while True:
        if stop - start > _LONGEST_INSERTED:
            n_low, n_high = _divide(keys[start:stop], rows[start:stop])
            low, high = (start, start + n_low), (stop - n_high, stop)
            (start, stop), longer = (low, high) if n_low < n_high else (high, low)
            waiting[n_waiting, 0], waiting[n_waiting, 1] = longer
            n_waiting += 1
            continue
        _insert_each(keys[start:stop], rows[start:stop])
        if n_waiting == 0:
            return
        n_waiting -= 1
        start, stop = waiting[n_waiting, 0], waiting[n_waiting, 1]


@inline
def _divide(keys: Floats, rows: Words) -> tuple[int, int]:
    """Returns how many keys at each end are still to sort. Equal keys never change places."""
    up, down = 0, len(keys) - 1
    ends = keys[up], keys[down]
    pivot = max(min(ends), min(max(ends), keys[down // 2]))
    while up < down:
        while keys[up] < pivot:
            up += 1
        while keys[down] > pivot:
            down -= 1
        if up < down:
            if keys[up] != keys[down]:
                keys[up], keys[down] = keys[down], keys[up]
                rows[up], rows[down] = rows[down], rows[up]
            up, down = up + 1, down - 1
    while up > 0 and keys[up] >= pivot:
        up -= 1
    while down < len(keys) - 1 and keys[down] <= pivot:
        down += 1
    return up + 1, len(keys) - down


@inline
def _insert_each(keys: Floats, rows: Words) -> None:
    for position in range(1, len(keys)):
        key, row, gap = keys[position], rows[position], position
        while gap > 0 and keys[gap - 1] > key:
            keys[gap], rows[gap] = keys[gap - 1], rows[gap - 1]
            gap -= 1
        keys[gap], rows[gap] = key, row
