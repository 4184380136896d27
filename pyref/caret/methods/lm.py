"""Least squares."""

import pandas as pd

from pyref.caret.methods.record import Method, expand_grid
from pyref.models.linear import LinearModel


def _linear(*_: object) -> pd.DataFrame:
    return expand_grid({"intercept": True})


METHODS = {
    "lm": Method(
        label="Linear Regression",
        package="R 4.5.2",
        estimator=LinearModel,
        parameters=("intercept",),
        simplest_first=("intercept",),
        grid=_linear,
        random_grid=_linear,
    ),
}
