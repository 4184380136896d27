"""Least squares."""

import pandas as pd

from pyref.caret.methods.record import Method, expand_grid
from pyref.models.linear import LinearModel


def _linear(*_: object) -> pd.DataFrame:
    return expand_grid({"intercept": True})


def _t_values(model: LinearModel) -> pd.Series:
    return model.summary().coefficients["t value"].drop("(Intercept)", errors="ignore").abs()


METHODS = {
    "lm": Method(
        label="Linear Regression",
        package="R 4.5.2",
        estimator=LinearModel,
        parameters=("intercept",),
        simplest_first=("intercept",),
        grid=_linear,
        random_grid=_linear,
        importance=_t_values,
    ),
}
