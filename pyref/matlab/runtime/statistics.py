"""MATLAB's statistics. Each works down the columns, or along a row, unless given a dimension."""

from typing import Any

import numpy as np

from pyref.core.errors import InputError, require_choice
from pyref.matlab.runtime.arithmetic import mldivide
from pyref.matlab.runtime.arrays import column, working_axis
from pyref.matlab.runtime.values import (
    Array,
    array,
    double,
    flat,
    floats,
    isvector,
    shape,
    tidy,
    vector,
    whole,
)


def _lines(value: Any, dim: Any) -> tuple[Array, int]:
    values = floats(value)
    if isinstance(dim, str):
        require_choice("dimension", dim, ["all"])
    if isinstance(dim, str) or (dim is None and values.shape == (0, 0)):
        return column(values), 0
    return values, working_axis(values, dim)


def _total(values: Array, axis: int) -> Array:
    """Added in order. NumPy's own sum pairs terms, in a way that depends on the memory layout."""
    if not values.size:
        return values.sum(axis, keepdims=True)
    return np.cumsum(values, axis).take([-1], axis)


def _mean(values: Array, axis: int, omitnan: bool = False, lost: int = 0) -> Array:
    is_used = ~(np.isnan(values) & omitnan)
    counts = is_used.sum(axis, keepdims=True)
    with np.errstate(invalid="ignore"):
        return _total(np.where(is_used, values, 0.0), axis) / (counts - lost * (counts > 1))


def sum(value: Any, dim: Any = None, *, omitnan: bool = False) -> Any:
    values, axis = _lines(value, dim)
    return tidy(_total(np.where(np.isnan(values) & omitnan, 0.0, values), axis))


def mean(value: Any, dim: Any = None, *, omitnan: bool = False) -> Any:
    return tidy(_mean(*_lines(value, dim), omitnan))


def var(value: Any, weight: Any = None, dim: Any = None, *, omitnan: bool = False) -> Any:
    if weight is not None and whole(weight) not in (0, 1):
        raise InputError("The weight of var and std must be 0 or 1.")
    values, axis = _lines(value, dim)
    squares = (values - _mean(values, axis, omitnan)) ** 2
    return tidy(_mean(squares, axis, omitnan, lost=int(not weight)))


def std(value: Any, weight: Any = None, dim: Any = None, *, omitnan: bool = False) -> Any:
    return np.sqrt(var(value, weight, dim, omitnan=omitnan))


def rms(value: Any, dim: Any = None) -> Any:
    return np.sqrt(mean(floats(value) ** 2, dim))


def median(value: Any, dim: Any = None, *, omitnan: bool = False) -> Any:
    if array(value).dtype == bool:
        raise InputError("The median of logicals is not supported. Make them numbers first.")
    values, axis = _lines(value, dim)
    if not values.size:
        return tidy(_mean(values, axis))
    return tidy((np.nanmedian if omitnan else np.median)(values, axis, keepdims=True))


def prod(value: Any, dim: Any = None) -> Any:
    return tidy(np.prod(*_lines(value, dim), keepdims=True))


def any(value: Any, dim: Any = None) -> Any:
    values, axis = _lines(value, dim)
    return tidy(np.logical_or.reduce(abs(values) > 0, axis, keepdims=True))


def all(value: Any, dim: Any = None) -> Any:
    values, axis = _lines(value, dim)
    return tidy(np.logical_and.reduce(values != 0, axis, keepdims=True))


def cumsum(value: Any, dim: Any = None) -> Array:
    return np.cumsum(floats(value), working_axis(floats(value), dim))


def cumprod(value: Any, dim: Any = None) -> Array:
    return np.cumprod(floats(value), working_axis(floats(value), dim))


def diff(value: Any) -> Array:
    values = floats(value)
    if values.shape in ((0, 0), (1, 1)):
        return np.zeros((0, 0))
    return np.diff(values, axis=working_axis(values, None))


def _extreme(pick: np.ufunc, value: Any, dim: Any) -> tuple[Any, Any]:
    """NaN is passed over, and the first of equals is chosen."""
    values, axis = _lines(value, dim)
    if shape(value) == (0, 0) or not values.shape[axis]:
        return np.zeros(shape(value)), np.zeros(shape(value))
    best = pick.reduce(values, axis, keepdims=True)
    first = np.argmax(values == best, axis, keepdims=True) + 1.0
    return tidy(best.astype(array(value).dtype)), tidy(first)


def _of_two(pick: np.ufunc, first: Any, second: Any) -> Any:
    is_logical = array(first).dtype == array(second).dtype == bool
    return pick(first, second) if is_logical else pick(double(first), double(second))


def max_with_index(value: Any, nothing: None = None, dim: Any = None) -> tuple[Any, Any]:
    return _extreme(np.fmax, value, dim)


def min_with_index(value: Any, nothing: None = None, dim: Any = None) -> tuple[Any, Any]:
    return _extreme(np.fmin, value, dim)


def max(value: Any, other: Any = None, dim: Any = None) -> Any:
    return _extreme(np.fmax, value, dim)[0] if other is None else _of_two(np.fmax, value, other)


def min(value: Any, other: Any = None, dim: Any = None) -> Any:
    return _extreme(np.fmin, value, dim)[0] if other is None else _of_two(np.fmin, value, other)


def quantile(value: Any, shares: Any) -> Any:
    """Each sorted value stands at the middle of its share. NaN is left out."""
    values, wanted = floats(value), floats(shares)
    if isvector(values):
        return tidy(np.nanquantile(values, wanted, method="hazen"))
    return np.nanquantile(values, flat(wanted), axis=0, method="hazen")


def prctile(value: Any, percentages: Any) -> Any:
    return quantile(value, floats(percentages) / 100)


def spread(value: Any) -> Any:
    """MATLAB's `range`."""
    return max(value) - min(value)


def iqr(value: Any) -> Any:
    return quantile(value, 0.75) - quantile(value, 0.25)


def zscore_with_moments(value: Any, weight: Any = None, dim: Any = None) -> tuple[Array, Any, Any]:
    centre, spread = mean(value, dim), std(value, weight, dim)
    return (floats(value) - centre) / np.where(spread == 0, 1, spread), centre, spread


def zscore(value: Any, weight: Any = None, dim: Any = None) -> Array:
    return zscore_with_moments(value, weight, dim)[0]


def _variables(first: Any, second: Any) -> Array:
    if second is not None:
        return np.hstack([column(floats(first)), column(floats(second))])
    return column(floats(first)) if isvector(first) else floats(first)


def cov(first: Any, second: Any = None) -> Array:
    return np.atleast_2d(np.cov(_variables(first, second), rowvar=False))


def corrcoef(first: Any, second: Any = None) -> Array:
    return np.atleast_2d(np.corrcoef(_variables(first, second), rowvar=False))


def corr(first: Any, second: Any = None) -> Any:
    width = shape(first)[1]
    both = np.hstack([floats(first), floats(first if second is None else second)])
    return tidy(np.corrcoef(both, rowvar=False)[:width, width:])


def polyfit(x: Any, y: Any, degree: Any) -> Array:
    return floats(mldivide(np.vander(flat(floats(x)), whole(degree) + 1), column(floats(y)))).T


def polyval(coefficients: Any, x: Any) -> Array:
    return np.polyval(flat(floats(coefficients)), floats(x))


def regress(y: Any, x: Any) -> Array:
    is_complete = ~np.isnan(np.hstack([floats(x), floats(y)])).any(axis=1)
    return mldivide(floats(x)[is_complete], floats(y)[is_complete])


def _errors(targets: Any, outputs: Any) -> Array:
    if outputs is not None and shape(targets) != shape(outputs):
        raise InputError(f"The targets have size {shape(targets)}, the outputs {shape(outputs)}.")
    return column(floats(targets) - floats(0 if outputs is None else outputs))


def mse(targets: Any, outputs: Any = None) -> Any:
    """Of errors, or of targets and outputs. NaN is left out."""
    return mean(_errors(targets, outputs) ** 2, omitnan=True)


def sse(targets: Any, outputs: Any = None) -> Any:
    return sum(_errors(targets, outputs) ** 2, omitnan=True)


def mae(targets: Any, outputs: Any = None) -> Any:
    return mean(abs(_errors(targets, outputs)), omitnan=True)


def immse(first: Any, second: Any) -> Any:
    return mean(_errors(first, second) ** 2)


def dot(first: Any, second: Any) -> Any:
    return vector(first) @ vector(second)


def normalize(value: Any) -> Array:
    return (floats(value) - mean(value, omitnan=True)) / std(value, omitnan=True)


def regression_with_line(targets: Any, outputs: Any) -> tuple[Any, Any, Any]:
    """The correlation, slope and intercept of one row of outputs against its targets."""
    if shape(targets)[0] != 1 or np.isnan(_errors(targets, outputs)).any():
        raise InputError("regression is supported for one row of targets, with no NaN.")
    slope, intercept = polyfit(targets, outputs, 1)[0]
    return corrcoef(targets, outputs)[0, 1], slope, intercept


def regression(targets: Any, outputs: Any) -> Any:
    return regression_with_line(targets, outputs)[0]
