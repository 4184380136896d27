"""Random forests."""

import math

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.forest import RandomForest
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


METHODS = {
    "rf": Method(
        label="Random Forest",
        package="randomForest 4.7-1.2",
        estimator=RandomForest,
        parameters=("mtry",),
        simplest_first=("mtry",),
        grid=_forest,
        random_grid=_forest_at_random,
        while_resampling={"oob_score": False},
    ),
}
