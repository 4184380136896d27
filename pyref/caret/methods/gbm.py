"""Gradient boosting by gbm."""

from operator import attrgetter

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.boosting import GBM
from pyref.random import RRandom


def _boosting(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    steps = np.arange(1, length + 1)
    return expand_grid(
        {"interaction.depth": steps, "n.trees": 50 * steps, "shrinkage": 0.1, "n.minobsinnode": 10}
    )


def _boosting_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "n.trees": rng.runif(length, 1, 5000).astype(int),
            "interaction.depth": rng.sample(10, length, replace=True),
            "shrinkage": rng.runif(length, 0.001, 0.6),
            "n.minobsinnode": rng.sample(np.arange(5, 26), length, replace=True),
        }
    )


METHODS = {
    "gbm": Method(
        label="Stochastic Gradient Boosting",
        package="gbm 2.2.3",
        estimator=GBM,
        parameters=("n.trees", "interaction.depth", "shrinkage", "n.minobsinnode"),
        simplest_first=("n.trees", "interaction.depth", "shrinkage", "n.minobsinnode"),
        grid=_boosting,
        random_grid=_boosting_at_random,
        differs="Gaussian loss only. `NaN` counts as missing, and a level "
        "that the training factor did not list stops `predict`.",
        importance=attrgetter("influence_"),
        staged_by=("shrinkage", "interaction.depth", "n.minobsinnode", "n.trees"),
    ),
}
