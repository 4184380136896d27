"""R's `xgb.train` for regression, through the same library."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import (
    InputError,
    require_choice,
    require_count,
    require_extra,
    require_not_negative,
)
from pyref.core.inputs import Accepts
from pyref.core.labels import as_character
from pyref.models.base import WeightedRegressor, shares
from pyref.models.single_precision import require_single_precision
from pyref.random import Seed, as_stream

_INTEGER_MAX = 2**31 - 1
_UPPER_LIMITS = {
    **dict.fromkeys(("eta", "gamma", "min_child_weight", "max_delta_step"), math.inf),
    **dict.fromkeys(("reg_lambda", "reg_alpha"), math.inf),
    **dict.fromkeys(("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"), 1),
}
_LEAST_COUNTS = {"max_depth": 0, "max_bin": 2, "nthread": 0}


class XGBoost(WeightedRegressor):
    """R's `xgb.train` with squared error: the same trees from the same seed.

    Factors become dummy columns, and missing values are allowed.

    Parameters
    ----------
    nrounds : the number of trees.
    reg_lambda, reg_alpha : the penalties that R also calls `lambda` and `alpha`.
    nthread : the threads of one fit, or 0 for all. R's default is all.
    seed : xgboost's own seed. Without it, one is drawn from `random_state`, as in R.
    random_state : the argument of `set.seed`, or an `RRandom` to draw from.

    The others are xgboost's, with its defaults.

    Attributes
    ----------
    gain_ : the `Gain` of R's `xgb.importance`, with 0 for a column that no tree uses.
    raw_ : the bytes of R's `xgb.save.raw(fit)`.
    """

    def __init__(
        self,
        *,
        nrounds: int = 100,
        max_depth: int = 6,
        eta: float = 0.3,
        gamma: float = 0.0,
        colsample_bytree: float = 1.0,
        colsample_bylevel: float = 1.0,
        colsample_bynode: float = 1.0,
        min_child_weight: float = 1.0,
        subsample: float = 1.0,
        reg_lambda: float = 1.0,
        reg_alpha: float = 0.0,
        max_delta_step: float = 0.0,
        max_bin: int = 256,
        tree_method: str = "auto",
        nthread: int = 1,
        seed: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.nrounds = nrounds
        self.max_depth = max_depth
        self.eta = eta
        self.gamma = gamma
        self.colsample_bytree = colsample_bytree
        self.colsample_bylevel = colsample_bylevel
        self.colsample_bynode = colsample_bynode
        self.min_child_weight = min_child_weight
        self.subsample = subsample
        self.reg_lambda = reg_lambda
        self.reg_alpha = reg_alpha
        self.max_delta_step = max_delta_step
        self.max_bin = max_bin
        self.tree_method = tree_method
        self.nthread = nthread
        self.seed = seed
        self.random_state = random_state

    @property
    def accepts(self) -> Accepts:
        return Accepts(missing_predictors=True)

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        xgboost, numbers = _library(), self._as_numbers(design)
        require_single_precision("xgboost", numbers, target)
        nrounds, parameters = require_count("nrounds", self.nrounds), self._parameters()
        data = xgboost.DMatrix(numbers.values, target, weight=weights, nthread=int(self.nthread))
        booster = xgboost.Booster(parameters, [data])
        for tree in range(nrounds):
            booster.update(data, tree)
        self.raw_ = np.frombuffer(booster.save_raw("ubj"), np.uint8)
        self.nrounds_, self._names = nrounds, numbers.names

    def _parameters(self) -> dict[str, Any]:
        require_choice("tree_method", self.tree_method, ("auto", "exact", "approx", "hist"))
        parameters: dict[str, Any] = {"tree_method": self.tree_method}
        for name, least in _LEAST_COUNTS.items():
            parameters[name] = require_count(name, getattr(self, name), least, _INTEGER_MAX)
        for name, most in _UPPER_LIMITS.items():
            value = require_not_negative(name, getattr(self, name), most)
            # xgboost parses the text that R gives it, and more digits can round another way.
            parameters[name] = as_character(float(value))
        if self.tree_method == "exact" and self.max_depth == 0:
            raise InputError('max_depth cannot be 0, or unlimited, with tree_method="exact".')
        if self.seed is None:
            return parameters | {"seed": as_stream(self.random_state).sample(_INTEGER_MAX, 1)[0]}
        return parameters | {"seed": require_count("seed", self.seed, 0, _INTEGER_MAX)}

    def booster(self) -> Any:
        """The model as an `xgboost.Booster`, for that library's own tools."""
        return _library().Booster({"nthread": int(self.nthread)}, model_file=bytearray(self.raw_))

    def predict(self, X: Any, nrounds: int | None = None) -> Floats:
        """Predict from all trees, or from the first `nrounds`."""
        design = self._encode(X)
        return self.predict_stages(design, [self.nrounds_ if nrounds is None else nrounds])[0]

    def predict_design(self, design: Design) -> Floats:
        return self.predict_stages(design, [self.nrounds_])[0]

    def predict_stages(self, design: Design, nrounds: Sequence[int]) -> Floats:
        """One row of predictions for each number of trees."""
        numbers, booster = self._as_numbers(design), self.booster()
        require_single_precision("xgboost", numbers)
        ranges = [(0, require_count("nrounds", n, 1, self.nrounds_)) for n in nrounds]
        stages = [booster.inplace_predict(numbers.values, iteration_range=each) for each in ranges]
        return np.array(stages, float)

    @property
    def gain_(self) -> pd.Series:
        totals = self.booster().get_score(importance_type="total_gain")
        gains = np.array([totals.get(f"f{column}", 0.0) for column in range(len(self._names))])
        return pd.Series(shares(gains), self._names)


def _library() -> Any:
    require_extra("xgboost", "xgboost")
    import xgboost

    return xgboost
