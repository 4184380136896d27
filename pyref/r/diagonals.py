"""A matrix's diagonal."""

from typing import Any

import numpy as np

from pyref.core.errors import InputError
from pyref.r.values import Matrix, axis_names, numbers, vector

__all__ = ["diagonal", "with_diagonal"]


def diagonal(x: Matrix) -> Any:
    """`diag(x)`, with names where the rows and columns agree on them."""
    found = x.to_numpy().diagonal().copy()
    rows, columns = (axis_names(axis[: len(found)]) for axis in x.axes)
    is_named = rows is not None and columns is not None and np.array_equal(rows, columns)
    return vector(found, rows if is_named else None)


def with_diagonal(x: Matrix, values: Any) -> Matrix:
    """`diag(x) <- values`."""
    cells, given = numbers(x).reshape(x.shape, order="F"), numbers(values)
    if len(given) not in (1, min(x.shape)):
        raise InputError(f"A diagonal of {min(x.shape)} cannot take {len(given)} values.")
    cells[np.diag_indices(min(x.shape))] = given
    return Matrix(cells, x.index, x.columns)
