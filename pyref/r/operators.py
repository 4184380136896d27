"""R's operators and mathematical functions, element by element."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.core.labels import dictionary_order
from pyref.r import values as v
from pyref.r.values import Items

__all__ = [
    *("and_", "elementwise", "exp", "ifelse", "is_in", "is_na", "log", "match", "not_", "op"),
    *("or_", "pmax", "pmin", "round", "signif"),
]

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"==": operator.eq, "!=": operator.ne}
_EXACT: dict[str, Callable[[Items], Items]] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "ceiling": np.ceil,
    "trunc": np.trunc,
    "sign": np.sign,
    "is.finite": np.isfinite,
    "is.infinite": np.isinf,
}


def recycled(*parts: Items) -> list[Items]:
    length = max(map(len, parts)) if all(map(len, parts)) else 0
    return [part if len(part) == length else np.resize(part, length) for part in parts]


def _from_libm(name: str, *parts: Items) -> Items:
    """NumPy's own functions can differ from the C library's, which R calls, in the last bit."""
    with np.errstate(all="ignore"):
        found = getattr(np, name)(*parts)
    ordinary = np.isfinite(found) & np.isfinite(parts).all(axis=0)
    found[ordinary] = list(map(getattr(math, name), *(part[ordinary].tolist() for part in parts)))
    return found


def _power(x: Items, y: Items) -> Items:
    found = np.where(y == 2, x * x, _from_libm("pow", x + 0.0, y))
    is_undefined = (x < 0) & (np.isinf(y) | (np.isinf(x) & (y != np.floor(y))))
    return np.where(is_undefined, np.nan, found)


def _left_over(x: Items, y: Items) -> Items:
    return x.astype(np.longdouble) - np.floor(x / y) * y.astype(np.longdouble)


def _modulo(x: Items, y: Items) -> Items:
    rest = _left_over(x, y)
    found = (rest - np.floor(rest / y) * y).astype(float)
    return np.where(np.abs(y) > 2.0**63, np.mod(x, y), found)


def _quotient(x: Items, y: Items) -> Items:
    ratio = x / y
    found = (np.floor(ratio) + np.floor(_left_over(x, y) / y)).astype(float)
    found = np.where(np.abs(ratio) < 1, np.where(np.sign(x) * np.sign(y) < 0, -1.0, 0.0), found)
    return np.where(np.isfinite(ratio), found, ratio)


_ARITHMETIC: dict[str, Callable[[Items, Items], Items]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "%%": _modulo,
    "%/%": _quotient,
}


def op(x: Any, symbol: str, y: Any) -> Any:
    """`x + y`, `x < y`, `x & y` and so on: by position, with recycling and NA."""
    if getattr(x, "ndim", 1) == getattr(y, "ndim", 1) == 2 and x.shape != y.shape:
        raise InputError(f"`{symbol}` cannot join shapes {x.shape} and {y.shape}.")
    if symbol in _ARITHMETIC:
        with np.errstate(all="ignore"):
            return v.like(_ARITHMETIC[symbol](*recycled(v.numbers(x), v.numbers(y))), x, y)
    found = _compared(x, symbol, y) if symbol in _COMPARISONS else _connected(x, symbol, y)
    return v.like(
        found, *(v.as_matrix(each) if v.is_matrix(each) else _frame(each) for each in (x, y))
    )


def _frame(x: Any) -> Any:
    """What lends its shape to a logical result, which for a table is a matrix."""
    return v.Matrix(index=x.index, columns=x.columns) if v.is_table(x) else x


def _compared(x: Any, symbol: str, y: Any) -> Items:
    if v.is_table(x) and v.is_scalar(y):
        return v.concatenated([_compared(v.unlabelled(part), symbol, y) for _, part in x.items()])
    left, right = recycled(*v.alike([v.items(x), v.items(y)]))
    missing = pd.isna(left) | pd.isna(right)
    if symbol not in ("==", "!=") and (v.is_text(left) or v.is_text(right)):
        factor = next((pd.Categorical(each) for each in (x, y) if v.is_factor(each)), None)
        if factor is not None and not factor.ordered:
            raise InputError(f"`{symbol}` has no meaning for a factor that is not ordered.")
        labels = {*left[~missing], *right[~missing]}
        ordered = sorted(labels, key=dictionary_order) if factor is None else factor.categories
        left, right = (v.numbers(match(each, v.texts(ordered))) for each in (left, right))
        missing = np.isnan(left + right)
    with np.errstate(invalid="ignore"):
        return v.logicals(_COMPARISONS[symbol](left, right), missing)


def _connected(x: Any, symbol: str, y: Any) -> Items:
    left, right = recycled(v.truths(x), v.truths(y))
    decisive = {"&": 0, "|": 1}[symbol]
    is_decided = (left == decisive) | (right == decisive)
    return v.logicals(is_decided == decisive, ~is_decided & np.isnan(left + right))


def and_(x: Any, then: Callable[[], Any]) -> Any:
    """`x && y`, where either may be NA."""
    return False if (truth := v.single(v.truths(x))) == 0 else op(truth, "&", v.single(then()))


def or_(x: Any, then: Callable[[], Any]) -> Any:
    """`x || y`, where either may be NA."""
    return True if (truth := v.single(v.truths(x))) == 1 else op(truth, "|", v.single(then()))


def not_(x: Any) -> Any:
    """`!x`."""
    found = v.truths(x)
    return v.like(v.logicals(found == 0, np.isnan(found)), _frame(x))


def is_na(x: Any) -> Any:
    """`is.na(x)`."""
    return v.like(pd.isna(v.items(x)), _frame(x))


def match(x: Any, table: Any) -> Any:
    """`match(x, table)`: one-based positions."""
    wanted, known = (
        [None if each != each else each for each in part.tolist()]
        for part in v.alike([v.items(x), v.items(table)])
    )
    places = {each: place for place, each in reversed(list(enumerate(known, 1)))}
    found = np.array([places.get(each, np.nan) for each in wanted])
    return found[0] if v.is_scalar(x) else found


def is_in(x: Any, table: Any) -> Any:
    """`x %in% table`."""
    return ~np.isnan(match(x, table))


def ifelse(test: Any, yes: Any, no: Any) -> Any:
    """`ifelse(test, yes, no)`, which takes a factor's codes."""
    truth = v.truths(test)
    found = np.full(len(truth), np.nan, object)
    sides = [(truth == 1, yes), (truth == 0, no)]
    sides = [(at, each) for at, each in sides if at.any()]
    parts = [
        v.items(match(each, pd.Categorical(each).categories) if v.is_factor(each) else each)
        for _, each in sides
    ]
    for (at, _), part in zip(sides, v.alike(parts), strict=True):
        found[at] = np.resize(part if len(part) else np.nan, len(truth))[at]
    return v.like(v.items(found), test)


def elementwise(name: str, x: Any) -> Any:
    """One of R's mathematical functions of one argument, such as "sqrt" or "tanh"."""
    with np.errstate(invalid="ignore"):
        found = _EXACT[name](v.numbers(x)) if name in _EXACT else _from_libm(name, v.numbers(x))
    return v.like(found, x)


def exp(x: Any) -> Any:
    return elementwise("exp", x)


def log(x: Any, base: float | None = None) -> Any:
    if base is None or base in (2, 10):
        return elementwise("log" if base is None else f"log{int(base)}", x)
    return op(log(x), "/", log(base))


def round(x: Any, digits: float = 0) -> Any:
    """As from R 4: the nearer of the two neighbours as they are stored, or else the even one."""
    found, places = v.numbers(x), math.floor(v.single(digits) + 0.5)
    if places == 0:
        return v.like(np.rint(found), x)
    size, scale = np.abs(found), 10.0**places
    with np.errstate(all="ignore"):
        steps = np.floor(size * scale)
        below, above = steps / scale, np.ceil(size * scale) / scale
        down, up = size - below, above - size
        nearer = np.where((down < up) | ((down == up) & (steps % 2 == 0)), below, above)
        is_exact = places + (np.frexp(size)[1] - 0.5) * math.log10(2) > 15
    return v.like(np.where(is_exact | np.isinf(found), found, np.copysign(nearer, found)), x)


def signif(x: Any, digits: float = 6) -> Any:
    found = v.numbers(x)
    with np.errstate(all="ignore"):
        places = max(v.whole(digits), 1) - 1 - np.floor(_from_libm("log10", np.abs(found)))
        scale = _from_libm("pow", np.full(len(found), 10.0), np.abs(places))
        near = np.where(places > 0, np.rint(found * scale) / scale, np.rint(found / scale) * scale)
    return v.like(np.where(np.isfinite(near), near, found), x)


def pmin(*parts: Any, na_rm: bool = False) -> Any:
    found = (np.fmin if na_rm else np.minimum).reduce(recycled(*map(v.numbers, parts)))
    return v.like(found, parts[0], *(each if v.is_scalar(each) else None for each in parts))


def pmax(*parts: Any, na_rm: bool = False) -> Any:
    return -pmin(*(v.like(-v.numbers(each), each) for each in parts), na_rm=na_rm)
