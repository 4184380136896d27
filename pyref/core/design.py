"""A table of predictors as R's models see it: numbers, with factors as codes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from pyref.core.arrays import Bools, Floats, Ints
from pyref.core.errors import InputError, unknown_name
from pyref.core.labels import as_character, dictionary_order

Derived = TypeVar("Derived")

_NUMBER_TYPES = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_TEXT_TYPES = {"string", "mixed", "mixed-integer"}
# Squares of sums of larger values could overflow.
_LARGEST_MAGNITUDE = 1e100


@dataclass(frozen=True)
class Column:
    """One predictor. A logical is held as 0 or 1, and a factor as the codes 1, 2, ..."""

    name: str
    kind: Literal["number", "logical", "factor", "ordered"] = "number"
    levels: tuple[str, ...] = ()

    @classmethod
    def describing(cls, name: str, values: pd.Series) -> "Column":
        """Read the kind from a column's type. Plain text is a factor, with levels in R's order."""
        if isinstance(values.dtype, pd.CategoricalDtype):
            levels = tuple(map(as_character, values.cat.categories))
            return cls(name, "ordered" if values.cat.ordered else "factor", levels)
        content = infer_dtype(values)
        if content == "boolean":
            return cls(name, "logical")
        if content in _TEXT_TYPES and not _look_numeric(values).any():
            labels = set(map(as_character, values.dropna().unique()))
            return cls(name, "factor", tuple(sorted(labels, key=dictionary_order)))
        return cls(name)

    def encode(self, values: pd.Series) -> Floats:
        """The column as numbers, with NaN where a value is missing."""
        if not self.levels:
            return as_numbers(self.name, values)
        positions, found = pd.factorize(values)
        codes = {level: code for code, level in enumerate(self.levels, start=1)}
        for position, label in enumerate(map(as_character, found)):
            if label not in codes:
                row = row_name(values, positions == position)
                raise unknown_name(f"level of {self.name!r} in {row}:", label, self.levels)
        # A missing value has the position -1, which picks the NaN at the end.
        return np.array([*(codes[as_character(value)] for value in found), np.nan])[positions]


@dataclass(frozen=True, eq=False)
class Design:
    """Predictors ready for a model: one row of `values` for each sample."""

    values: Floats
    columns: tuple[Column, ...]
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of_numbers(cls, values: Floats, names: list[str]) -> "Design":
        return cls(np.require(values, float, ["C", "W"]), tuple(map(Column, names)))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_complete(self) -> Bools:
        """For each row, whether it has no missing value."""
        return ~np.isnan(self.values).any(axis=1)

    def to_frame(self) -> pd.DataFrame:
        """A copy as a table, with each factor as a category."""
        table = pd.DataFrame(self.values, columns=self.names, copy=True)
        for column, values in zip(self.columns, self.values.T, strict=True):
            if column.levels:
                codes, is_ordered = np.nan_to_num(values).astype(int) - 1, column.kind == "ordered"
                table[column.name] = pd.Categorical.from_codes(codes, column.levels, is_ordered)
        return table

    def take(self, rows: Ints | Bools) -> "Design":
        return Design(self.values[rows], self.columns)

    def derived(self, prepare: Callable[["Design"], Derived]) -> Derived:
        """`prepare(self)`, computed once, so that the fits of a tuning grid share their sorting."""
        if prepare not in self._derived:
            self._derived[prepare] = prepare(self)
        return self._derived[prepare]


def row_name(values: pd.Series | pd.DataFrame, flagged: Any) -> str:
    """The first flagged row, by the label that the user sees when printing the table."""
    unit = "line" if values.index.name == "line" else "row"  # as the table reader indexes them
    return f"{unit} {values.index[np.argmax(flagged)]}"


def _look_numeric(values: pd.Series) -> Bools:
    """Which entries are numbers or spell one, with either decimal mark."""
    spelled = values.astype(str).str.replace(",", ".")
    return np.isfinite(pd.to_numeric(spelled, errors="coerce").to_numpy(float, na_value=np.nan))


def as_numbers(name: str, values: pd.Series) -> Floats:
    """A column that must be numeric. Text is never converted: a stray entry could be anything."""
    content = infer_dtype(values)
    if content not in _NUMBER_TYPES and values.isna().all():
        return np.full(len(values), np.nan)
    if content in _TEXT_TYPES:
        stray = values.notna().to_numpy() & ~_look_numeric(values)
        flagged = stray if stray.any() else values.map(lambda v: isinstance(v, str)).to_numpy(bool)
        raise InputError(
            f"Column {name!r} should be numeric, but {row_name(values, flagged)} holds the text "
            f"{values.iloc[np.argmax(flagged)]!r}. Convert the column to numbers or, if it holds "
            'labels, make it a factor with astype("category").'
        )
    if content not in _NUMBER_TYPES | {"boolean"}:
        raise InputError(f"Column {name!r} should be numeric, but its type is {values.dtype}.")
    numbers = (
        values.to_numpy() if values.dtype == float else values.to_numpy(float, na_value=np.nan)
    )
    too_large = np.abs(numbers) > _LARGEST_MAGNITUDE
    if too_large.any():
        raise InputError(
            f"Column {name!r} holds {numbers[too_large][0]} in {row_name(values, too_large)}. "
            f"Values must be finite and within ±{_LARGEST_MAGNITUDE:g}."
        )
    return numbers
