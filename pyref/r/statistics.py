"""Sums, means and their kin, to R's last bit."""

import builtins
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.preprocessing.statistics import correlations
from pyref.core.arithmetic import r_mean, r_quantile, r_sd, r_sum
from pyref.core.errors import InputError, require_choice
from pyref.r import values as v
from pyref.r.indexing import index
from pyref.r.operators import op
from pyref.r.values import Items
from pyref.r.vectors import as_factor, levels, sort_key

__all__ = [
    *("all_of", "any_of", "col_means", "col_sums", "cor", "cumulative", "diff", "iqr", "matmul"),
    *("max", "mean", "median", "min", "prod", "quantile", "range", "rank", "row_means"),
    *("row_sums", "scale", "scaling", "sd", "sum", "summary", "table", "var"),
]


def _present(x: Any, na_rm: bool) -> Items:
    found = v.numbers(x)
    return found[~np.isnan(found)] if na_rm else found


def sum(*parts: Any, na_rm: bool = False) -> Any:
    totals = [r_sum(np.append(0.0, _present(part, na_rm))) for part in parts]
    return np.float64(r_sum(np.array([0.0, *totals])))


def prod(*parts: Any, na_rm: bool = False) -> Any:
    each = [np.cumprod([1, *_present(p, na_rm)], dtype=np.longdouble)[-1] for p in parts]
    return np.float64(np.prod(np.array(each, float), dtype=np.longdouble))


def mean(x: Any, na_rm: bool = False) -> Any:
    """As in R, the mean of a table, a list or text is NA."""
    if v.is_table(x) or v.is_list(x) or v.is_text(v.items(x)):
        return np.float64("nan")
    if not len(found := _present(x, na_rm)):
        return np.float64("nan")
    if v.items(x).dtype.kind != "f" or not np.isfinite(found).all():
        with np.errstate(invalid="ignore"):
            return np.float64(found.sum(dtype=np.longdouble) / len(found))
    return np.float64(r_mean(found))


def min(*parts: Any, na_rm: bool = False) -> Any:
    return _present(parts, na_rm).min(initial=np.inf)


def max(*parts: Any, na_rm: bool = False) -> Any:
    return _present(parts, na_rm).max(initial=-np.inf)


def range(*parts: Any, na_rm: bool = False) -> Items:
    return np.array([min(*parts, na_rm=na_rm), max(*parts, na_rm=na_rm)])


def any_of(*parts: Any, na_rm: bool = False) -> Any:
    found = _present(v.truths(parts), na_rm)
    return True if (found == 1).any() else np.nan if np.isnan(found).any() else False


def all_of(*parts: Any, na_rm: bool = False) -> Any:
    found = _present(v.truths(parts), na_rm)
    return False if (found == 0).any() else np.nan if np.isnan(found).any() else True


def sd(x: Any, na_rm: bool = False) -> Any:
    with np.errstate(invalid="ignore"):
        return np.float64(r_sd(_present(x, na_rm)))


def var(x: Any, na_rm: bool = False) -> Any:
    if getattr(x, "ndim", 1) == 2:
        raise InputError("var() of a matrix or a table has no translation.")
    if len(found := _present(x, na_rm)) < 2:
        return np.float64("nan")
    with np.errstate(invalid="ignore"):
        residuals = found.astype(np.longdouble) - r_mean(found)
        return np.float64(np.cumsum(residuals * residuals)[-1] / (len(found) - 1))


def median(x: Any, na_rm: bool = False) -> Any:
    found = np.sort(_present(x, na_rm))
    if np.isnan(found).any():
        return np.float64("nan")
    return mean(found[(len(found) - 1) // 2 : len(found) // 2 + 1])


def quantile(
    x: Any, probs: Any = (0, 0.25, 0.5, 0.75, 1), na_rm: bool = False, names: bool = True
) -> Any:
    found, shares = _present(x, na_rm), v.numbers(probs)
    if np.isnan(found).any() or not ((shares >= 0) & (shares <= 1)).all():
        raise InputError("quantile() needs values without NA, and probabilities from 0 to 1.")
    with np.errstate(invalid="ignore"):
        points = r_quantile(found, shares) if len(found) else shares * np.nan
    return v.vector(points, [f"{100 * share:.7g}%" for share in shares] if names else None)


def iqr(x: Any, na_rm: bool = False) -> Any:
    return np.diff(quantile(x, (0.25, 0.75), na_rm, names=False))[0]


def cumulative(name: str, x: Any) -> Any:
    """`cumsum`, `cumprod`, `cummin` or `cummax`."""
    steps = {"sum": np.add, "prod": np.multiply, "min": np.minimum, "max": np.maximum}
    with np.errstate(all="ignore"):
        found = steps[name].accumulate(v.numbers(x), dtype=np.longdouble).astype(float)
    return v.vector(found, v.names_of(x))


def diff(x: Any, lag: int = 1) -> Any:
    if getattr(x, "ndim", 1) == 2:
        raise InputError("diff() of a matrix has no translation.")
    at = np.arange(len(v.items(x)) - v.whole(lag)) + 1
    return op(index(x, at + v.whole(lag)), "-", index(x, at))


def rank(x: Any) -> Any:
    keys = pd.Series(sort_key(x))
    last = keys.notna().sum() + keys.isna().cumsum()
    return v.vector(keys.rank().fillna(last).to_numpy(), v.names_of(x))


def _cells(x: Any) -> tuple[v.Matrix, Items]:
    x = v.as_matrix(x)
    return x, v.numbers(x).reshape(x.shape, order="F")


def _totals(axis: int, is_mean: bool) -> Callable[..., Any]:
    def totals(x: Any, na_rm: bool = False) -> Any:
        matrix, cells = _cells(x)
        kept = ~np.isnan(cells) if na_rm else np.ones(cells.shape, bool)
        padded = np.insert(np.where(kept, cells, 0), 0, 0, axis)
        with np.errstate(invalid="ignore"):
            found = np.cumsum(padded, axis, np.longdouble).take(-1, axis)
            found = found / kept.sum(axis) if is_mean else found
        names = v.axis_names(matrix.axes[1 - axis])
        if axis == 1 and v.is_table(x):
            names = None if x.index.equals(pd.RangeIndex(len(x))) else v.row_labels(x.index)
        return v.vector(found.astype(float), names)

    return totals


col_sums, col_means = _totals(0, is_mean=False), _totals(0, is_mean=True)
row_sums, row_means = _totals(1, is_mean=False), _totals(1, is_mean=True)


def scale(x: Any, center: Any = True, scale: Any = True) -> v.Matrix:
    matrix, cells = _cells(x)
    center, scale = (bool(s) if isinstance(s, np.bool_) else s for s in (center, scale))
    names, used = v.axis_names(matrix.columns), {}
    if center is not False:
        center = v.numbers(col_means(cells, na_rm=True) if center is True else center)
        cells, used["scaled:center"] = cells - center, v.vector(center, names)
    if scale is True:
        counts = np.maximum(1, (~np.isnan(cells)).sum(axis=0) - 1)
        scale = np.sqrt(col_sums(cells * cells, na_rm=True) / counts)
    if scale is not False:
        with np.errstate(all="ignore"):
            cells = cells / v.numbers(scale)
        used["scaled:scale"] = v.vector(v.numbers(scale), names)
    scaled = v.like(cells.ravel(order="F"), matrix)
    vars(scaled)["_scaling"] = used
    return scaled


def scaling(x: Any, which: str) -> Any:
    """`attr(x, "scaled:center")` or `attr(x, "scaled:scale")`."""
    if "_scaling" not in getattr(x, "__dict__", ()):
        raise InputError(f"{which} is kept only on the very matrix that scale() gave.")
    return vars(x)["_scaling"].get(which)


def matmul(x: Any, y: Any) -> v.Matrix:
    """`x %*% y`. Its last bits depend on the BLAS, as R's do."""
    (left, a), (right, b) = _cells(x), _cells(y)
    if not v.is_matrix(x) and len(a) == len(b):
        left, a = left.T, a.T
    elif not v.is_matrix(y) and a.shape[1] != len(b):
        right, b = right.T, b.T
    rows = v.axis_names(left.index) if v.is_matrix(x) else None
    return v.matrix_of(a @ b, rows, v.axis_names(right.columns) if v.is_matrix(y) else None)


def cor(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    require_choice("method", method, ("pearson", "spearman"))
    uses = ("everything", "all.obs", "complete.obs", "pairwise.complete.obs", "na.or.complete")
    use = next((each for each in uses if each.startswith(use)), use)
    require_choice("use", use, uses)
    (left, a), (right, b) = _cells(x), _cells(x if y is None else y)
    if len(a) != len(b):
        raise InputError(f"cor() is given {len(a)} and {len(b)} rows.")
    if use in ("complete.obs", "na.or.complete"):
        kept = ~(np.isnan(a).any(axis=1) | np.isnan(b).any(axis=1))
        a, b = a[kept], b[kept]
    if use.startswith("pairwise"):
        found = np.array([[_paired(p, q, method) for q in b.T] for p in a.T])
    else:
        found = _all_pairs(*(_ranked(each, method) for each in (a, b)), is_same=y is None)
    if builtins.max(getattr(each, "ndim", 1) for each in (x, y)) < 2:
        return found[0, 0]
    return v.matrix_of(found, v.axis_names(left.columns), v.axis_names(right.columns))


def _ranked(cells: Items, method: str) -> Items:
    if method == "pearson":
        return cells
    return np.where(np.isnan(cells), np.nan, np.column_stack([rank(part) for part in cells.T]))


def _all_pairs(x: Items, y: Items, *, is_same: bool) -> Items:
    """Sums are in long double, about means that are rounded to double."""
    freedom = len(x) - 1
    with np.errstate(all="ignore"):
        a, b = (each.astype(np.longdouble) - list(map(mean, each.T)) for each in (x, y))
        variances = [np.vecdot(each.T, each.T) / freedom for each in (a, b)]
        spreads = [np.sqrt(each.astype(float) if is_same else each) for each in variances]
        products = np.outer(*(each.astype(float) for each in spreads))
        found = np.clip((a.T @ b / freedom).astype(float) / products, -1, 1)
    if is_same and freedom > 0:
        np.fill_diagonal(found, 1)
    return found


def _paired(x: Items, y: Items, method: str) -> float:
    pair = np.column_stack([x, y])
    pair = pair[~np.isnan(pair).any(axis=1)]
    return correlations(_ranked(pair, method).T)[1, 0] if len(pair) > 1 else np.nan


def table(x: Any, y: Any = None) -> Any:
    """Counts: a named vector for one factor, and a matrix for two."""
    if v.is_table(x):
        raise InputError("table() of a data frame has no translation.")
    rows = pd.Categorical(as_factor(x))
    if y is None:
        counts = np.bincount(rows.codes[rows.codes >= 0], minlength=len(rows.categories))
        return v.vector(counts, levels(rows))
    columns = pd.Categorical(as_factor(y))
    cells = [table(rows[columns.codes == code]) for code, _ in enumerate(columns.categories)]
    return v.matrix_of(np.column_stack(cells), levels(rows), levels(columns))


def summary(x: Any) -> Any:
    """Of a table or a matrix, it is only fit to be shown."""
    if getattr(x, "ndim", 1) == 2:
        return pd.DataFrame(x).describe(include="all")
    if v.is_factor(x):
        found = table(x)
    elif v.is_list(x) or v.items(x).dtype.kind not in "if":
        return pd.Series(v.items(x)).describe()
    else:
        points = np.insert(quantile(x, na_rm=True, names=False), 3, mean(x, na_rm=True))
        found = v.vector(points, ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."])
    if missing := pd.isna(v.items(x)).sum():
        found["NA's"] = missing
    return found
