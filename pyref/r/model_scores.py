"""The scores of caret and of the Metrics package, with R's sums."""

from typing import Any

import numpy as np

from pyref.core.arithmetic import r_mean, r_sd, r_sum
from pyref.core.arrays import Floats
from pyref.core.errors import InputError
from pyref.core.metrics import squared_correlation

__all__ = ["mae", "mape", "mse", "r2", "rmse", "rmsle", "rse", "sse"]


def _paired(one: Any, other: Any, na_rm: bool = False) -> tuple[Floats, Floats]:
    if any(np.ndim(each) > 1 and np.shape(each)[1] > 1 for each in (one, other)):
        raise InputError("A score needs one column of predictions and one of observations.")
    one, other = np.asarray(one, float).ravel(), np.asarray(other, float).ravel()
    if len(one) != len(other) and 1 not in (len(one), len(other)):
        raise InputError(f"A score cannot pair {len(one)} values with {len(other)}.")
    one, other = np.broadcast_arrays(one, other)
    kept = ~np.isnan(one - other) | (not na_rm)
    if not kept.any():
        raise InputError("There are no predictions to score.")
    return one[kept], other[kept]


def _mean(values: Floats) -> float:
    return r_mean(values) if np.isfinite(values).all() else float(values.sum())


def mse(pred: Any, obs: Any, na_rm: bool = False) -> float:
    return _mean(np.subtract(*_paired(pred, obs, na_rm)) ** 2)


def rmse(pred: Any, obs: Any, na_rm: bool = False) -> float:
    return float(np.sqrt(mse(pred, obs, na_rm)))


def mae(pred: Any, obs: Any, na_rm: bool = False) -> float:
    return _mean(np.abs(np.subtract(*_paired(pred, obs, na_rm))))


def r2(pred: Any, obs: Any, na_rm: bool = False, *, traditional: bool = False) -> float:
    """caret's `R2`: the squared correlation or, if `traditional`, 1 − SSE/SST."""
    if not traditional:
        return float(squared_correlation(*_paired(pred, obs, na_rm)))
    pred, obs = _paired(pred, obs)
    if na_rm and np.isnan(pred - obs).any():
        raise InputError("Drop the missing values before asking for the traditional R2.")
    return 1 - sse(obs, pred) / ((len(obs) - 1) * r_sd(obs) ** 2)


def sse(actual: Any, predicted: Any) -> float:
    return r_sum(np.subtract(*_paired(actual, predicted)) ** 2)


def rse(actual: Any, predicted: Any) -> float:
    actual, predicted = _paired(actual, predicted)
    return sse(actual, predicted) / sse(actual, _mean(actual))


def mape(actual: Any, predicted: Any) -> float:
    actual, predicted = _paired(actual, predicted)
    with np.errstate(divide="ignore", invalid="ignore"):
        return _mean(np.abs(actual - predicted) / np.abs(actual))


def rmsle(actual: Any, predicted: Any) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        actual, predicted = _paired(actual, predicted)
        return rmse(np.log(1 + actual), np.log(1 + predicted))
