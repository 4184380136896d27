"""`pyref.compare`: putting two of a user's own results in the same form, and comparing them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret import TrainResult
from pyref.core.errors import InputError, require_choice
from pyref.core.inputs import as_table
from pyref.core.labels import as_character
from pyref.core.metrics import CARET_METRICS, r2
from pyref.parity.comparison import (
    OPTIMUM_TOLERANCE,
    ROUNDING_TOLERANCE,
    STEPS_TOLERANCE,
    Comparison,
)
from pyref.parity.diagnosis import diagnose
from pyref.parity.values import (
    MAX_DEPTH,
    OTHER_R_SQUARED,
    Folds,
    as_folds,
    as_results,
    evident_folds,
    has_fold_names,
    has_row_names,
    is_model,
    loaded,
    needs_data,
    plain,
    tuning_columns,
)
from pyref.protocol import Results
from pyref.random.r import SampleKind

Pair = tuple[Any, Any]


class Outcome(Comparison):
    """A comparison that is true only if it passed, so that `assert compare(a, b)` can fail."""

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return str(self)


def compare(
    ours: Any,
    theirs: Any,
    *,
    data: Any = None,
    by: str | Sequence[str] = (),
    rerun: Callable[[SampleKind | None], Any] | None = None,
    tolerance: float = ROUNDING_TOLERANCE,
    optimum_tolerance: float = OPTIMUM_TOLERANCE,
    steps_tolerance: float = STEPS_TOLERANCE,
) -> Outcome:
    """Say where two results first differ, with both values, and why where that can be tested.

    Parameters
    ----------
    ours, theirs : each a `Results`, `TrainResult`, fitted estimator, data frame, series, array,
        number, set of folds, path of a CSV file, or a dictionary of those.
    data : a table for models to predict.
    by : the columns that identify a table's rows, if their order may differ.
    rerun : a function that makes `ours` again, given a `sample_kind`, or None for the same one.
        With it the sampler and the collation are tested.
    tolerance : the difference allowed, as a share of the largest value in a column or array.
    optimum_tolerance, steps_tolerance : for the solvers and the trainings in `Results`.
    """
    theirs = loaded(theirs, is_outermost=True)
    pairing = _Pairing(data, [by] if isinstance(by, str) else list(by))

    def both(value: Any) -> tuple[Results, Results]:
        left, right = pairing.pair(loaded(value, is_outermost=True), theirs)
        return as_results(left, "ours", data=data), as_results(right, "theirs", data=data)

    found = diagnose(
        *both(ours),
        rerun=(lambda kind: both(rerun(kind))[0]) if rerun else None,
        tolerance=tolerance,
        optimum_tolerance=optimum_tolerance,
        steps_tolerance=steps_tolerance,
    )
    return Outcome(**vars(found))


@dataclass
class _Pairing:
    data: Any
    by: list[str]

    def pair(self, ours: Any, theirs: Any, depth: int = 0) -> Pair:
        if depth > MAX_DEPTH:
            raise InputError(f"The values are nested over {MAX_DEPTH} deep.")
        ours, theirs = loaded(ours), loaded(theirs)
        if isinstance(ours, Results) != isinstance(theirs, Results):
            raise InputError("An engine's Results can be compared only with other Results.")
        ours, theirs = self._like(ours, theirs), self._like(theirs, ours)
        if folds := _paired_folds(ours, theirs):
            return folds
        if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
            ours, theirs = dict(ours), dict(theirs)
            for name in ours.keys() & theirs.keys():
                ours[name], theirs[name] = self.pair(ours[name], theirs[name], depth + 1)
            return ours, theirs
        if isinstance(ours, pd.DataFrame) and isinstance(theirs, pd.DataFrame):
            return self._paired_tables(as_table(ours), as_table(theirs), depth)
        ours, theirs = _vector(ours), _vector(theirs)
        if isinstance(ours, pd.Series) and isinstance(theirs, pd.Series):
            return _by_row_names(ours, theirs)
        return _bare(ours), _bare(theirs)

    def _like(self, value: Any, other: Any) -> Any:
        """The part or form of `value` that answers to `other`."""
        if isinstance(value, Mapping) and isinstance(other, pd.Series):
            return pd.Series(value)
        if isinstance(value, Mapping) and isinstance(other, pd.DataFrame):
            columns = {name: np.atleast_1d(cells) for name, cells in value.items()}
            is_table = len({cells.shape for cells in columns.values()}) == 1
            return pd.DataFrame(columns) if is_table and not evident_folds(value) else value
        if not is_model(value) or is_model(other):
            return value
        if isinstance(value, TrainResult):
            if isinstance(other, pd.DataFrame) and (table := _table_like(value, other)) is not None:
                return table
            if self.data is None and as_folds(other):
                return value.index
        if self.data is None:
            raise needs_data(value)
        return value.predict(self.data)

    def _paired_tables(self, ours: pd.DataFrame, theirs: pd.DataFrame, depth: int) -> Pair:
        ours, theirs = _with_index_as(ours, theirs), _with_index_as(theirs, ours)
        shared = set(ours.columns) & set(theirs.columns)
        if depth == 0:
            for name in self.by:
                require_choice("column of both tables", name, sorted(shared))
        tuning = [name for name in tuning_columns(ours) if name in shared]
        if self.by and shared.issuperset(self.by):
            keys = self.by
        elif shared.intersection([*CARET_METRICS, "pred"]):
            keys = [*tuning, *(name for name in ("Resample", "rowIndex") if name in shared)]
        else:
            keys = []
        if not keys:
            return _by_row_names(ours, theirs)
        return _sorted(ours, keys, tuning), _sorted(theirs, keys, tuning)


def _paired_folds(ours: Any, theirs: Any) -> Pair | None:
    if not (evident_folds(ours) or evident_folds(theirs)):
        return None
    left, right = as_folds(ours), as_folds(theirs)
    if left is None or right is None:
        return None
    if left.rows.keys() == right.rows.keys():
        return Folds({name: left.rows[name] for name in right.rows}), right
    if len(left.rows) == len(right.rows):  # names that differ leave only the order to go by
        names = left.rows if has_fold_names(ours) and not has_fold_names(theirs) else right.rows
        left, right = (
            Folds(dict(zip(names, side.rows.values(), strict=True))) for side in (left, right)
        )
    return left, right


def _table_like(fit: TrainResult, other: pd.DataFrame) -> pd.DataFrame | None:
    """Whichever of `pred`, `resample`, `results` and `bestTune` has such columns as `other`."""
    columns, parameters = set(other.columns), list(fit.best_tune)
    if {"pred", "obs"} <= columns:
        if fit.pred is None:
            raise InputError("The fit kept no held-out predictions. Set save_predictions.")
        return fit.pred
    if columns.intersection(CARET_METRICS):
        table = fit.resample if "Resample" in columns else fit.results
        if table is None:
            raise InputError("The fit kept no scores by resample. Set return_resamp.")
        return table if fit.pred is None else _with_other_r_squared(table, fit.pred, fit.best_tune)
    return pd.DataFrame([fit.best_tune]) if columns.intersection(parameters) else None


def _with_other_r_squared(
    table: pd.DataFrame, pred: pd.DataFrame, best: dict[str, Any]
) -> pd.DataFrame:
    parameters = list(best)
    keys = [name for name in (*parameters, "Resample") if name in table]
    is_pooled = "Resample" not in table and "RMSESD" not in table  # as leave-one-out is
    if keys == ["Resample"]:  # these are the chosen tuning's scores
        pred = pred.merge(pd.DataFrame([best]))
    by_resample = pred.groupby(parameters if is_pooled else [*parameters, "Resample"])
    scores = by_resample[["pred", "obs"]].apply(lambda rows: float(r2(*rows.to_numpy().T)))
    return table.join(scores.groupby(keys).mean().rename(OTHER_R_SQUARED), on=keys)


def _with_index_as(table: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """An index becomes columns if the other table has it so."""
    names = set(table.index.names)
    return table.reset_index() if names <= set(other.columns) - set(table.columns) else table


def _sorted(table: pd.DataFrame, keys: list[str], tuning: list[str]) -> pd.DataFrame:
    """A tuning must be equal, but only to the 15 digits that write.csv keeps."""
    table = table.assign(**{name: plain(table[name]) for name in keys})
    for name in tuning:
        if table[name].dtype.kind == "f":
            table[name] = [float(as_character(value)) for value in table[name]]
    return table.sort_values(keys, kind="stable", ignore_index=True)


def _by_row_names(ours: Any, theirs: Any) -> Pair:
    if not (has_row_names(ours) and has_row_names(theirs)):
        return ours.reset_index(drop=True), theirs.reset_index(drop=True)
    if ours.index.is_unique and theirs.index.is_unique and set(ours.index) == set(theirs.index):
        return ours.loc[theirs.index], theirs
    return ours, theirs


def _vector(value: Any) -> Any:
    """write.csv saves a vector as a table of one column."""
    return value.iloc[:, 0] if isinstance(value, pd.DataFrame) and value.shape[1] == 1 else value


def _bare(value: Any) -> Any:
    if isinstance(value, pd.Series):
        return plain(value)
    if isinstance(value, str):
        return [value]
    return value.to_numpy() if isinstance(value, pd.DataFrame) else value
