"""Nearest neighbours."""

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.neighbours import KNN
from pyref.random import RRandom


def _odd_from_five(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"k": 5 + 2 * np.arange(length)})


def _at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"k": rng.sample(max(len(design) // 3, 1), length, replace=True)})


METHODS = {
    "knn": Method(
        label="k-Nearest Neighbors",
        package="caret 7.0-1",
        estimator=KNN,
        parameters=("k",),
        simplest_first=("k",),
        descending=("k",),
        grid=_odd_from_five,
        random_grid=_at_random,
        differs="R fails once about 1,000 rows tie, and for any k of 500 or more; pyref goes on. "
        "Factors need a formula.",
    ),
}
