"""How a translation holds MATLAB's values.

An array is a two-dimensional NumPy array of floats or booleans, so a row stays a row and
broadcasting is implicit expansion. A cell array is such an array of objects. A single number may
also be a plain scalar. Text is a `str`, a table is a data frame, and a struct is a `Struct`.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyref.core.errors import InputError

Array = NDArray[Any]


class Struct(SimpleNamespace, Mapping[str, Any]):
    """A MATLAB struct. Its fields are attributes, and can be read by name as well."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))


def array(value: Any) -> Array:
    """Numbers, logicals or cells, in two dimensions."""
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return value.astype(float) if value.dtype.kind in "iu" else value
    if isinstance(value, bool | np.bool_):
        return np.array([[value]])
    if isinstance(value, Real):
        return np.array([[value]], float)
    found = "a variable that has no value" if value is None else type(value).__name__
    raise InputError(f"Expected a number or a two-dimensional array, not {found}.")


def double(value: Any) -> Any:
    """The value as arithmetic sees it: logicals are 0 and 1, and characters are their codes."""
    if isinstance(value, str):
        return np.array([list(map(ord, value))], float) if value else np.zeros((0, 0))
    if is_cell(value):
        raise InputError("Expected numbers, not a cell array.")
    numbers = array(value).astype(float)
    return numbers if isinstance(value, np.ndarray) else numbers[0, 0]


def floats(value: Any) -> Array:
    return array(double(value))


def tidy(values: Array) -> Any:
    return values[0, 0] if values.size == 1 and values.dtype != object else values


def scalar(value: Any) -> float:
    if (numbers := floats(value)).size != 1:
        raise InputError(f"Expected one number, not an array of size {numbers.shape}.")
    return float(numbers[0, 0])


def whole(value: Any) -> int:
    if not (number := scalar(value)).is_integer():
        raise InputError(f"Expected a whole number, not {number}.")
    return int(number)


def flat(value: Any) -> Array:
    """The elements in MATLAB's order, by column."""
    return array(value).flatten(order="F")


def as_list(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) else flat(value).tolist()


def logical(value: Any) -> Any:
    if np.isnan(numbers := double(value)).any():
        raise InputError("NaN is neither true nor false.")
    return numbers != 0


def is_true(value: Any) -> bool:
    """What `if` asks: there are elements, and none is zero."""
    truths = logical(value)
    return bool(truths.size and truths.all())


def is_cell(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == object


def cell_of(rows: Sequence[Sequence[Any]]) -> Array:
    """`{a, b; c, d}`."""
    if len({len(row) for row in rows}) > 1:
        raise InputError("The rows of a cell array must be of one length.")
    cells = np.empty((len(rows), len(rows[0]) if len(rows) else 0), object)
    for i, j in np.ndindex(cells.shape):
        cells[i, j] = rows[i][j]
    return cells


def shape(value: Any) -> tuple[int, int]:
    if isinstance(value, str):
        return (1, len(value)) if value else (0, 0)
    if value is None or isinstance(value, np.ndarray):
        value = array(value)
    return value.shape if isinstance(value, np.ndarray | pd.DataFrame) else (1, 1)


def size(value: Any, dim: Any = None) -> Any:
    if dim is None:
        return np.array([shape(value)], float)
    return shape(value)[axis] if (axis := axis_of(dim)) < 2 else 1


def axis_of(dim: Any) -> int:
    if whole(dim) < 1:
        raise InputError(f"Dimensions count from 1, not from {dim}.")
    return whole(dim) - 1


def numel(value: Any) -> int:
    return math.prod(shape(value))


def length(value: Any) -> int:
    return max(shape(value)) if numel(value) else 0


def isempty(value: Any) -> bool:
    return numel(value) == 0


def isvector(value: Any) -> bool:
    return 1 in shape(value)


def isequal(first: Any, second: Any) -> bool:
    return bool(np.array_equal(floats(first), floats(second)))


def each_column(value: Any) -> Iterator[Any]:
    """What `for` goes through."""
    values = array(value).copy()
    return (tidy(values[:, [j]]) for j in range(values.shape[1]))


def matches(subject: Any, case: Any) -> bool:
    """Whether `switch` takes this case."""
    if is_cell(case):
        return any(matches(subject, each) for each in case.flat)
    if isinstance(subject, str) or isinstance(case, str):
        return type(subject) is type(case) and subject == case
    return scalar(subject) == scalar(case)


def vector(value: Any) -> Array:
    """A row or a column, in one dimension."""
    if not isvector(value):
        raise InputError(f"Expected a vector, not an array of size {shape(value)}.")
    return flat(floats(value))
