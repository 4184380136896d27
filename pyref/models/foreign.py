"""Any scikit-learn regressor, behind the interface that `train` drives."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.core.inputs import Accepts
from pyref.models.base import Regressor


class ForeignRegressor(Regressor):
    """Fits a clone of `estimator`, kept as `estimator_`, to a data frame with named columns."""

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    @property
    def accepts(self) -> Accepts:
        # A pipeline's tags do not tell whether one of its steps imputes, so it gets to try.
        is_pipeline = isinstance(self.estimator, Pipeline)
        return Accepts(is_pipeline or get_tags(self.estimator).input_tags.allow_nan)

    def _fit(self, design: Design, target: Floats, **keywords: Floats) -> None:
        with self._refusals():
            self.estimator_ = clone(self.estimator)
            self.estimator_.fit(design.to_frame(), target.copy(), **keywords)

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        keyword = weights_keyword(self.estimator)
        if keyword is None:
            raise InputError(f"{type(self.estimator).__name__} takes no case weights.")
        self._fit(design, target, **{keyword: weights.copy()})

    def predict_design(self, design: Design) -> Floats:
        with self._refusals():
            predicted = self.estimator_.predict(design.to_frame())
            return np.asarray(predicted, float).reshape(len(design))

    @contextmanager
    def _refusals(self) -> Iterator[None]:
        """scikit-learn refuses data and parameters with a ValueError."""
        try:
            yield
        except ValueError as error:
            raise InputError(f"{type(self.estimator).__name__}: {error}") from error


def weights_keyword(estimator: Any) -> str | None:
    """How `fit` takes case weights, if it does. A pipeline hands them to its last step."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        inner = weights_keyword(last)
        return inner and f"{name}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None
