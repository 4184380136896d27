"""What glmnet and enet share: a path of linear models, and reading a point off it."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.models.base import Regressor


class PathRegressor(Regressor):
    """Fits a whole path of models at once, and predicts from the line between two of them."""

    _names: list[str]
    _knots: Floats
    """Where each model lies, in ascending order."""
    _models: Floats
    """For each knot, the intercept and then the slopes."""

    @property
    @abstractmethod
    def _stage(self) -> float:
        """The point that `predict` uses."""

    @abstractmethod
    def _position(self, stage: float) -> float:
        """Where `stage` lies among the knots, once it has been checked."""

    def predict_design(self, design: Design) -> Floats:
        return self.predict_stages(design, [self._stage])[0]

    def predict_stages(self, design: Design, stages: Sequence[float]) -> Floats:
        """One row of predictions for each point of the path."""
        x = self._as_numbers(design).values
        # One product for each, so that equal models tie exactly and the simplest is chosen.
        return np.array([x @ model[1:] + model[0] for model in self._models_at(stages)])

    def coefficients_at(self, stage: float) -> pd.Series:
        """The coefficients at another point of the path, with no new fit."""
        return pd.Series(self._models_at([stage])[0], ["(Intercept)", *self._names])

    def _models_at(self, stages: Sequence[float]) -> Floats:
        positions = [self._position(stage) for stage in stages]
        places = np.interp(positions, self._knots, np.arange(len(self._knots)))
        before, after = self._models[places.astype(int)], self._models[np.ceil(places).astype(int)]
        return before + (places % 1)[:, None] * (after - before)

    @property
    def coefficients_(self) -> pd.Series:
        return self.coefficients_at(self._stage)

    @property
    def coef_(self) -> Floats:
        return self._models_at([self._stage])[0, 1:]

    @property
    def intercept_(self) -> float:
        return float(self._models_at([self._stage])[0, 0])

    @property
    def path_(self) -> pd.DataFrame:
        return pd.DataFrame(self._models, columns=["(Intercept)", *self._names])

    def _keep_path(self, knots: Floats, slopes: Floats, means: Floats, mean_target: float) -> None:
        self._knots = knots
        self._models = np.column_stack([mean_target - slopes @ means, slopes])


def require_rows(design: Design) -> None:
    if len(design) < 2:
        raise InputError("A path cannot be fitted to 1 sample.")
