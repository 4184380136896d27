"""The operators and functions in which NumPy's differ from MATLAB's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyref.core.errors import InputError
from pyref.matlab.runtime.values import Array, double, floats, numel, tidy, whole


def mtimes(left: Any, right: Any) -> Any:
    """`left * right`."""
    return left * right if 1 in (numel(left), numel(right)) else left @ right


def mldivide(left: Any, right: Any) -> Any:
    r"""`left \ right`. Where many answers fit, MATLAB's choice is not known, so it is refused."""
    if numel(left) == 1:
        return np.divide(right, left)
    solution, _, rank, _ = np.linalg.lstsq(left, floats(right))
    if rank < left.shape[1]:
        raise InputError("The system has no single solution, as its matrix lacks full rank.")
    return np.linalg.solve(left, right) if len(left) == rank else solution


def mrdivide(left: Any, right: Any) -> Any:
    """`left / right`."""
    return np.divide(left, right) if numel(right) == 1 else mldivide(right.T, floats(left).T).T


def mpower(base: Any, exponent: Any) -> Any:
    """`base ^ exponent`."""
    if numel(base) == numel(exponent) == 1:
        return power(base, exponent)
    return np.linalg.matrix_power(base, whole(exponent)).copy()


def power(base: Any, exponent: Any) -> Any:
    """`base .^ exponent`."""
    _require_real("A power", (base < 0) & (exponent > np.floor(exponent)))
    return np.float_power(base, exponent)


def _require_real(name: str, is_complex: Any) -> None:
    if np.any(is_complex):
        raise InputError(f"{name} gives a complex number here, which is not supported.")


def _real(function: np.ufunc, least: float, most: float = np.inf) -> Callable[[Any], Any]:
    def checked(value: Any) -> Any:
        numbers = double(value)
        _require_real(function.__name__, (numbers < least) | (numbers > most))
        return function(numbers)

    return checked


sqrt, log, log2, log10 = (_real(each, 0) for each in (np.sqrt, np.log, np.log2, np.log10))
asin, acos = (_real(each, -1, 1) for each in (np.arcsin, np.arccos))


def _rounding(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A scalar comes back as an int, so that it can count and index."""

    def rounded(value: Any) -> Any:
        result = function(double(value))
        return int(result) if np.ndim(result) == 0 and abs(result) < 2**53 else result

    return rounded


def _half_away_from_zero(numbers: Any) -> Any:
    fraction, integer = np.modf(numbers)
    return integer + np.trunc(2 * fraction)


floor, ceil, fix = _rounding(np.floor), _rounding(np.ceil), _rounding(np.trunc)
round = _rounding(_half_away_from_zero)


def _remainder(x: Any, y: Any, rounding: np.ufunc) -> Any:
    """A quotient within rounding of a whole number leaves nothing over, so mod(0.3, 0.1) is 0."""
    x, y = double(x), double(y)
    with np.errstate(all="ignore"):
        quotient = x / y
        nearest = np.rint(quotient)
        is_exact = (y != np.rint(y)) & (abs((quotient - nearest) / nearest) < np.finfo(float).eps)
        return np.where(is_exact, 0.0, x - y * rounding(quotient))[()]


def mod(x: Any, y: Any) -> Any:
    return np.where(double(y) == 0, double(x), _remainder(x, y, np.floor))[()]


def rem(x: Any, y: Any) -> Any:
    return _remainder(x, y, np.trunc)


def inv(value: Any) -> Array:
    return np.linalg.inv(floats(value))


def norm(value: Any, order: Any = 2, *, fro: bool = False) -> Any:
    values = floats(value)
    if not values.size:
        return 0.0
    if fro or 1 in values.shape:
        return np.linalg.norm(values.ravel(), tidy(floats(order)))
    return np.linalg.norm(values, tidy(floats(order)))
