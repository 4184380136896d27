"""caret's `varImp`."""

import pandas as pd

from pyref.caret.methods import METHODS
from pyref.caret.result import TrainResult
from pyref.core.errors import InputError


def var_imp(fit: TrainResult, *, scale: bool = True) -> pd.Series:
    """Each predictor's importance, the largest first. `scale` spreads them from 0 to 100."""
    measure = METHODS[fit.method].importance
    if measure is None:
        raise InputError(f"{fit.method} has no measure of importance.")
    scores = measure(fit.final_model)
    if scale:
        scores = scores - scores.min()
        scores = scores / scores.max() * 100
    return scores.rename("Overall").sort_values(ascending=False, kind="stable")
