"""caret's `filterVarImp`: how well each predictor alone explains the target."""

import contextlib
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.inputs import Accepts, training_data

_LEAST_DISTINCT_PERCENT = 20
_PRINTED_DIGITS = 7


def filter_var_imp(x: Any, y: Any, *, nonpara: bool = False) -> pd.Series:
    """Score each predictor alone, in the order of the columns. A constant one gets NaN.

    Parameters
    ----------
    nonpara : give the R² of a loess curve, or of a line if under 20% of the values are distinct.
        Otherwise give the absolute t value of a line's slope.
    """
    _, design, target = training_data(x, y, Accepts(missing_predictors=True))
    return scores_alone(design, target, nonpara=nonpara)


def scores_alone(design: Design, target: Floats, *, nonpara: bool) -> pd.Series:
    # caret replaces factors by their codes, unless there is just one. Then the table becomes text.
    is_text = sum(bool(column.levels) for column in design.columns) == 1
    scores: list[float] = []
    for column, values in zip(design.columns, design.values.T, strict=True):
        is_known = ~np.isnan(values)
        x, y = values[is_known], target[is_known]
        x = _as_printed(x) if is_text and nonpara else x
        n_distinct = len(np.unique(x))
        if n_distinct < 2 or np.ptp(target) == 0:
            scores.append(np.nan)
        elif not nonpara:
            scores.append(_t_value(x, y))
        else:
            is_coarse = 100 * n_distinct < _LEAST_DISTINCT_PERCENT * len(target)
            errors = None if is_coarse or (is_text and column.levels) else _curve_errors(x, y)
            if errors is None:
                errors = _group_errors(x, y) if is_text else _line_errors(x, y)
            # As in caret, a row with no value counts as explained.
            scores.append(max(1 - float(errors @ errors / (len(target) * target.var())), 0.0))
    return pd.Series(scores, design.names, float, name="Overall")


def _line_errors(x: Floats, y: Floats) -> Floats:
    x, y = x - x.mean(), y - y.mean()
    return y - x * (x @ y / (x @ x))


def _t_value(x: Floats, y: Floats) -> float:
    if len(y) < 3:
        return np.nan
    errors = _line_errors(x, y)
    explained = y - y.mean() - errors
    with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
        return float(np.sqrt((len(y) - 2) * (explained @ explained) / (errors @ errors)))


def _group_errors(x: Floats, y: Floats) -> Floats:
    groups = np.unique(x, return_inverse=True)[1]
    return y - (np.bincount(groups, y) / np.bincount(groups))[groups]


def _curve_errors(x: Floats, y: Floats) -> Floats | None:
    """The residuals of R's default `loess`, or None where one value fills its window."""
    from skmisc.loess import loess

    # The trace serves only the degrees of freedom, and the exact one takes quadratic time.
    curve = loess(x, y, trace_hat="approximate")
    # Where R warns of a singular window and goes on, this raises once it has the same residuals.
    with contextlib.suppress(ValueError):
        curve.fit()
    errors = np.array(curve.outputs.fitted_residuals)
    return errors if np.isfinite(errors).all() else None


def _as_printed(values: Floats) -> Floats:
    """`as.numeric(format(values))`: all get the decimals that any needs to show seven digits."""
    rounded = [f"{value:.{_PRINTED_DIGITS - 1}e}" for value in np.abs(values)]
    if not rounded:
        return values
    powers = np.array([int(text.partition("e")[2]) for text in rounded])
    extra = np.array([len(text[2 : _PRINTED_DIGITS + 1].rstrip("0")) for text in rounded])
    decimals, is_negative = max((extra - powers).max(), 0), values < 0
    fixed_width = (np.maximum(powers, 0) + 1 + is_negative).max() + decimals + (decimals > 0)
    scientific_width = is_negative.any() + 5 + extra.max() + extra.any()
    style = f".{decimals}f" if fixed_width <= scientific_width else f".{extra.max()}e"
    return np.array([float(format(value, style)) for value in values])
