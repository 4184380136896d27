"""R's data as NumPy's and pandas'."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.store.r_files.objects import NA_INTEGER, NUMBER_TYPES, RObject

MOST_LIST_NESTING = 100
_VECTOR_TYPES = (*NUMBER_TYPES, "character", "complex", "raw")
_PLAIN_CLASSES = {"AsIs", "array", "matrix", "table", "ts", "difftime", "labelled", "numeric"}


@dataclass(frozen=True)
class Placeholder:
    """Stands for an object that has no counterpart here."""

    kind: str
    """Its class or type in R."""
    reason: str = "It is not data, nor a model that pyref knows."


def as_python(
    saved: RObject,
    other: Callable[[RObject], Any] = lambda saved: Placeholder(saved.kind),
    depth: int = 0,
) -> Any:
    """Data as `read_objects` describes it. `other` deals with the rest."""
    if depth > MOST_LIST_NESTING:
        raise InputError(f"Its lists nest more than {MOST_LIST_NESTING} deep.")
    if saved.type == "NULL":
        return None
    if "data.frame" in saved.classes:
        return as_frame(saved, lambda part: as_python(part, other, depth + 1))
    if saved.type in ("list", "pairlist") and set(saved.classes) <= {"AsIs", "list"}:
        parts, names = [as_python(part, other, depth + 1) for part in saved], saved.names
        is_named = names and all(names) and len(set(names)) == len(names)
        return dict(zip(names, parts, strict=True)) if is_named else parts
    values = _vector(saved)
    if values is None:
        return other(saved)
    if len(saved.shape) == 2 and isinstance(values, np.ndarray) and saved.attr("dimnames"):
        return pd.DataFrame(saved.shaped(values), *(saved.dimnames(i) or None for i in (0, 1)))
    if len(saved.shape) > 1:
        return saved.shaped(np.asarray(values))
    names = saved.names or saved.dimnames(0)
    return pd.Series(values, names) if names else values


def as_frame(saved: RObject, convert: Callable[[RObject], Any] = as_python) -> pd.DataFrame:
    """A matrix or a table inside the table becomes columns named as R prints them."""
    index, columns = _row_names(saved), []
    for name, column in saved.items():
        is_list = column.type == "list" and "data.frame" not in column.classes
        values = list(map(convert, column)) if is_list else convert(column)
        if isinstance(values, Placeholder):
            values = [values] * len(column)
        if is_list or np.ndim(values) == 1:
            columns.append((name, pd.Series(values).array))
        else:
            parts = pd.DataFrame(values)
            for label, part in parts.items():
                suffix = label + 1 if isinstance(label, int) else label
                columns.append((name if parts.shape[1] == 1 else f"{name}.{suffix}", part.array))
    if any(len(values) != len(index) for _, values in columns):
        raise InputError("A data frame's columns differ in length.")
    table = pd.DataFrame({place: values for place, (_, values) in enumerate(columns)}, index)
    return table.set_axis([name for name, _ in columns], axis="columns")


def _row_names(saved: RObject) -> pd.Index:
    """R's row numbers less one, or its names."""
    names = saved.attr("row.names")
    if names.type == "character":
        return pd.Index(names.strings())
    if len(names) == 2 and names.data[0] == NA_INTEGER:
        return pd.RangeIndex(abs(int(names.data[1])))
    return pd.Index(names.integers() - 1)


def _vector(saved: RObject) -> Any:
    """The flat values, or None if they are not a vector whose meaning we know."""
    classes = set(saved.classes)
    if saved.type not in _VECTOR_TYPES:
        return None
    if "factor" in classes:
        codes = np.where(saved.data == NA_INTEGER, 0, saved.data) - 1
        levels = saved.attr("levels").strings()
        return pd.Categorical.from_codes(codes, levels, "ordered" in classes)
    if saved.type == "character":
        return np.array(saved.data, object)
    if classes & {"Date", "POSIXct"}:
        seconds = saved.numbers().ravel(order="F") * (86_400 if "Date" in classes else 1)
        return pd.to_datetime(seconds, unit="s", utc="POSIXct" in classes).array
    if classes and not classes & _PLAIN_CLASSES:
        return None
    if saved.type in ("complex", "raw"):
        return saved.data.astype(complex if saved.type == "complex" else np.uint8)
    values = saved.numbers().ravel(order="F")
    if saved.type == "double" or np.isnan(values).any():
        return pd.array(values, "boolean") if saved.type == "logical" else values
    return values.astype(bool if saved.type == "logical" else np.int64)
