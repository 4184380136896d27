"""The ENet estimator."""

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError, require_not_negative
from pyref.models.penalised.homotopy import trace
from pyref.models.penalised.path import PathRegressor, require_rows


class ENet(PathRegressor):
    """`enet` of R's elasticnet: the lasso's exact path, under a fixed ridge penalty.

    Parameters
    ----------
    lam : the ridge penalty, R's `lambda`. With 0 this is the lasso.
    fraction : where to predict: the sum of the absolute standardised slopes, as a share of that at
        the path's end. It is `s` in R's `predict(mode = "fraction")`.
    normalize : whether columns are brought to unit length first.
    intercept : whether to fit one.

    Attributes
    ----------
    coefficients_ : those at `fraction`; `coef_` and `intercept_` in scikit-learn's form.
    path_, l1_norm_ : the coefficients at each bend of the path, and R's `L1norm` there.
    """

    def __init__(
        self,
        lam: float = 0.0,
        fraction: float = 1.0,
        *,
        normalize: bool = True,
        intercept: bool = True,
    ) -> None:
        self.lam = lam
        self.fraction = fraction
        self.normalize = normalize
        self.intercept = intercept

    def _fit(self, design: Design, target: Floats) -> None:
        ridge = require_not_negative("lambda", self.lam)
        self._position(self.fraction)
        require_rows(design)
        design = self._as_numbers(design)
        self._names = design.names
        x, means, lengths = design.derived(_centred if self.intercept else _uncentred)
        if not self.normalize:
            x, lengths = x * lengths[:, None], np.ones(len(x))
        if not lengths.all():
            name = self._names[np.argmin(lengths)]
            raise InputError(f"The column {name!r} is constant, so enet cannot normalise it.")
        mean = target.mean() if self.intercept else 0.0
        slopes = np.array(trace(x, target - mean, ridge))
        self.l1_norm_ = np.abs(slopes).sum(axis=1)
        fractions = self.l1_norm_ / (self.l1_norm_[-1] or 1)
        self._keep_path(fractions, slopes / lengths, means, mean)

    @property
    def _stage(self) -> float:
        return self.fraction

    def _position(self, stage: float) -> float:
        return require_not_negative("fraction", stage, 1)


def _centred(design: Design) -> tuple[Floats, Floats, Floats]:
    x = np.array(design.values.T, order="C")
    # Measured from the first row, a constant column is exactly zero.
    x -= design.values[0][:, None]
    shifts = x.mean(axis=1)
    x -= shifts[:, None]
    return x, design.values[0] + shifts, _normalise(x)


def _uncentred(design: Design) -> tuple[Floats, Floats, Floats]:
    x = np.array(design.values.T, order="C")
    return x, np.zeros(len(x)), _normalise(x)


def _normalise(x: Floats) -> Floats:
    """Bring each row to unit length, and return the lengths that they had."""
    lengths = np.sqrt(np.einsum("ij,ij->i", x, x))
    x /= np.where(lengths > 0, lengths, 1)[:, None]
    return lengths
