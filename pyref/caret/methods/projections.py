"""Partial least squares and principal component regression."""

from operator import attrgetter

import numpy as np
import pandas as pd

from pyref.caret.methods.record import GridMaker, Method, expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.projections import PCR, PLS, ComponentRegressor
from pyref.random import RRandom


def _all_but_one(design: Design) -> int:
    return max(len(design.columns) - 1, 1)


def _first_few(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"ncomp": np.arange(min(_all_but_one(design), length)) + 1})


def _pls_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    """caret draws once for each column, whatever the length."""
    drawn = rng.sample(len(design.columns), len(design.columns), replace=True)
    return expand_grid({"ncomp": pd.unique(drawn)[:length]})


def _pcr_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"ncomp": rng.sample(_all_but_one(design), length, replace=True)})


def _method(label: str, estimator: type[ComponentRegressor], random_grid: GridMaker) -> Method:
    return Method(
        label=label,
        package="pls 2.9-0",
        estimator=estimator,
        parameters=("ncomp",),
        simplest_first=("ncomp",),
        grid=_first_few,
        random_grid=random_grid,
        differs="Components beyond the rank of the predictors add nothing, where R fits rounding "
        "error. `validation` and a vector for `scale` are refused.",
        importance=attrgetter("importance_") if estimator is PLS else None,
        fixed={"cap_ncomp": True},
        staged_by=("ncomp",),
    )


METHODS = {
    "pls": _method("Partial Least Squares", PLS, _pls_at_random),
    "pcr": _method("Principal Component Analysis", PCR, _pcr_at_random),
}
