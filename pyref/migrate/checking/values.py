"""Variables as records. The Python value decides their layout, so a baseline needs no engine."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from pyref.core.errors import InputError
from pyref.core.labels import as_character
from pyref.migrate.translation import Variable
from pyref.models import FitNet
from pyref.models.network import TrainingRecord
from pyref.parity.descriptions import Description, describe
from pyref.parity.r_calls import add_description
from pyref.parity.values import plain
from pyref.protocol import Key, Results
from pyref.protocol.scripts import Foreign

MOST_NESTING = 8
SEPARATOR = " / "
_ARRAYS = (np.ndarray, pd.Series, pd.Categorical)


def plain_value(value: Any, depth: int = 1) -> Any:
    """A Python variable in one of the forms that `Recording.variables` gives, or as a series."""
    if depth > MOST_NESTING:
        return Foreign("value that is nested too deeply")
    if isinstance(value, pd.DataFrame | pd.Series | pd.Categorical):
        return value
    if value is None:
        return np.empty(0)
    if isinstance(value, Real | str | np.bool_) or value is pd.NA:
        return plain([value])
    if isinstance(value, range | pd.Index | pd.api.extensions.ExtensionArray):
        return plain(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        return np.asarray(value)
    if isinstance(value, np.ndarray) and all(map(_is_one_value, value.flat)):
        return plain(value.ravel()).reshape(value.shape)
    if description := _description(value):
        results = Results("Python", {}, "")
        add_description(results, "", description)
        return results
    if isinstance(value, Mapping):
        return {str(name): plain_value(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple) or getattr(value, "dtype", None) == np.dtype(object):
        items = value.flat if isinstance(value, np.ndarray) else value
        return [plain_value(item, depth + 1) for item in items]
    return Foreign(type(value).__name__)


def _is_one_value(value: Any) -> bool:
    return is_scalar(value) and not isinstance(value, complex)


def _description(value: Any) -> Description:
    if isinstance(value, FitNet) and hasattr(value, "network_"):
        return {"statistics": {"weights": value.network_.weights}}
    if isinstance(value, TrainingRecord):
        errors = {name: getattr(value, name) for name in ("perf", "vperf", "tperf", "best_epoch")}
        rows = {name: np.sort(getattr(value, f"{name}_ind")) for name in ("train", "val", "test")}
        return {"rows": rows, "statistics": errors}
    try:
        return describe(value)
    except AttributeError:  # it was never fitted
        return {}


def in_python_terms(theirs: Any, variable: Variable) -> Any:
    """With the changes that the translator says it made."""
    if isinstance(theirs, list):
        return [in_python_terms(item, variable) for item in theirs]
    if isinstance(theirs, dict):
        return {name: in_python_terms(item, variable) for name, item in theirs.items()}
    if isinstance(theirs, np.ndarray):
        theirs = theirs.T if variable.is_transposed else theirs
        return theirs - 1 if variable.is_zero_based and theirs.dtype.kind == "f" else theirs
    return theirs - 1 if variable.is_zero_based and isinstance(theirs, pd.DataFrame) else theirs


def shaped_like(theirs: Any, ours: Any) -> Any:
    """The original's value in the translation's container. No number is changed or dropped."""
    if isinstance(theirs, Foreign | Results) or isinstance(ours, Foreign | Results):
        return theirs
    if isinstance(ours, pd.DataFrame):
        return _as_table(theirs, ours)
    if isinstance(ours, dict | list):
        return _as_items(theirs, ours)
    if isinstance(theirs, dict) and isinstance(ours, pd.Series) and _same_names(theirs, ours.index):
        theirs = [theirs[name] for name in ours.index]
    if isinstance(theirs, dict | list):
        items = list(theirs.values() if isinstance(theirs, dict) else theirs)
        if all(isinstance(item, _ARRAYS) and item.size == 1 for item in items):
            theirs = plain([np.asarray(item).item() for item in items])
            theirs = theirs.reshape(ours.shape) if theirs.size == ours.size else theirs
    if isinstance(theirs, pd.DataFrame):
        theirs = theirs.iloc[:, 0] if theirs.shape[1] == 1 else theirs.to_numpy()
    return _as_column(theirs, ours) if isinstance(theirs, _ARRAYS) else theirs


def _same_names(theirs: dict[str, Any], names: Any) -> bool:
    return len(theirs) == len(names) and set(theirs) == set(names)


def _as_column(theirs: Any, ours: Any) -> Any:
    """Where only one side holds a factor, its labels alone are compared."""
    if _is_factor(theirs) and not _is_factor(ours):
        return _flat(theirs)
    if _is_factor(ours) and not _is_factor(theirs) and theirs.ndim == 1:
        labels = [None if pd.isna(each) else as_character(each) for each in theirs]
        levels = dict.fromkeys([*_levels(ours), *filter(pd.notna, labels)])
        return pd.Categorical(labels, list(levels))
    return theirs


def _as_table(theirs: Any, ours: pd.DataFrame) -> Any:
    if isinstance(theirs, np.ndarray) and _sizes(theirs) == _sizes(ours):
        theirs = pd.DataFrame(theirs.reshape(ours.shape), columns=ours.columns)
    if not (isinstance(theirs, pd.DataFrame) and theirs.shape == ours.shape and theirs.size):
        return theirs
    columns = {n: _as_column(theirs.iloc[:, n], ours.iloc[:, n]) for n in range(ours.shape[1])}
    return pd.DataFrame(columns).set_axis(theirs.columns, axis="columns")


def _as_items(theirs: Any, ours: dict[str, Any] | list[Any]) -> Any:
    if isinstance(theirs, pd.DataFrame):
        theirs = {str(name): column for name, column in theirs.items()}
    if isinstance(theirs, pd.Categorical | pd.Series):
        theirs = _flat(theirs)
    if isinstance(theirs, np.ndarray):
        theirs = [np.atleast_1d(item) for item in np.atleast_1d(theirs.squeeze())]
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return {name: shaped_like(item, ours.get(name, item)) for name, item in theirs.items()}
    items = list(theirs.values() if isinstance(theirs, dict) else theirs)
    if len(items) != len(ours):
        return items
    if isinstance(ours, list):
        return list(map(shaped_like, items, ours))
    return dict(zip(ours, map(shaped_like, items, ours.values()), strict=True))


def leaves(step: str, value: Any) -> Iterator[tuple[str, Results | Foreign]]:
    """The records of each part of a plain value, or else what that part is."""
    results = Results("", {}, "")
    if isinstance(value, dict | list):
        results.add(Key(step, "layout", "number of items"), len(value))
        yield step, results
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(f"{step}{SEPARATOR}{name}", item)
        return
    try:
        if isinstance(value, Results):
            records = {key._replace(step=step): each for key, each in value.records.items()}
            results = replace(value, records=records)
        elif isinstance(value, pd.DataFrame):
            _add_table(results, step, value)
        elif not isinstance(value, Foreign):
            _add_array(results, Key(step, "values"), value)
    except InputError:
        value = Foreign("table that holds other objects")
    yield step, value if isinstance(value, Foreign) else results


def is_model(results: Results) -> bool:
    return any(key.quantity not in ("layout", "values") for key in results.records)


def _add_table(results: Results, step: str, table: pd.DataFrame) -> None:
    names = list(map(str, table.columns))
    results.add(Key(step, "layout", "shape"), " × ".join(map(str, table.shape)))
    results.add(Key(step, "layout", "column names"), np.array(names, str))
    for place, (name, column) in enumerate(table.items()):
        part = str(name) if table.columns.is_unique else f"{name} (column {place})"
        _add_array(results, Key(step, "values", part), column)


def _add_array(results: Results, key: Key, values: Any) -> None:
    if _is_factor(values):
        levels = np.array(_levels(values), str)
        results.add(Key(key.step, "layout", f"levels of {key.part or 'the factor'}"), levels)
    shape = _sizes(values)
    if len(shape) > 1 and values.size:
        results.add(Key(key.step, "layout", "shape"), " × ".join(map(str, shape)))
        if len(shape) == 2:
            results.axes[key] = {"row": range(shape[0]), "column": range(shape[1])}
    results.add(key, _flat(values))


def _sizes(values: Any) -> list[int]:
    """R and MATLAB hold vectors as matrices of one row or column, so a size of 1 is no axis."""
    return [size for size in values.shape if size != 1]


def _is_factor(values: Any) -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)


def _levels(factor: Any) -> list[str]:
    return list(map(as_character, factor.dtype.categories))


def _flat(values: Any) -> Any:
    if _is_factor(values):
        return np.array([*_levels(values), "<NA>"])[pd.Categorical(values).codes]
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biufU":
        return np.ravel(values)
    return plain(values.ravel() if isinstance(values, np.ndarray) else values)
