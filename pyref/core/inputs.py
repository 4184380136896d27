"""From what users pass to what models need, with errors that name the column and the row."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyref.core.arrays import Bools, Floats
from pyref.core.design import Column, Design, as_numbers, row_name
from pyref.core.errors import InputError, MissingValuesError, unknown_name
from pyref.core.formula import Formula


def as_table(data: Any) -> pd.DataFrame:
    """A data frame whose columns have distinct text names. An array's are V1, V2, ..., as in R."""
    if isinstance(data, pd.DataFrame | dict):
        table = pd.DataFrame(data)
        if not all(isinstance(name, str) for name in table.columns):
            table = table.rename(columns=str)
    elif np.ndim(data) == 2:
        table = pd.DataFrame(data).rename(columns=lambda position: f"V{position + 1}")
    else:
        raise InputError("Expected a data frame or a 2-D array, with one row for each sample.")
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()][0]
        raise InputError(f"The table has more than one column named {repeated!r}.")
    return table


def as_series(values: Any, name: str) -> pd.Series:
    if np.ndim(values) == 2 and np.shape(values)[1] == 1:
        values = pd.DataFrame(values).iloc[:, 0]
    if np.ndim(values) != 1:
        raise InputError(f"{name} must hold one value for each row.")
    series = pd.Series(values)
    return series.rename(name if series.name is None else str(series.name))


class Accepts(NamedTuple):
    """What a model can take beyond complete rows with one target."""

    missing_predictors: bool = False
    missing_targets: bool = False
    many_targets: bool = False


def as_target(values: Any, n_rows: int, accepts: Accepts | None = None) -> Floats:
    """A vector or, where the model accepts many targets and is given a table, a matrix."""
    if accepts and accepts.many_targets and np.ndim(values) == 2:
        single = accepts._replace(many_targets=False)
        return np.column_stack([as_target(y, n_rows, single) for _, y in as_table(values).items()])
    target = as_series(values, "y")
    if len(target) != n_rows:
        raise InputError(f"There are {n_rows} rows of predictors but {len(target)} targets.")
    if Column.describing(target.name, target).kind != "number":
        raise InputError(
            f"The target {target.name!r} is categorical. pyref does regression only, "
            "so the target must be numeric."
        )
    numbers = as_numbers(target.name, target)
    if not (accepts and accepts.missing_targets):
        require_complete(target)
    return np.require(numbers, float, ["C", "W"])


def as_weights(values: Any, n_rows: int) -> Floats:
    series = as_series(values if isinstance(values, pd.Series) else np.asarray(values), "weights")
    if len(series) != n_rows:
        raise InputError(f"There are {n_rows} rows but {len(series)} weights.")
    weights = as_numbers("weights", series)
    if not (weights >= 0).all():
        raise InputError(
            f"The weight in {row_name(series, ~(weights >= 0))} is missing or negative."
        )
    if not weights.any():
        raise InputError("The weights are all zero.")
    return np.require(weights, float, ["C", "W"])


def require_complete(data: pd.DataFrame | pd.Series) -> None:
    if data.isna().to_numpy().any():
        table = pd.DataFrame(data)
        missing = table.isna().to_numpy()
        column = int(np.argmax(missing.any(axis=0)))
        raise MissingValuesError(
            f"Column {table.columns[column]!r} has {missing[:, column].sum()} missing (NaN) "
            f"value(s), the first in {row_name(table, missing[:, column])}. Drop or fill them."
        )


class Span(NamedTuple):
    """The least and the greatest value that a numeric column had in training."""

    name: str
    low: float
    high: float


def spans_of(names: list[str], values: Floats) -> tuple[Span, ...]:
    """One for each column of `values` that has a number."""
    lows = np.fmin.reduce(values, axis=0, initial=np.inf).tolist()
    highs = np.fmax.reduce(values, axis=0, initial=-np.inf).tolist()
    return tuple(span for span in map(Span, names, lows, highs) if span.low <= span.high)


@dataclass(frozen=True)
class Encoder:
    """Turns a table into a design, with the columns and levels of the training data."""

    columns: tuple[Column, ...]
    formula: Formula | None = None
    is_named: bool = True
    """False if the training data was an array, whose columns have only their positions."""
    spans: tuple[Span, ...] = field(default=(), compare=False)
    """Of the user's own numeric columns, so of `x` for a formula's `log(x)`. Empty if unknown."""
    target_spans: tuple[Span, ...] = field(default=(), compare=False)

    def encode(self, data: Any, *, allow_missing: bool) -> Design:
        """Columns are found by name if both tables have names, and otherwise by position."""
        return _encoded(self._predictors(data), self.columns, allow_missing)

    def _predictors(self, data: Any) -> pd.DataFrame:
        table, names = as_table(data), [column.name for column in self.columns]
        if self.formula:
            return self.formula.frame(table)
        if not (self.is_named and isinstance(data, pd.DataFrame | dict)):
            if table.shape[1] != len(names):
                raise InputError(f"Expected {len(names)} columns, but there are {table.shape[1]}.")
            return table.set_axis(names, axis="columns")
        for name in names:
            if name not in table.columns:
                raise unknown_name("column", name, list(table.columns))
        return table[names]


def _encoded(table: pd.DataFrame, columns: tuple[Column, ...], allow_missing: bool) -> Design:
    if not allow_missing:
        require_complete(table)
    values = np.empty(table.shape)
    for position, column in enumerate(columns):
        values[:, position] = column.encode(table[column.name])
    return Design(values, columns)


def is_formula(x: object) -> bool:
    return isinstance(x, str | Formula)


def training_data(x: Any, y: Any, accepts: Accepts) -> tuple[Encoder, Design, Floats]:
    """Read either of R's interfaces: a formula and a table, or predictors and a target."""
    table = as_table(y if is_formula(x) else x)
    if len(table) == 0:
        raise InputError("The table has no rows.")
    x = Formula.parse(x, list(table.columns)) if isinstance(x, str) else x
    formula = x if isinstance(x, Formula) else None
    predictors = formula.frame(table) if formula else table
    if predictors.shape[1] == 0:
        raise InputError("There are no predictors.")
    if formula:
        y = formula.response.evaluate(table).rename(formula.response.name)
    target = as_target(y, len(table), accepts)
    columns = tuple(Column.describing(name, values) for name, values in predictors.items())
    design = _encoded(predictors, columns, accepts.missing_predictors)
    targets = target.reshape(len(target), -1)
    # Where targets may be missing, a row with a gap is left out of the fit.
    used = design.is_complete & ~np.isnan(targets).all(axis=1) if accepts.missing_targets else None
    spans = _input_spans(table, formula, design, used)
    target_spans = spans_of(_target_names(y, targets), targets if used is None else targets[used])
    is_named = isinstance(x, pd.DataFrame | dict)
    return Encoder(columns, formula, is_named, spans, target_spans), design, target


def _target_names(y: Any, targets: Floats) -> list[str]:
    if isinstance(y, pd.DataFrame) or targets.shape[1] > 1:
        return list(as_table(y).columns)
    name = getattr(y, "name", None)
    return ["y" if name is None else str(name)]


def _input_spans(
    table: pd.DataFrame, formula: Formula | None, design: Design, used: Bools | None
) -> tuple[Span, ...]:
    names, values = design.names, design.values
    numeric = [column.name for column in design.columns if column.kind == "number"]
    if formula and any(len(variable.tokens) > 1 for variable in formula.variables):
        made_from = (v.sources for v in formula.variables if v.name in numeric)
        names = numeric = list(dict.fromkeys(name for sources in made_from for name in sources))
        values = np.array([as_numbers(name, table[name]) for name in names])
        values = values.reshape(len(names), len(table)).T
    wanted = set(numeric)
    spans = spans_of(names, values if used is None else values[used])
    return tuple(span for span in spans if span.name in wanted)
