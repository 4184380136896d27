"""MATLAB's indexing: from 1, by column, and growing on assignment."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.arrays import Ints
from pyref.core.errors import InputError
from pyref.matlab.runtime.arrays import blank, colon, find
from pyref.matlab.runtime.values import (
    Array,
    Struct,
    array,
    as_list,
    cell_of,
    double,
    flat,
    is_cell,
    isvector,
    logical,
)

ALL = slice(None)
"""A bare colon."""


def positions(index: Any) -> Ints:
    """Zero-based positions, from MATLAB's indices or a mask."""
    values = flat(index)
    if values.dtype == bool:
        return np.flatnonzero(values)
    if not (is_valid := (values >= 1) & (values == np.floor(values)) & (values < 2**53)).all():
        raise InputError(f"An index must be a whole number from 1, not {values[~is_valid][0]}.")
    return values.astype(np.int64) - 1


def span(*limits: Any) -> Ints:
    """The positions of `first:last`. Unlike a slice, they are an error past the end."""
    return positions(colon(*limits))


def take(source: Any, *indices: Any) -> Any:
    """`source(indices)`. It is a scalar if every index is a plain number."""
    if callable(source):
        return source(*indices)
    if hasattr(type(source), "predict") and len(indices) == 1:
        return predictions(source, array(indices[0]).T).T
    if isinstance(source, str):
        codes = array(take(double(source), *indices))
        if len(codes) > 1:
            raise InputError("Text with several rows is not supported.")
        return "".join(chr(int(code)) for code in codes.flat)
    if isinstance(source, pd.DataFrame):
        rows, columns = indices
        if isinstance(columns, str) or is_cell(columns):
            return source.iloc[_along(rows, len(source))][as_list(columns)]
        return source.iloc[_along(rows, len(source)), _along(columns, source.shape[1])]
    values = array(source)
    if len(indices) == 1:
        at = _along(indices[0], values.size)
        if at.size and at.max() >= values.size:
            raise InputError(f"Index {at.max() + 1} is past the last of {values.size} elements.")
        taken = values.T.flat[at].reshape(_taken_shape(values, indices[0]), order="F")
    else:
        taken = values[np.ix_(*(_along(i, n) for i, n in zip(indices, values.shape, strict=True)))]
    is_single = not any(isinstance(i, np.ndarray | slice | bool | np.bool_) for i in indices)
    return taken[0, 0] if is_single and not is_cell(taken) else taken


def predictions(model: Any, X: Any) -> Array:
    """One row for each row of `X`."""
    return model.predict(rows := array(double(X))).reshape(len(rows), -1)


def _along(index: Any, count: int) -> Ints:
    return np.arange(count) if isinstance(index, slice) else positions(index)


def _taken_shape(values: Array, index: Any) -> tuple[int, ...]:
    if isinstance(index, slice):
        return values.size, 1
    numbers = find(index) if array(index).dtype == bool else array(index)
    if values.size != 1 and isvector(values) and isvector(numbers):
        return (1, numbers.size) if len(values) == 1 else (numbers.size, 1)
    return numbers.shape


def content(source: Any, *indices: Any) -> Any:
    """`source{indices}`, of one cell or of a table."""
    if isinstance(source, pd.DataFrame):
        return table2array(take(source, *indices))
    if not is_cell(source) or (cells := take(source, *indices)).size != 1:
        raise InputError("Braces must choose exactly one cell of a cell array.")
    return cells[0, 0]


def table2array(table: pd.DataFrame) -> Array:
    is_number = [pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes]
    if any(is_number) and not all(is_number):
        raise InputError(f"Column {table.columns[is_number.index(False)]} is text, among numbers.")
    return table.to_numpy(float if all(is_number) else object, copy=True)


def put(target: Any, index: Any, value: Any) -> Array:
    """`target(index) = value`, with a tuple for rows and columns. None is a new variable.

    The array is changed in place, unless it has to grow.
    """
    new = array(value)
    old = blank((0, 0), new.dtype) if target is None else array(target)
    if is_cell(old) != is_cell(new) and (old.size or is_cell(old)):
        raise InputError("Cells and numbers cannot be mixed. Use braces to fill a cell.")
    if is_cell(new):
        old = old.astype(object, copy=False)
    elif old.dtype == bool:  # it stays logical
        new = logical(new)
    return _put_block(old, index, new) if isinstance(index, tuple) else _put_linear(old, index, new)


def _put_linear(old: Array, index: Any, new: Array) -> Array:
    at = _along(index, old.size)
    if new.size not in (1, at.size):
        raise InputError(f"Cannot put {new.size} values in {at.size} places.")
    if (needed := int(at.max(initial=-1)) + 1) > old.size:
        if len(old) > 1 and old.shape[1] != 1:
            raise InputError("A matrix cannot grow by a single index.")
        old = _grown(old, (needed, 1) if len(old) > 1 else (1, needed))
    old.T.flat[at] = flat(new)
    return old


def _put_block(old: Array, index: tuple[Any, ...], new: Array) -> Array:
    counts = list(old.shape)
    if old.shape == (0, 0):  # a colon takes its length from the value
        is_line = any(not isinstance(i, slice) and positions(i).size == 1 for i in index)
        counts = [new.size] * 2 if is_line else list(new.shape)
    at = [_along(i, count) for i, count in zip(index, counts, strict=True)]
    block = tuple(each.size for each in at)
    if new.size != 1 and [n for n in block if n != 1] != [n for n in new.shape if n != 1]:
        if not (new.size or all(block)):
            return old
        raise InputError(f"Cannot put an array of size {new.shape} in a block of size {block}.")
    needed = (max(n, int(a.max(initial=-1)) + 1) for n, a in zip(old.shape, at, strict=True))
    old = _grown(old, tuple(needed))
    old[np.ix_(*at)] = new if new.size == 1 else new.reshape(block)
    return old


def _grown(old: Array, shape: tuple[int, ...]) -> Array:
    if shape == old.shape:
        return old
    grown = blank(shape, old.dtype)
    if old.size:
        grown[: len(old), : old.shape[1]] = old
    return grown


def put_cell(target: Any, index: Any, value: Any) -> Array:
    """`target{index} = value`."""
    return put(target, index, cell_of([[value]]))


def delete(target: Any, *indices: Any) -> Any:
    """`target(indices) = []`."""
    if isinstance(target, pd.DataFrame):
        kept = (delete(colon(1, n), i) for i, n in zip(indices, target.shape, strict=True))
        return take(target, *(ALL if i is ALL else k for i, k in zip(indices, kept, strict=True)))
    values = array(target)
    if len(indices) == 1:
        if not (at := _along(indices[0], values.size)).size:
            return values
        rest = np.delete(flat(values), at)
        if indices[0] is ALL:
            return rest.reshape(0, 0)
        return rest[:, None] if values.shape[1] == 1 and len(values) != 1 else rest[None]
    if not any(i is ALL for i in indices):
        raise InputError("To delete from a matrix, one index must be a colon.")
    axis = 0 if indices[1] is ALL else 1
    return np.delete(values, _along(indices[axis], values.shape[axis]), axis)


def with_field(target: Any, name: str, value: Any) -> Any:
    """`target.name = value`, where the target may be new."""
    if isinstance(target, pd.DataFrame) and array(value).shape == (len(target), 1):
        return target.assign(**{name: flat(value)})
    if target is None or (isinstance(target, np.ndarray) and not target.size):
        target = Struct()
    if not isinstance(target, Struct):
        raise InputError(f"Cannot set the field {name} of a {type(target).__name__}.")
    setattr(target, name, value)
    return target


def field_or_none(owner: Any, name: str) -> Any:
    """A field that is about to be changed, and may be new."""
    if isinstance(owner, pd.DataFrame):
        return table2array(owner[[name]]) if name in owner else None
    return vars(owner).get(name) if isinstance(owner, Struct) else None


def content_or_none(cells: Any, *indices: Any) -> Any:
    """A cell's content that is about to be changed, and may be new."""
    if cells is None:
        return None
    limits = array(cells).shape if len(indices) == 2 else (array(cells).size,)
    is_held = all(positions(i).max() < n for i, n in zip(indices, limits, strict=True))
    # A copy, since one assignment may have put the same array in many cells.
    return deepcopy(content(cells, *indices)) if is_held else None


def table_numbers(table: pd.DataFrame) -> Array:
    """`table2array`, of columns that all hold numbers."""
    return double(table2array(table))


def rmmissing(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value[~(value.isna() | (value == "")).any(axis=1)]
    is_known = ~np.isnan(values := array(value))
    return values[:, is_known[0]] if len(values) == 1 else values[is_known.all(axis=1)]
