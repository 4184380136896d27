"""What every estimator shares: scikit-learn's contract over R's view of a table."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from pyref.core.arrays import Floats
from pyref.core.contrasts import model_matrix
from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.core.formula import Formula
from pyref.core.inputs import Accepts, Encoder, as_weights, is_formula, training_data

_ARRAY_RULES = {"dtype": "numeric", "ensure_all_finite": False}


class Regressor(RegressorMixin, BaseEstimator, ABC):
    """A model fitted as `fit(X, y)` or, as in R, as `fit("y ~ a + b", table)`.

    Text and categorical columns of a data frame are factors. `predict` finds a data frame's
    columns by name, in any order, and ignores the others.
    """

    @property
    def accepts(self) -> Accepts:
        return Accepts()

    def fit(self, X: Any, y: Any) -> Self:
        return self.fit_design(*self.read_training_data(X, y))

    def read_training_data(self, X: Any, y: Any) -> tuple[Design, Floats]:
        """Check the data, and remember how to read more like it."""
        if is_formula(X):
            self.__dict__.pop("feature_names_in_", None)
        else:
            validate_data(self, X, y, skip_check_array=True)
            if not isinstance(X, pd.DataFrame):
                X = check_array(X, estimator=self, **_ARRAY_RULES)
            if not isinstance(y, pd.Series | pd.Categorical | pd.DataFrame):
                y = np.asarray(y) if self.accepts.many_targets else column_or_1d(y, warn=True)
        self.encoder_, design, target = training_data(X, y, self.accepts)
        self._learn_columns(design)
        return design, target

    def predict(self, X: Any) -> Floats:
        return self.predict_design(self._encode(X))

    def fit_design(self, design: Design, target: Floats, weights: Floats | None = None) -> Self:
        """Fit to data that has been checked already."""
        self._learn_columns(design)
        if weights is None:
            self._fit(design, target)
        elif weights.any():
            self._fit_weighted(design, target, weights)
        else:
            raise InputError("The weights are all zero.")
        return self

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        raise InputError(f"{type(self).__name__} takes no case weights.")

    @abstractmethod
    def _fit(self, design: Design, target: Floats) -> None: ...

    @abstractmethod
    def predict_design(self, design: Design) -> Floats:
        """Predict from data that has been checked already."""

    def _learn_columns(self, design: Design) -> None:
        self.columns_ = design.columns
        self.n_features_in_ = len(design.columns)

    @property
    def _formula(self) -> Formula | None:
        return self.encoder_.formula if hasattr(self, "encoder_") else None

    def _as_numbers(self, design: Design) -> Design:
        """For a model that takes only numbers: factors as dummies, and a formula's products."""
        terms = self._formula.terms if self._formula else None
        return model_matrix(design, terms, intercept=True)

    def _encode(self, X: Any) -> Design:
        check_is_fitted(self, "columns_")
        if not isinstance(X, pd.DataFrame):
            X = validate_data(self, X, reset=False, **_ARRAY_RULES)
        encoder = getattr(self, "encoder_", None) or Encoder(self.columns_)
        return encoder.encode(X, allow_missing=self.accepts.missing_predictors)

    def _by_column(self, values: Floats) -> pd.Series:
        return pd.Series(values, [column.name for column in self.columns_])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.accepts.missing_predictors
        tags.target_tags.multi_output = self.accepts.many_targets
        return tags


class WeightedRegressor(Regressor):
    """A model that takes case weights. With none, every row has the weight 1."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        design, target = self.read_training_data(X, y)
        weights = None if sample_weight is None else as_weights(sample_weight, len(target))
        return self.fit_design(design, target, weights)

    def _fit(self, design: Design, target: Floats) -> None:
        self._fit_weighted(design, target, np.ones(len(target)))

    @abstractmethod
    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None: ...


def shares(amounts: Floats) -> Floats:
    """`amounts` scaled to sum to 1, or zeros if there is nothing to share."""
    total = amounts.sum()
    return amounts / total if total > 0 else np.zeros_like(amounts)
