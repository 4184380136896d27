"""Gradient boosting by xgboost."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.methods.record import Method, expand_grid, powers
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.xgboost import XGBoost
from pyref.random import RRandom

_PACKAGE = "xgboost 3.2.0"
_SUPPLIED = "caret's own method fails on this xgboost, so the comparison is with a mended one."
_TREE = (
    "nrounds",
    "max_depth",
    "eta",
    "gamma",
    "colsample_bytree",
    "min_child_weight",
    "subsample",
)


def _trees(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    steps = np.arange(1, length + 1)
    return expand_grid(
        {
            "max_depth": steps,
            "nrounds": 50 * steps,
            "eta": [0.3, 0.4],
            "gamma": 0,
            "colsample_bytree": [0.6, 0.8],
            "min_child_weight": 1,
            "subsample": np.linspace(0.5, 1, length),
        }
    )


def _trees_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "nrounds": rng.sample(1000, length, replace=True),
            "max_depth": rng.sample(10, length, replace=True),
            "eta": rng.runif(length, 0.001, 0.6),
            "gamma": rng.runif(length, 0, 10),
            "colsample_bytree": rng.runif(length, 0.3, 0.7),
            "min_child_weight": rng.sample(np.arange(21), length, replace=True),
            "subsample": rng.runif(length, 0.25, 1),
        }
    )


def _penalties(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    sizes = [0.0, *powers(10, np.linspace(-1, -4, length - 1))]
    nrounds = 50 * np.arange(1, length + 1)
    return expand_grid({"lambda": sizes, "alpha": sizes, "nrounds": nrounds, "eta": 0.3})


def _penalties_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "lambda": powers(10, rng.runif(length, -5, 0)),
            "alpha": powers(10, rng.runif(length, -5, 0)),
            "nrounds": rng.sample(100, length, replace=True),
            "eta": rng.runif(length, 0, 3),
        }
    )


class _Penalised(Method):
    """caret's xgbLinear never asks for the linear booster, and never passes on its `eta`."""

    def build(self, tuning: Mapping[str, Any], *others: Any, **named: Any) -> Any:
        passed = {"nrounds": "nrounds", "lambda": "reg_lambda", "alpha": "reg_alpha"}
        kept = {passed[name]: value for name, value in tuning.items() if name in passed}
        return super().build(kept, *others, **named)


METHODS = {
    "xgbTree": Method(
        label="eXtreme Gradient Boosting",
        package=_PACKAGE,
        estimator=XGBoost,
        parameters=_TREE,
        simplest_first=_TREE,
        grid=_trees,
        random_grid=_trees_at_random,
        differs=_SUPPLIED,
        importance=attrgetter("gain_"),
        staged_by=("eta", "max_depth", *_TREE[3:], "nrounds"),
    ),
    "xgbLinear": _Penalised(
        label="eXtreme Gradient Boosting",
        package=_PACKAGE,
        estimator=XGBoost,
        parameters=("nrounds", "lambda", "alpha", "eta"),
        simplest_first=("nrounds", "alpha", "lambda", "eta"),
        grid=_penalties,
        random_grid=_penalties_at_random,
        differs=f"As in caret, it grows trees and its `eta` has no effect. {_SUPPLIED}",
        importance=attrgetter("gain_"),
        fixed={"reg_lambda": 1.0, "reg_alpha": 0.0},
    ),
}
