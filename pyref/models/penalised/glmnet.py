"""The GLMNet estimator."""

import math
import warnings

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import (
    InputError,
    PyrefWarning,
    require_choice,
    require_count,
    require_not_negative,
    require_positive,
)
from pyref.models.base import WeightedRegressor
from pyref.models.penalised.descent import descend, standardise
from pyref.models.penalised.path import PathRegressor, require_rows

_LEAST_RATIO = 1e-6


class GLMNet(PathRegressor, WeightedRegressor):
    """R's `glmnet` for a gaussian target, on the path of penalties that it chooses itself.

    Parameters
    ----------
    alpha : the lasso's share of the penalty, from 0 (ridge) to 1.
    lam : the penalty to predict at: caret's `lambda`, and `s` in R's `predict`. Coefficients are
        interpolated along the path. Beyond either end, that end's are used.
    nlambda : the most penalties on the path, which ends early once the fit stops improving.
    lambda_min_ratio : the last penalty over the first; 1e-4, or 0.01 with more columns than rows.
    standardize : whether the penalty applies to columns of unit variance.
    intercept : whether to fit one.
    thresh, maxit : the change in the fit that ends a descent, and the most passes for the path.
    family : only "gaussian".

    Attributes
    ----------
    coefficients_ : R's `coef(fit, s = lam)`; `coef_` and `intercept_` in scikit-learn's form.
    lambda_, dev_ratio_, path_ : each penalty, the share that it explains, and its coefficients.
    npasses_ : the passes over the columns, for the whole path.
    """

    def __init__(
        self,
        alpha: float = 1.0,
        lam: float = 0.0,
        *,
        nlambda: int = 100,
        lambda_min_ratio: float | None = None,
        standardize: bool = True,
        intercept: bool = True,
        thresh: float = 1e-7,
        maxit: int = 100_000,
        family: str = "gaussian",
    ) -> None:
        self.alpha = alpha
        self.lam = lam
        self.nlambda = nlambda
        self.lambda_min_ratio = lambda_min_ratio
        self.standardize = standardize
        self.intercept = intercept
        self.thresh = thresh
        self.maxit = maxit
        self.family = family

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        require_choice("family", self.family, ["gaussian"])
        self._position(self.lam)
        require_rows(design)
        design = self._as_numbers(design)
        data = standardise(
            np.array(design.values.T, order="C"),
            np.array(target),
            np.array(weights),
            bool(self.standardize),
            bool(self.intercept),
        )
        if not data.scale_target > 0:
            raise InputError("The target is constant, so glmnet cannot standardise it.")
        if not data.squares.any():
            raise InputError("Every predictor is constant.")
        n_penalties = require_count("nlambda", self.nlambda, 3, 100_000)
        penalties, slopes, self.dev_ratio_, self.npasses_, in_time = descend(
            data,
            require_not_negative("alpha", self.alpha, 1),
            n_penalties,
            math.pow(self._whole_ratio(design), 1 / (n_penalties - 1)),
            require_positive("thresh", self.thresh),
            require_count("maxit", self.maxit, maximum=2**31 - 1),
        )
        if not in_time:
            message = f"glmnet finished only {len(penalties)} penalties in {self.maxit} passes."
            if len(penalties) < 3:
                raise InputError(f"{message} Raise maxit.")
            warnings.warn(f"{message} The path ends there.", PyrefWarning, stacklevel=2)

        self.lambda_ = penalties * data.scale_target
        # The first penalty is endless. It is reported as the one that continues the series.
        second, third = self.lambda_[1:3]
        self.lambda_[0] = math.exp(2 * math.log(second) - math.log(third)) if third else 0.0
        self._names = design.names
        slopes = slopes * (data.scale_target / data.scales)
        self._keep_path(-self.lambda_, slopes, data.means, data.mean_target)

    def _whole_ratio(self, design: Design) -> float:
        if self.lambda_min_ratio is None:
            return 0.01 if len(design) < len(design.columns) else 1e-4
        if require_not_negative("lambda_min_ratio", self.lambda_min_ratio, 1) == 1:
            raise InputError("lambda_min_ratio must be below 1.")
        return max(self.lambda_min_ratio, _LEAST_RATIO)

    @property
    def _stage(self) -> float:
        return self.lam

    def _position(self, stage: float) -> float:
        return -require_not_negative("lambda", stage)
