"""The LinearModel estimator."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular
from sklearn.utils.validation import check_is_fitted

from pyref.core.arrays import Floats
from pyref.core.contrasts import model_matrix
from pyref.core.design import Column, Design
from pyref.core.errors import InputError
from pyref.models.base import WeightedRegressor
from pyref.models.linear.summary import LinearSummary

_ALIASING_TOLERANCE = 1e-7


class LinearModel(WeightedRegressor):
    """R's `lm`: least squares, with its coding of factors and its handling of collinear columns.

    Parameters
    ----------
    intercept : whether to fit one. A formula can also remove it, with `- 1`.

    Attributes
    ----------
    coefficients_ : R's `coef(fit)`. A column that the ones before it explain gets NaN.
    coef_, intercept_ : the same in scikit-learn's form, with 0 for such a column.
    """

    def __init__(self, *, intercept: bool = True) -> None:
        self.intercept = intercept

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        columns = tuple(map(_without_absent_levels, design.columns, design.values.T))
        self._keep_rows(columns, design, target, weights)
        roots = np.sqrt(weights[weights > 0])
        x, y = (self._x, target) if weights.all() else (self._x[weights > 0], target[weights > 0])
        self._coefficients = _least_squares(x, y, roots)

    def with_coefficients(
        self, coefficients: Floats, design: Design, target: Floats, weights: Floats
    ) -> Self:
        """Take a fit made elsewhere. The rows serve only `summary`, so there may be none."""
        self._keep_rows(design.columns, design, target, weights)
        self._coefficients = coefficients
        return self

    def _keep_rows(
        self, columns: tuple[Column, ...], design: Design, target: Floats, weights: Floats
    ) -> None:
        formula = self._formula
        self._terms = formula.terms if formula else None
        self._has_intercept = bool(self.intercept) and (formula is None or formula.intercept)
        self._trained_columns = columns
        self._x, self._names = self._model_matrix(design)
        self._target, self._weights = target, weights

    def _model_matrix(self, design: Design) -> tuple[Floats, list[str]]:
        design = _with_levels_of(self._trained_columns, design)
        expanded = model_matrix(design, self._terms, self._has_intercept)
        if not self._has_intercept:
            return expanded.values, expanded.names
        ones = np.ones((len(design), 1))
        return np.hstack([ones, expanded.values]), ["(Intercept)", *expanded.names]

    def predict_design(self, design: Design) -> Floats:
        return self._model_matrix(design)[0] @ self._usable_coefficients()

    def _usable_coefficients(self) -> Floats:
        return np.where(np.isnan(self._coefficients), 0.0, self._coefficients)

    def summary(self) -> LinearSummary:
        """R's `summary(fit)`: standard errors, p-values and the overall fit."""
        check_is_fitted(self)
        used = self._weights > 0
        x, y, weights = self._x[used], self._target[used], self._weights[used]
        return LinearSummary.of(x, y, weights, self.coefficients_, self._has_intercept)

    @property
    def coefficients_(self) -> pd.Series:
        return pd.Series(self._coefficients, self._names)

    @property
    def coef_(self) -> Floats:
        return self._usable_coefficients()[int(self._has_intercept) :]

    @property
    def intercept_(self) -> float:
        return float(self._coefficients[0]) if self._has_intercept else 0.0


def _least_squares(x: Floats, y: Floats, row_scales: Floats) -> Floats:
    """Coefficients, with NaN for each column that the earlier ones explain to within 1e-7."""
    scaled = np.column_stack([x, y])
    scaled *= row_scales[:, None]
    lengths = np.linalg.norm(scaled[:, :-1], axis=0)
    kept = np.flatnonzero(lengths)
    triangle = np.linalg.qr(scaled if lengths.all() else scaled[:, [*kept, -1]], mode="r")
    while True:
        unexplained = np.abs(triangle.diagonal()[: len(kept)])
        aliased = unexplained < _ALIASING_TOLERANCE * lengths[kept[: len(unexplained)]]
        if not aliased.any():
            break
        first = int(np.argmax(aliased))
        kept = np.delete(kept, first)
        triangle = np.linalg.qr(np.delete(triangle, first, axis=1), mode="r")

    rank, coefficients = len(unexplained), np.full(x.shape[1], np.nan)
    if rank:
        upper, effects = triangle[:rank, :rank], triangle[:rank, -1]
        coefficients[kept[:rank]] = solve_triangular(upper, effects, check_finite=False)
    return coefficients


def _without_absent_levels(column: Column, codes: Floats) -> Column:
    if not column.levels:
        return column
    return replace(column, levels=tuple(column.levels[int(code) - 1] for code in np.unique(codes)))


def _with_levels_of(columns: tuple[Column, ...], design: Design) -> Design:
    if columns == design.columns:
        return design
    values = design.values.copy()
    for position, (trained, given) in enumerate(zip(columns, design.columns, strict=True)):
        if trained.levels == given.levels:
            continue
        labels = np.array(given.levels)[values[:, position].astype(int) - 1]
        codes = pd.Index(trained.levels).get_indexer(labels)
        if (codes < 0).any():
            raise InputError(
                f"The level {labels[codes < 0][0].item()!r} of {trained.name!r} "
                "did not occur in training, so it has no coefficient."
            )
        values[:, position] = codes + 1
    return Design(values, columns)
