"""A user's own models, tables, arrays and folds as `Results`, so that they compare like a study."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_integer_dtype, is_list_like, is_scalar
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from pyref.caret import Preprocessor, TrainResult
from pyref.caret.methods import METHODS
from pyref.caret.partitions import NamedRows
from pyref.core.errors import InputError
from pyref.core.inputs import as_table
from pyref.core.labels import as_character, numbered
from pyref.core.metrics import CARET_METRICS
from pyref.parity.descriptions import describe, describe_folds
from pyref.parity.r_csv import read_r_csv
from pyref.protocol import Key, Results

MAX_DEPTH = 20
OTHER_R_SQUARED = "Rsquared as 1 − SSE/SST"
"""A column of this name is kept aside, for a diagnosis."""

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
_FOLD_NAME = re.compile(r"(Fold|Resample)\d+(\.Rep\d+)?")
_WHOLE_FITS = {"coefficients", "splits", "results"}


class Folds(NamedTuple):
    rows: NamedRows


def as_results(value: Any, label: str, *, data: Any = None) -> Results:
    """`data` is a table for any model in `value` to predict."""
    if isinstance(value, Results):
        return value
    results = Results(label, {}, "")
    _Recorder(results, data).add(loaded(value, is_outermost=True), ())
    return results


def loaded(value: Any, *, is_outermost: bool = False) -> Any:
    """A path's table. Within a dictionary, plain text stays text."""
    is_path = isinstance(value, PathLike) or (is_outermost and isinstance(value, str))
    return read_r_csv(Path(value)) if is_path else value


def is_model(value: Any) -> bool:
    return isinstance(value, TrainResult | Preprocessor | BaseEstimator)


def as_folds(value: Any) -> Folds | None:
    """Lists of whole numbers, under their names or caret's. None for anything else."""
    if isinstance(value, Folds):
        return value
    if isinstance(value, pd.DataFrame):
        value = {name: rows.dropna() for name, rows in value.items()}
    elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        value = dict(zip(numbered("Fold", len(value)), value, strict=True))
    if not (isinstance(value, Mapping) and value):
        return None
    folds = {}
    for name, given in value.items():
        if not isinstance(given, list | tuple | range | np.ndarray | pd.Series | pd.Index):
            return None
        if getattr(given, "ndim", 1) != 1 or infer_dtype(given) not in _NUMBERS[:3]:
            return None
        rows = np.asarray(given, float)
        if not (np.abs(rows) < 2**53).all() or (rows % 1).any():
            return None
        folds[str(name)] = rows.astype(int)
    return Folds(folds)


def evident_folds(value: Any) -> Folds | None:
    """Folds that are nothing else: they have caret's names, or are too uneven for a matrix."""
    if isinstance(value, Mapping):
        return as_folds(value) if has_fold_names(value) else None
    folds = as_folds(value) if isinstance(value, list | tuple) and len(value) else None
    if isinstance(value, Folds) or (folds and len(set(map(len, folds.rows.values()))) > 1):
        return folds
    return None


def has_fold_names(value: Any) -> bool:
    return isinstance(value, Mapping) and all(_FOLD_NAME.fullmatch(str(name)) for name in value)


def has_row_names(table: pd.DataFrame | pd.Series) -> bool:
    """Unnamed whole numbers only count the rows, and R and pandas count differently."""
    return any(table.index.names) or not (table.index.empty or is_integer_dtype(table.index))


def tuning_columns(table: pd.DataFrame) -> list[str]:
    """The tuning parameters, if this is one of caret's tables of scores or predictions."""
    if not {*CARET_METRICS, "pred"}.intersection(table.columns):
        return []
    parameters = {name for method in METHODS.values() for name in method.parameters}
    return sorted(parameters.intersection(table.columns))


def plain(values: Any) -> NDArray[Any]:
    """A flat array of numbers, or else of text. NA and NaN are the same."""
    series = pd.Series(values)
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)
    if series.isna().all() or infer_dtype(series) in _NUMBERS:
        return series.astype(object).where(series.notna(), np.nan).to_numpy(float)
    if series.dtype == object and not all(map(is_scalar, series)):
        odd = next(item for item in series if not is_scalar(item))
        raise InputError(f"A {type(odd).__name__} is not a number, a table or a model.")
    return series.astype(str).where(series.notna(), "<NA>").to_numpy(str)


@dataclass
class _Recorder:
    results: Results
    data: Any

    def add(self, value: Any, path: tuple[str, ...]) -> None:
        step = " / ".join(path)
        if len(path) > MAX_DEPTH:
            raise InputError(f"The value under {path[0]!r} is nested over {MAX_DEPTH} deep.")
        value = loaded(value)
        if folds := evident_folds(value):
            self._add_all(step, {"folds": describe_folds(folds.rows)})
        elif (items := _items(value)) is not None:
            for name, item in items:
                self.add(item, (*path, str(name)))
        else:
            try:
                self._add_leaf(step, value)
            except InputError as error:
                raise InputError(f"{step}: {error}" if step else str(error)) from error

    def _add_leaf(self, step: str, value: Any) -> None:
        if isinstance(value, Results):
            for key, values in value.records.items():
                self.results.records[key._replace(step=f"{step} / {key.step}")] = values
        elif is_model(value):
            self._add_model(step, value)
        elif isinstance(value, pd.DataFrame):
            self._add_table(step, value)
        elif isinstance(value, pd.Series):
            self._add_values(Key(step, "values"), value, self._add_row_names(step, value))
        else:
            self._add_array(step, value)

    def _add_model(self, step: str, model: Any) -> None:
        if isinstance(model, BaseEstimator):
            try:
                check_is_fitted(model)
            except NotFittedError:
                raise InputError(f"The {type(model).__name__} has not been fitted.") from None
        description = describe(model)
        if not isinstance(model, Preprocessor):
            if self.data is not None:
                description["prediction"] = {"": model.predict(self.data)}
            elif not _WHOLE_FITS.intersection(description):
                raise needs_data(model)
        self._add_all(step, description)

    def _add_table(self, step: str, given: pd.DataFrame) -> None:
        table = as_table(given)
        self._put(Key(step, "layout", "number of rows"), len(table))
        axes = self._add_row_names(step, table)
        tuning = [] if {"Resample", "pred"}.intersection(table.columns) else tuning_columns(table)
        for name, values in table.items():
            if name in tuning:
                self._put(Key(step, "grid", name), plain(values))
            elif name == OTHER_R_SQUARED:
                key = Key(step, "results" if tuning else "values", "Rsquared")
                self.results.aside[key] = plain(values)
            elif tuning and name.removesuffix("SD") in CARET_METRICS:
                self._put(Key(step, "results", name), plain(values))
            else:
                self._add_values(Key(step, "values", name), values, axes)

    def _add_row_names(self, step: str, table: Any) -> dict[str, Sequence[Any]]:
        if has_row_names(table):
            self._put(Key(step, "layout", "row names"), list(map(as_character, table.index)))
        return {"row": list(table.index)}

    def _add_array(self, step: str, value: Any) -> None:
        if np.ma.isMaskedArray(value):
            value = np.ma.filled(value.astype(float), np.nan)
        array = np.asarray(value, object if isinstance(value, list | tuple) else None)
        if infer_dtype(array.ravel()) == "complex":
            array = array.astype(complex)
            array = np.stack([array.real, array.imag], axis=-1)
        # R and MATLAB hold vectors as matrices of one row or column.
        shape = array.squeeze().shape
        names = ["row", "column"] if len(shape) == 2 else [f"axis {n}" for n in range(len(shape))]
        if len(shape) > 1:
            self._put(Key(step, "layout", "shape"), " × ".join(map(str, shape)))
        axes = dict(zip(names, map(range, shape), strict=True)) if len(shape) > 1 else {}
        self._add_values(Key(step, "values"), array.ravel(), {**axes})

    def _add_values(self, key: Key, values: Any, axes: dict[str, Sequence[Any]]) -> None:
        is_plain = isinstance(values, np.ndarray) and values.dtype.kind in "biufU"
        self._put(key, values if is_plain else plain(values))
        self.results.axes[key] = axes

    def _add_all(self, step: str, description: dict[str, dict[str, Any]]) -> None:
        for quantity, parts in description.items():
            for part, values in parts.items():
                self._put(Key(step, quantity, part), values)

    def _put(self, key: Key, values: Any) -> None:
        if key in self.results.records:
            raise InputError(f"Two values have the name {key.step!r}.")
        self.results.add(key, values)


def needs_data(model: Any) -> InputError:
    return InputError(
        f"This {type(model).__name__} can be compared only by its predictions. "
        "Pass data=, a table for it to predict."
    )


def _items(value: Any) -> list[tuple[Any, Any]] | None:
    """The parts of a dictionary, or of a list that is no array."""
    if isinstance(value, Mapping):
        return list(value.items())
    if not isinstance(value, list | tuple):
        return None
    if any(is_model(item) or isinstance(item, Mapping | pd.DataFrame | PathLike) for item in value):
        return list(enumerate(value))
    if any(map(is_list_like, value)):
        try:
            np.shape(value)
        except ValueError:
            return list(enumerate(value))
    return None
