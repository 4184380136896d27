"""R's values as Python holds them, and the conversions between them.

A vector is an array, or a Series if it has names, or a plain value if it is one. A factor is a
Categorical. A list is a list, or a dict if it has names. NA is NaN.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyref.core import labels
from pyref.core.errors import InputError

__all__ = ["Matrix", "as_matrix", "column", "is_true", "single", "where_true", "whole"]

Items = NDArray[Any]
_ABSENT = object()
_TRUTHS = dict.fromkeys(["TRUE", "true", "T", "True"], 1.0)
_TRUTHS |= dict.fromkeys(["FALSE", "false", "F", "False"], 0.0)


class Matrix(pd.DataFrame):
    """A frame that R holds as a matrix. An axis without names is a RangeIndex."""

    @property
    def _constructor(self) -> type["Matrix"]:
        return Matrix


def is_matrix(x: Any) -> bool:
    return isinstance(x, Matrix) or (isinstance(x, np.ndarray) and x.ndim == 2)


def is_table(x: Any) -> bool:
    return isinstance(x, pd.DataFrame) and not isinstance(x, Matrix)


def is_list(x: Any) -> bool:
    return isinstance(x, list | dict)


def is_scalar(x: Any) -> bool:
    return isinstance(x, str | int | float | np.generic)


def is_factor(x: Any) -> bool:
    return isinstance(getattr(x, "dtype", None), pd.CategoricalDtype)


def items(x: Any) -> Items:
    """The elements, column by column, without names. A factor gives its labels."""
    if x is None:
        return np.zeros(0, bool)
    if is_table(x):
        return concatenated([items(part) for _, part in x.items()])
    if isinstance(x, dict):
        x = list(x.values())
    if isinstance(x, list | tuple):
        return concatenated([items(part) for part in x])
    if is_factor(x):
        factor = pd.Categorical(x)
        return np.append(texts(factor.categories), np.array([np.nan], object))[factor.codes]
    if not (is_scalar(x) or hasattr(x, "__array__") or isinstance(x, range)):
        raise InputError(f"Expected a vector, not a {type(x).__name__}.")
    found = np.asarray(x).ravel(order="F")
    if found.dtype.kind in "bif":
        return found
    if found.dtype.kind not in "OUu":
        raise InputError(f"Values of type {found.dtype} have no translation.")
    found = found.astype(object)
    missing = pd.isna(found)
    found[missing] = np.nan
    held = pd.api.types.infer_dtype(found[~missing])
    if held == "boolean" and not missing.any():
        return found.astype(bool)
    if held in ("integer", "floating", "mixed-integer-float"):
        return found.astype(int if held == "integer" and not missing.any() else float)
    return found


def is_text(found: Items) -> bool:
    return found.dtype == object and any(isinstance(each, str) for each in found)


def is_logical(found: Items) -> bool:
    return found.dtype == bool or (found.dtype == object and not is_text(found))


def numbers(x: Any) -> Items:
    """As floats. Text and factors are refused, as R's arithmetic refuses them."""
    if is_text(found := items(x)):
        raise InputError("Expected numbers, not text or a factor.")
    return found.astype(float)


def texts(x: Any) -> Items:
    """As strings, with NA kept."""
    return objects(each if each != each else _text(each) for each in items(x).tolist())


def _text(value: Any) -> str:
    if isinstance(value, float) and np.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return labels.as_character(value + 0.0 if isinstance(value, float) else value)


def truths(x: Any) -> Items:
    """1, 0 or NaN for each element."""
    if is_text(found := items(x)):
        return np.array([_TRUTHS.get(each, np.nan) for each in found])
    return np.abs(np.sign(found.astype(float)))


def logicals(found: Items, missing: Items) -> Items:
    if not missing.any():
        return found.astype(bool)
    return np.where(missing, np.array(np.nan, object), found.astype(bool).astype(object))


def objects(values: Iterable[Any]) -> Items:
    return np.fromiter(values, object)


def alike(parts: Sequence[Items]) -> list[Items]:
    """Each in the richest type among them: text, then numbers, then logicals."""
    if any(map(is_text, parts)):
        return [texts(part) for part in parts]
    known = [part for part in parts if len(part) and not pd.isna(part).all()]
    if all(map(is_logical, parts)) or (known and all(map(is_logical, known))):
        return [logicals(part == 1, pd.isna(part)) for part in parts]
    is_whole = all(part.dtype.kind in "bi" for part in parts)
    return [part.astype(int if is_whole else float) for part in parts]


def concatenated(parts: Sequence[Items]) -> Items:
    return np.concatenate(alike(parts)) if parts else np.zeros(0, bool)


def axis_names(axis: pd.Index) -> Items | None:
    return None if isinstance(axis, pd.RangeIndex) else row_labels(axis)


def row_labels(axis: pd.Index) -> Items:
    """A numbered row's label is 1 less than its name."""
    return texts(axis + 1 if axis.dtype.kind == "i" else axis)


def names_of(x: Any) -> Items | None:
    if isinstance(x, dict):
        return objects(x)
    if is_table(x):
        return texts(x.columns)
    return row_labels(x.index) if isinstance(x, pd.Series) else None


def vector(found: Any, names: Any = None) -> Any:
    if names is None:
        return found
    return pd.Series(found, pd.Index(names, dtype=object), dtype=found.dtype)


def matrix_of(cells: Items, rows: Any = None, columns: Any = None) -> Matrix:
    return Matrix(cells, index=rows, columns=columns, dtype=cells.dtype)


def like(found: Items, *models: Any) -> Any:
    """The elements in the shape, and with the names, of the first model that has any."""
    for model in models:
        if getattr(model, "ndim", 1) == 2:
            model = model if isinstance(model, pd.DataFrame) else Matrix(model)
            cells = found.reshape(model.shape, order="F")
            return type(model)(cells, index=model.index, columns=model.columns, dtype=cells.dtype)
    for model in models:
        if isinstance(model, pd.Series) and len(model) == len(found):
            return pd.Series(found, model.index, dtype=found.dtype)
    return found[0] if all(map(is_scalar, models)) else found


def unlabelled(part: pd.Series) -> Any:
    return part.array if is_factor(part) else items(part)


def column(table: pd.DataFrame, name: str, otherwise: Any = _ABSENT) -> Any:
    """A column as a vector or a factor. `otherwise` is the variable that it would hide."""
    if name in table:
        return unlabelled(table.iloc[:, list(table.columns).index(name)])
    if otherwise is _ABSENT:
        raise InputError(f"The table has no column {name!r}.")
    return otherwise


def as_matrix(x: Any) -> Matrix:
    """`as.matrix(x)`."""
    if isinstance(x, Matrix):
        return x
    if getattr(x, "ndim", 1) != 2:
        return matrix_of(items(x)[:, None], names_of(x))
    found = items(x)
    if is_table(x) and is_text(found) and not all(is_text(items(part)) for _, part in x.items()):
        raise InputError("A matrix of both text and numbers has no translation.")
    cells = found.reshape(x.shape, order="F")
    if not is_table(x):
        return matrix_of(cells)
    is_numbered = x.index.equals(pd.RangeIndex(len(x)))
    rows = None if is_numbered else pd.Index(x.index.to_numpy())
    return matrix_of(cells, rows, None if isinstance(x.columns, pd.RangeIndex) else x.columns)


def single(x: Any) -> Any:
    if len(found := items(x)) != 1:
        raise InputError(f"Expected one value, not {len(found)}.")
    return found.tolist()[0]


def whole(x: Any) -> int:
    """One number, cut towards zero as R cuts a count."""
    return int(single(x))


def is_true(x: Any) -> bool:
    """The condition of an `if`, which must be one value and not NA."""
    if (truth := single(truths(x))) != truth:
        raise InputError("A condition is NA, where TRUE or FALSE is needed.")
    return bool(truth)


def where_true(x: Any) -> Items:
    """A mask in which NA counts as false."""
    return truths(x) == 1
