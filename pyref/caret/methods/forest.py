"""Random forests."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.forest import RandomForest, ReseededForest
from pyref.random import RRandom


def _forest(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    p = len(design.columns)
    mtry: list[float]
    if length == 1:
        mtry = [max(p // 3, 1)]
    elif p < 500 or p <= length:
        mtry = np.linspace(2, p, min(length, p)).tolist()
    else:
        mtry = [2**power for power in np.linspace(1, math.log2(p), length).tolist()]
    return expand_grid({"mtry": np.floor(mtry).astype(int)})


def _forest_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"mtry": rng.sample(len(design.columns), length, replace=True)})


def _importance(forest: RandomForest) -> pd.Series:
    """`%IncMSE` if it was measured, and otherwise `IncNodePurity`."""
    return forest.importance_.iloc[:, 0]


def _out_of_bag(forest: RandomForest) -> dict[str, float]:
    return {"RMSE": math.sqrt(forest.mse_[-1]), "Rsquared": forest.rsq_[-1]}


_FOREST = Method(
    label="Random Forest",
    package="randomForest 4.7-1.2",
    estimator=RandomForest,
    parameters=("mtry",),
    simplest_first=("mtry",),
    grid=_forest,
    random_grid=_forest_at_random,
    differs="Case weights are refused, where caret takes them and never passes them on.",
    importance=_importance,
    while_resampling={"oob_score": False},
    oob=_out_of_bag,
)

METHODS = {
    "rf": _FOREST,
    "parRF": replace(
        _FOREST,
        label="Parallel Random Forest",
        estimator=ReseededForest,
        differs=(
            "It is R's with no parallel back end, whatever `n_jobs` is. "
            "Without `importance=True`, `var_imp` gives node purity where R stops."
        ),
    ),
}
