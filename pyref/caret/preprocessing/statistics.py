"""R's statistics of many variables at once, to the last bit. Each row is a variable.

Missing values are left out. NumPy takes a product of long doubles from left to right, as R sums.
"""

import numpy as np

from pyref.core.arrays import Bools, Floats, Ints


def totals(rows: np.ndarray) -> np.ndarray:
    """In long double, of rows without NaN."""
    return np.vecdot(rows, np.ones(rows.shape[-1], np.longdouble))


def _widened(rows: Floats) -> tuple[np.ndarray, Bools, Ints]:
    missing, wide = np.isnan(rows), rows.astype(np.longdouble)
    wide[missing] = 0
    return wide, missing, rows.shape[1] - np.count_nonzero(missing, axis=1)


def _about(centres: np.ndarray, wide: np.ndarray, missing: Bools) -> np.ndarray:
    residuals = wide - centres[:, None]
    residuals[missing] = 0
    return residuals


def _means(wide: np.ndarray, missing: Bools, counts: Ints) -> Floats:
    first_pass = totals(wide) / counts
    return (first_pass + totals(_about(first_pass, wide, missing)) / counts).astype(float)


def means(rows: Floats) -> Floats:
    return _means(*_widened(rows))


def variances(rows: Floats) -> Floats:
    wide, missing, counts = _widened(rows)
    residuals = _about(_means(wide, missing, counts).astype(np.longdouble), wide, missing)
    return (np.vecdot(residuals, residuals) / np.maximum(counts - 1, 0)).astype(float)


def medians(rows: Floats) -> Floats:
    counts = np.count_nonzero(~np.isnan(rows), axis=1)
    middle = np.column_stack([(counts - 1) // 2, counts // 2])
    return means(np.take_along_axis(np.sort(rows), middle, axis=1))


def distinct_counts(rows: Floats) -> Ints:
    ordered = np.sort(rows)
    return np.count_nonzero(ordered[:, 1:] > ordered[:, :-1], axis=1) + ~np.isnan(ordered[:, 0])


def correlations(rows: Floats) -> Floats:
    """`cor(use = "pairwise.complete.obs")`. Its last bits decide between copies of a column."""
    wide, missing, counts = _widened(rows)
    residuals = _about(totals(wide) / counts, wide, missing)
    squares, has_gaps = np.vecdot(residuals, residuals), missing.any(axis=1)
    found = np.empty((len(rows), len(rows)))
    for i in range(len(rows)):
        products = np.vecdot(residuals[: i + 1], residuals[i])
        found[i, : i + 1] = _correlation(products, squares[: i + 1], squares[i], counts[i])
        # Where either has gaps, a pair has means of its own.
        others = np.flatnonzero(has_gaps[: i + 1] | has_gaps[i])
        if others.size:
            found[i, others] = _pairwise(wide[others], wide[i], missing[others] | missing[i])
        found[:i, i] = found[i, :i]
    return found


def _pairwise(many: np.ndarray, one: np.ndarray, missing: Bools) -> Floats:
    shared = (~missing).astype(np.longdouble)
    counts = np.count_nonzero(~missing, axis=1)
    x, y = (_about(np.vecdot(side, shared) / counts, side, missing) for side in (many, one))
    return _correlation(np.vecdot(x, y), np.vecdot(x, x), np.vecdot(y, y), counts)


def _correlation(xy: np.ndarray, xx: np.ndarray, yy: np.ndarray, counts: Ints) -> Floats:
    freedom = counts - 1
    ratio = xy / freedom / (np.sqrt(xx / freedom) * np.sqrt(yy / freedom))
    return np.clip(ratio, -1, 1).astype(float)
