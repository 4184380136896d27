"""What belongs to the tuning that a fit chose."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyref.core.arrays import Bools
from pyref.core.errors import InputError

if TYPE_CHECKING:
    from pyref.caret.result import TrainResult


def is_chosen(fit: "TrainResult", table: pd.DataFrame) -> Bools:
    """Which rows of one of the fit's tables. One that names no tuning holds only the chosen."""
    matches = np.ones(len(table), bool)
    for name, best in fit.best_tune.items():
        if name in table:
            column = table[name]
            matches &= _comparable(column) == (repr(best) if column.dtype == object else best)
    return matches


def _comparable(values: pd.Series) -> np.ndarray:
    """scikit-learn's parameters can be any objects, and to it 1 and 1.0 may differ."""
    return np.array(list(map(repr, values))) if values.dtype == object else values.to_numpy()


def varying_parameters(fit: "TrainResult") -> dict[str, int]:
    """The tuning parameters that took several values, and how many."""
    counts = {name: len(set(_comparable(fit.results[name]))) for name in fit.best_tune}
    return {name: count for name, count in counts.items() if count > 1}


def out_of_fold(name: str, fit: "TrainResult") -> pd.Series:
    """Each row's mean held-out prediction, by position. A row never held out is absent."""
    if fit.pred is None:
        raise InputError(
            f"{name} has no held-out predictions. Train it on resamples, with "
            'TrainControl(save_predictions="final").'
        )
    saved = fit.pred[is_chosen(fit, fit.pred)].sort_values("rowIndex", kind="stable")
    rows, starts, counts = np.unique(saved["rowIndex"], return_index=True, return_counts=True)
    # In long double, as in R, so that means of the same values tie for a tree on top.
    totals = np.add.reduceat(saved["pred"].to_numpy(np.longdouble), starts)
    return pd.Series((totals / counts).astype(float), pd.Index(rows, name="rowIndex"), name=name)
