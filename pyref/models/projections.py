"""Regression on a few directions in the predictors: the pls package's `plsr` and `pcr`."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats
from pyref.core.contrasts import model_matrix
from pyref.core.design import Design
from pyref.core.errors import InputError, require_count
from pyref.models.base import Regressor

# Scores shorter than this share of the predictors' length are rounding error.
_NOISE = 32 * np.finfo(float).eps


class _Components(NamedTuple):
    """One entry for each component. Those beyond the rank of the predictors hold zeros."""

    directions: Floats
    """Each row turns the predictors into scores."""
    slopes: Floats
    """Of the target on the scores."""
    x_squares: Floats
    y_squares: Floats
    """The sums of squares that it explains."""

    @classmethod
    def zeros(cls, count: int, n_columns: int) -> "_Components":
        return cls(np.zeros((count, n_columns)), *np.zeros((3, count)))


class ComponentRegressor(Regressor):
    """What `PLS` and `PCR` share. One fit holds the models with fewer components too.

    Parameters
    ----------
    ncomp : the number of components; by default as many as the rows and columns allow.
    scale : whether to divide each column by its standard deviation.
    center : whether to subtract the means. Without it there is no intercept.
    cap_ncomp : lower `ncomp` to the number of predictors, as caret does, rather than refuse it.

    Attributes
    ----------
    ncomp_ : the number of components fitted.
    coefficients_ : R's `coef(fit, ncomp = 1:ncomp)`, which apply to the scaled columns.
    coef_, intercept_ : the model with all components, in the units of the data.
    explained_variance_ : R's `explvar(fit)`, in percent.
    msep_ : the mean squared error on the training rows, with 0, 1, ... components.
    """

    def __init__(
        self,
        ncomp: int | None = None,
        *,
        scale: bool = False,
        center: bool = True,
        cap_ncomp: bool = False,
    ) -> None:
        self.ncomp = ncomp
        self.scale = scale
        self.center = center
        self.cap_ncomp = cap_ncomp

    @staticmethod
    @abstractmethod
    def _extract(x: Floats, y: Floats, count: int, noise: float) -> _Components:
        """May overwrite `x` and `y`."""

    def _fit(self, design: Design, target: Floats) -> None:
        for name in ("scale", "center"):
            if np.ndim(value := getattr(self, name)) or value not in (True, False):
                raise InputError(f"{name} must be True or False, not {value!r}.")
        numbers = self._expanded(design)
        self.ncomp_ = self._count(*numbers.values.shape)
        self.names_ = numbers.names
        self.scales_ = _deviations(numbers) if self.scale else np.ones(len(self.names_))

        table = np.empty((len(target), len(self.names_) + 1), order="F")
        x, y = table[:, :-1], table[:, -1]
        x[:], y[:] = numbers.values, target
        x /= self.scales_
        noise = _NOISE * float(np.linalg.norm(x))
        self.means_ = _centre(table) if self.center else np.zeros(table.shape[1])
        self._x_total, y_total = float(np.linalg.norm(x)) ** 2, y @ y

        found = self._extract(x, y, self.ncomp_, noise)
        self._steps = found.directions * found.slopes[:, None]
        self._x_squares = found.x_squares
        # R measures the model with no components about the mean, even without centring.
        left = np.maximum(y_total - np.cumsum(found.y_squares), 0)
        self.msep_ = np.append(target.var(), left / len(target))

    def _expanded(self, design: Design) -> Design:
        if formula := self._formula:
            return model_matrix(design, formula.terms, formula.intercept)
        return self._as_numbers(design)

    def _count(self, n_rows: int, n_columns: int) -> int:
        if n_rows < 2:
            raise InputError("Components cannot be found from 1 sample.")
        most = min(n_rows - 1, n_columns)
        count = most if self.ncomp is None else require_count("ncomp", self.ncomp)
        if self.cap_ncomp:
            count = min(count, self.n_features_in_)
        if count > most:
            raise InputError(
                f"ncomp is {count}, but {n_rows} rows and {n_columns} column(s) allow {most}."
            )
        return count

    def predict_design(self, design: Design) -> Floats:
        return self.predict_stages(design, [self.ncomp_])[0]

    def predict_stages(self, design: Design, stages: Sequence[int]) -> Floats:
        """One row of predictions for each number of components."""
        counts = [
            self.ncomp_ if stage == self.ncomp else require_count("ncomp", stage, 1, self.ncomp_)
            for stage in stages
        ]
        coefficients = np.cumsum(self._steps, axis=0)[np.array(counts) - 1]
        centred = self._expanded(design).values / self.scales_ - self.means_[:-1]
        return coefficients @ centred.T + self.means_[-1]

    @property
    def coefficients_(self) -> pd.DataFrame:
        counts = pd.RangeIndex(1, self.ncomp_ + 1, name="ncomp")
        return pd.DataFrame(np.cumsum(self._steps, axis=0).T, self.names_, counts)

    @property
    def coef_(self) -> Floats:
        return self._steps.sum(axis=0) / self.scales_

    @property
    def intercept_(self) -> float:
        return float(self.means_[-1] - self._steps.sum(axis=0) @ self.means_[:-1])

    @property
    def explained_variance_(self) -> Floats:
        return 100 * self._x_squares / (self._x_total or 1)


class PLS(ComponentRegressor):
    """R's `plsr`: partial least squares. With one target, all of R's algorithms give this model.

    See `ComponentRegressor` for the parameters. `importance_` is caret's `varImp`.
    """

    @staticmethod
    def _extract(x: Floats, y: Floats, count: int, noise: float) -> _Components:
        found = _Components.zeros(count, x.shape[1])
        loadings, earlier = np.zeros((2, count, x.shape[1]))
        weights = y @ x
        for index in range(count):
            weights /= np.abs(weights).max() or 1  # so that its length cannot overflow
            earlier[index] = weights = weights / (np.linalg.norm(weights) or 1)
            scores = x @ weights
            length = np.linalg.norm(scores)
            if length <= noise:
                break
            scores, weights = scores / length, weights / length
            loading, slope = scores @ x, scores @ y
            # `weights` apply to what earlier components left, and a direction to the whole.
            found.directions[index] = weights - (loadings @ weights) @ found.directions
            found.slopes[index], loadings[index] = slope, loading
            found.x_squares[index], found.y_squares[index] = loading @ loading, slope**2
            x -= np.outer(loading, scores).T
            y -= slope * scores
            # `y @ x` points this way too, but is mostly rounding error once the fit is close.
            weights = loading - (earlier @ loading) @ earlier
            weights -= (earlier @ weights) @ earlier
        return found

    @property
    def importance_(self) -> pd.Series:
        """The size of each component's coefficients, weighted by the error that it removes."""
        gains = -np.diff(self.msep_)
        return pd.Series(gains @ np.abs(self._steps) / (gains.sum() or 1), self.names_)


class PCR(ComponentRegressor):
    """R's `pcr`: least squares on the leading principal components.

    See `ComponentRegressor` for the parameters.
    """

    @staticmethod
    def _extract(x: Floats, y: Floats, count: int, noise: float) -> _Components:
        if len(x) > x.shape[1]:  # a rotation keeps the components, and leaves few rows
            triangle = np.linalg.qr(np.vstack([x.T, y]).T, mode="r")
            x, y = triangle[:, :-1], triangle[:, -1]
        scores, lengths, axes = np.linalg.svd(x, full_matrices=False)
        found = _Components.zeros(count, x.shape[1])
        real = slice(np.count_nonzero(lengths[:count] > noise))
        found.directions[real] = axes[real] / lengths[real, None]
        found.slopes[real] = y @ scores[:, real]
        found.x_squares[real], found.y_squares[real] = lengths[real] ** 2, found.slopes[real] ** 2
        return found


def _centre(table: Floats) -> Floats:
    """Subtract the means and return them. A second pass leaves a constant column at zero."""
    means = table.mean(axis=0)
    table -= means
    rest = table.mean(axis=0)
    table -= rest
    return means + rest


def _deviations(design: Design) -> Floats:
    if (is_constant := np.ptp(design.values, axis=0) == 0).any():
        name = design.names[np.argmax(is_constant)]
        raise InputError(f"Column {name!r} is constant, so it cannot be scaled.")
    return design.values.std(axis=0, ddof=1)
