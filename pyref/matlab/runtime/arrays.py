"""Making, joining, reshaping and searching arrays."""

import math
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from pyref.core.errors import InputError
from pyref.matlab.runtime.values import (
    Array,
    array,
    axis_of,
    cell_of,
    flat,
    floats,
    is_cell,
    isempty,
    isvector,
    scalar,
    vector,
    whole,
)
from pyref.random import MatlabRandom

_EPSILON = 2.0**-52


def _sizes(sizes: tuple[Any, ...]) -> tuple[int, ...]:
    """From `()`, `(n)`, `(m, n)` or `([m, n])`."""
    counts = [max(whole(n), 0) for each in sizes for n in flat(each)] or [1]
    if any(n != 1 for n in counts[2:]):
        raise InputError("Arrays of more than two dimensions are not supported.")
    return tuple((counts * 2)[:2])


def blank(shape: tuple[int, ...], kind: Any) -> Array:
    values = np.zeros(shape, kind)
    if is_cell(values):
        values.fill(np.zeros((0, 0)))
    return values


def full(value: float, *sizes: Any) -> Array:
    return np.full(_sizes(sizes), value, bool if isinstance(value, bool) else float)


def zeros(*sizes: Any) -> Array:
    return full(0, *sizes)


def ones(*sizes: Any) -> Array:
    return full(1, *sizes)


def eye(*sizes: Any) -> Array:
    rows, columns = _sizes(sizes)
    return np.eye(rows, columns)


def cell(*sizes: Any) -> Array:
    return blank(_sizes(sizes), object)


def rand(stream: MatlabRandom, *sizes: Any) -> Array:
    return stream.rand(*_sizes(sizes))


def randi(stream: MatlabRandom, limits: Any, *sizes: Any) -> Array:
    least, most = [1, *map(whole, vector(limits))][-2:]
    return least + np.floor((most - least + 1) * rand(stream, *sizes))


def randperm(stream: MatlabRandom, count: Any) -> Array:
    return stream.randperm(whole(count))[None].astype(float)


def colon(*limits: Any) -> Array:
    """`first:last` or `first:step:last`. The last is reached if it is within rounding."""
    if any(map(isempty, limits)):
        return np.zeros((1, 0))
    first, *steps, last = (scalar(each) for each in limits)
    step = steps[0] if steps else 1.0
    if step == 0 or (last - first) / step < 0:
        return np.zeros((1, 0))
    count = round((last - first) / step)
    overshoot = (first + count * step - last) * math.copysign(1, step)
    count -= overshoot > 2 * _EPSILON * max(abs(first), abs(last))
    values = first + np.arange(count + 1.0)[None] * step
    return np.minimum(values, last) if step > 0 else np.maximum(values, last)


def linspace(first: Any, last: Any, count: Any = 100) -> Array:
    n = max(math.floor(scalar(count)), 0)
    return np.linspace(scalar(last if n == 1 else first), scalar(last), n)[None]


def hcat(*parts: Any) -> Any:
    """`[a, b]`."""
    if any(isinstance(part, str) for part in parts) and not any(map(is_cell, parts)):
        codes = _joined([floats(part) for part in parts], 1)
        return "".join(chr(whole(code)) for code in codes.flat)
    return _joined(list(parts), 1)


def vcat(*parts: Any) -> Array:
    """`[a; b]`."""
    return _joined(list(parts), 0)


def _joined(parts: list[Any], axis: int) -> Array:
    if any(map(is_cell, parts)):
        parts = [p if is_cell(p) else cell_of([[p]]) for p in parts if is_cell(p) or not isempty(p)]
    arrays = [array(part) for part in parts]
    kept = [each for each in arrays if each.shape != (0, 0)] or arrays[:1]
    if len({each.shape[1 - axis] for each in kept}) > 1:
        kept = [each for each in kept if each.size] or [np.zeros((0, 0))]
    return np.concatenate(kept, axis).astype(np.result_type(*arrays), copy=False)


def cell2mat(cells: Array) -> Any:
    rows = [hcat(*row) for row in cells if len(row)] or [np.zeros((0, 0))]
    return rows[0] if len(rows) == 1 else vcat(*rows)


def transpose(value: Any) -> Array:
    return array(value).T


def column(value: Any) -> Array:
    """`value(:)`."""
    return flat(value)[:, None]


def reshape(value: Any, *sizes: Any) -> Array:
    counts = [-1 if n is None else whole(n) for n in (sizes if sizes[1:] else flat(sizes[0]))]
    return array(flat(value).reshape(counts, order="F"))


def repmat(value: Any, *sizes: Any) -> Array:
    tiled = np.tile(array(value), _sizes(sizes))
    return np.frompyfunc(deepcopy, 1, 1)(tiled) if is_cell(tiled) else tiled


def working_axis(values: Array, dim: Any) -> int:
    """The dimension named, or else the first that is not 1 long."""
    if dim is None:
        return int(len(values) == 1)
    if axis_of(dim) > 1:
        raise InputError("Arrays of more than two dimensions are not supported.")
    return axis_of(dim)


def flip(value: Any, dim: Any = None) -> Array:
    return np.flip(array(value), working_axis(array(value), dim)).copy()


def diag(value: Any) -> Array:
    values = array(value)
    if values.shape == (0, 0):
        return values.copy()
    return np.diag(flat(values)) if isvector(values) else np.diag(values)[:, None].copy()


def find(value: Any, most: Any = None, *, last: bool = False) -> Array:
    values = array(value)
    found = np.flatnonzero(flat(values)) + 1.0
    if most is not None:
        found = found[-whole(most) :] if last else found[: whole(most)]
    if values.shape == (0, 0) or (values.size == 1 and not found.size):
        return np.zeros((0, 0))
    return found[None] if len(values) == 1 else found[:, None]


def find_subscripts(value: Any) -> tuple[Array, Array]:
    """`[rows, columns] = find(value)`."""
    columns, rows = np.divmod(find(value) - 1, len(array(value)))
    return rows + 1, columns + 1


def sort_with_index(value: Any, dim: Any = None, *, descend: bool = False) -> tuple[Array, Array]:
    """Ties keep their order, and NaN counts as greatest."""
    values, keys = array(value), floats(value)
    axis = working_axis(values, dim)
    order = np.lexsort((-keys, ~np.isnan(keys)) if descend else (keys,), axis)
    return np.take_along_axis(values, order, axis), order + 1.0


def sort(value: Any, dim: Any = None, *, descend: bool = False) -> Array:
    return sort_with_index(value, dim, descend=descend)[0]


def sortrows(value: Any, columns: Any = None) -> Array:
    values = array(value).copy()
    keys = range(1, values.shape[1] + 1) if columns is None else map(whole, flat(columns))
    for key in reversed(list(keys)):
        _, order = sort_with_index(values[:, [axis_of(abs(key))]], 1, descend=key < 0)
        values = values[order[:, 0].astype(int) - 1]
    return values


def unique(value: Any) -> Array:
    values = array(value)
    if values.shape == (0, 0):
        return values.copy()
    distinct = np.unique(flat(values), equal_nan=False)
    return distinct[None] if len(values) == 1 else distinct[:, None]


def ismember(value: Any, among: Any) -> Array:
    return np.isin(floats(array(value)), floats(array(among)))


def setdiff(value: Any, others: Any) -> Array:
    if len(array(value)) == 1 and not (len(array(others)) == 1 or isempty(others)):
        raise InputError("setdiff of a row and a column is not supported. Transpose one.")
    distinct = unique(floats(array(value)))
    rest = distinct[~ismember(distinct, others)]
    return rest[None] if len(distinct) == 1 else rest[:, None]


def arrayfun(function: Callable[[Any], Any], value: Any) -> Array:
    """Also `cellfun`. Each result is one number."""
    results = [array(function(each)).item() for each in flat(value)]
    return array(np.array(results).reshape(array(value).shape, order="F"))


def last_reached(limit: float, step: int = 1) -> int:
    """The last whole number of a loop up to `limit`, or down to it."""
    if math.isinf(limit):
        return int(math.copysign(2**62, limit))
    return step * math.floor(step * limit + 2 * _EPSILON * abs(limit))
