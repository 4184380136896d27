"""The GLM estimator."""

import warnings

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular
from scipy.special import ndtr, stdtr
from sklearn.utils.validation import check_is_fitted

from pyref.core.arrays import Floats
from pyref.core.contrasts import model_matrix
from pyref.core.design import Design
from pyref.core.errors import (
    InputError,
    PyrefWarning,
    require_choice,
    require_count,
    require_positive,
)
from pyref.models.base import WeightedRegressor
from pyref.models.glm.families import FAMILIES, LINKS, Family, Link
from pyref.models.glm.scoring import score
from pyref.models.linear.estimator import _with_levels_of, _without_absent_levels


class GLM(WeightedRegressor):
    """R's `glm` for a numeric target. `predict` gives the mean, as `type = "response"` does.

    Parameters
    ----------
    family : "gaussian", "Gamma", "poisson", "quasipoisson" or "inverse.gaussian".
    link : "identity", "log", "inverse", "sqrt" or "1/mu^2"; by default, R's for the family.
    epsilon, maxit : the relative change in deviance that ends the fit, and the most steps.

    Attributes
    ----------
    coefficients_ : R's `coef(fit)`. A column that the ones before it explain gets NaN.
    coef_, intercept_ : the same in scikit-learn's form, with 0 for such a column.
    deviance_, null_deviance_, df_residual_, dispersion_, aic_, converged_ : as in R's summary.
    """

    def __init__(
        self,
        family: str = "gaussian",
        link: str | None = None,
        *,
        epsilon: float = 1e-8,
        maxit: int = 25,
    ) -> None:
        self.family = family
        self.link = link
        self.epsilon = epsilon
        self.maxit = maxit

    @property
    def _family(self) -> Family:
        require_choice("family", self.family, FAMILIES)
        return FAMILIES[self.family]

    @property
    def _link(self) -> Link:
        name = self._family.link if self.link is None else self.link
        require_choice("link", name, LINKS)
        return LINKS[name]

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        family, least = self._family, target.min()
        if (family.power > 0 and least < 0) or (family.power > 1 and least == 0):
            limit = "above 0" if family.power > 1 else "of at least 0"
            raise InputError(f"The {self.family} family needs a target {limit}, not {least:g}.")
        self._has_intercept = self._formula is None or self._formula.intercept
        self._trained_columns = tuple(map(_without_absent_levels, design.columns, design.values.T))
        x, self._names = self._model_matrix(design)
        epsilon = require_positive("epsilon", self.epsilon)
        fit = score(
            x, target, weights, family, self._link, epsilon, require_count("maxit", self.maxit)
        )
        if not fit.has_converged:
            warnings.warn(
                f"glm did not converge in {self.maxit} steps.", PyrefWarning, stacklevel=2
            )
        if fit.was_shortened:
            warnings.warn(
                "glm stopped at the edge of the family's range.", PyrefWarning, stacklevel=2
            )

        self._target, self._weights, self._means = target, weights, fit.means
        self._coefficients, self._kept, self._triangle = fit.coefficients, fit.kept, fit.triangle
        self.deviance_, self.converged_ = fit.deviance, fit.has_converged
        self.df_residual_ = np.count_nonzero(weights) - len(fit.kept)
        estimated = fit.pearson / self.df_residual_ if self.df_residual_ > 0 else np.nan
        self.dispersion_ = estimated if family.has_dispersion else 1.0

    def _model_matrix(self, design: Design) -> tuple[Floats, list[str]]:
        terms = self._formula.terms if self._formula else None
        coded = model_matrix(
            _with_levels_of(self._trained_columns, design), terms, self._has_intercept
        )
        if not self._has_intercept:
            return coded.values, coded.names
        return np.column_stack([np.ones(len(design)), coded.values]), ["(Intercept)", *coded.names]

    def predict_design(self, design: Design) -> Floats:
        with np.errstate(all="ignore"):  # outside the link's range the mean is NaN, as in R
            return self._link.inverse(self._model_matrix(design)[0] @ self._coefficients)

    def summary(self) -> pd.DataFrame:
        """R's `coef(summary(fit))`: estimates, standard errors, test statistics and p-values."""
        check_is_fitted(self)
        estimates = self.coefficients_.iloc[self._kept]
        inverse = solve_triangular(self._triangle, np.eye(len(estimates)))
        errors = np.linalg.norm(inverse, axis=1) * np.sqrt(self.dispersion_)
        statistics = estimates / errors
        if self._family.has_dispersion:
            letter, tail = "t", stdtr(self.df_residual_, -statistics.abs())
        else:
            letter, tail = "z", ndtr(-statistics.abs())
        tests = {f"{letter} value": statistics, f"Pr(>|{letter}|)": 2 * tail}
        return pd.DataFrame({"Estimate": estimates, "Std. Error": errors, **tests})

    @property
    def coefficients_(self) -> pd.Series:
        is_kept = np.isin(np.arange(len(self._names)), self._kept)
        return pd.Series(self._coefficients, self._names).where(is_kept)

    @property
    def coef_(self) -> Floats:
        return self._coefficients[int(self._has_intercept) :]

    @property
    def intercept_(self) -> float:
        return float(self._coefficients[0]) if self._has_intercept else 0.0

    @property
    def null_deviance_(self) -> float:
        y, weights = self._target, self._weights
        with np.errstate(all="ignore"):
            if self._has_intercept:
                means = np.full(len(y), np.average(y, weights=weights))
            else:
                means = self._link.inverse(np.zeros(len(y)))
            return float(weights @ self._family.deviance(y, means))

    @property
    def aic_(self) -> float:
        with np.errstate(all="ignore"):
            misfit = self._family.misfit(self._target, self._means, self._weights, self.deviance_)
        return float(misfit + 2 * len(self._kept))
