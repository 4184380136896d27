"""Support vector regression as a scikit-learn estimator, and sweeps of one parameter."""

import math
import warnings
from collections.abc import Iterable
from copy import copy
from typing import Any, Self

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import (
    InputError,
    PyrefWarning,
    require_choice,
    require_count,
    require_not_negative,
    require_positive,
)
from pyref.models.base import Regressor
from pyref.models.svr.dual import Dual
from pyref.models.svr.gram import Gram
from pyref.models.svr.similarity import Similarity
from pyref.models.svr.solver import Solver

_MOST_STEPS = 10_000_000
_LARGEST_SIMILARITY = 1e150


class SVR(Regressor):
    """ε-insensitive support vector regression, in double precision. Nothing is scaled.

    `kernel` is "rbf" for exp(−gamma d²), "linear" for x·y, or "poly" for
    (gamma x·y + coef0) ** degree. `C` may be infinite. With `bias=False` there is no intercept, and
    the coefficients need not sum to zero. `tol` bounds the largest violation of the optimality
    conditions, as in libsvm, in the target's units. `cache_size` is in megabytes. With
    `warm_start`, a fit to as many rows as the last starts from its coefficients.

    A fit has `support_` (row positions), `support_vectors_`, `dual_coef_`, `intercept_`, `n_iter_`,
    `violation_` and `converged_`. `coef_` is the slope of a linear fit, and otherwise None.
    """

    def __init__(
        self,
        C: float = 1.0,  # noqa: N803
        epsilon: float = 0.1,
        *,
        kernel: str = "rbf",
        gamma: float = 1.0,
        degree: int = 3,
        coef0: float = 0.0,
        bias: bool = True,
        tol: float = 1e-3,
        max_iter: int | None = None,
        cache_size: float = 200,
        shrinking: bool = True,
        warm_start: bool = False,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.bias = bias
        self.tol = tol
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.shrinking = shrinking
        self.warm_start = warm_start

    def predict_design(self, design: Design) -> Floats:
        points = self._as_numbers(design).values
        if self.coef_ is not None:
            return points @ self.coef_ + self.intercept_
        sums = self._similarity.expand(self.support_vectors_, self.dual_coef_, points)
        return sums + self.intercept_

    def with_solution(
        self, support: Ints, vectors: Design, dual_coef: Floats, intercept: float
    ) -> Self:
        """Take a solution found elsewhere."""
        self._learn_columns(vectors)
        self._similarity = similarity_of(self.kernel, self.gamma, self.degree, self.coef0)
        self.support_, self.support_vectors_ = support, vectors.values
        self.dual_coef_, self.intercept_ = dual_coef, intercept
        self.coef_ = dual_coef @ vectors.values if self.kernel == "linear" else None
        return self

    def _fit(self, design: Design, target: Floats) -> None:
        self._solve(design, target, warm=self.warm_start)

    def _solve(
        self, design: Design, target: Floats, *, warm: bool, gram: Gram | None = None
    ) -> Gram:
        """Fit, and return the kernel rows, which another fit to this design may pass back."""
        similarity = similarity_of(self.kernel, self.gamma, self.degree, self.coef0)
        tol = require_positive("tol", self.tol)
        most_steps = require_count(
            "max_iter", _MOST_STEPS if self.max_iter is None else self.max_iter
        )
        # Half the cache is for whole rows, and half for the rows of a shrunken problem.
        megabytes = require_positive("cache_size", self.cache_size) / 2

        points = self._as_numbers(design).values
        # A plane with a bias is the same from any origin, and map coordinates would cost it digits.
        is_plane = self.kernel == "linear"
        origin = points.mean(axis=0) if is_plane and self.bias else np.zeros(points.shape[1])
        if gram is None or gram.similarity != similarity:
            gram = Gram.of(similarity, np.ascontiguousarray(points - origin), megabytes)
        dual = self._dual(gram, target)
        solver = Solver(dual, gram, tol, most_steps, self.shrinking, megabytes)
        solver.solve(self._start(dual) if warm else np.zeros(dual.n))
        dual.settle(gram)

        self._similarity, self._fitted_box, self._n_rows = similarity, dual.box, dual.n
        self.support_ = np.flatnonzero(dual.coefficients)
        self.support_vectors_ = points[self.support_]
        self.dual_coef_ = dual.coefficients[self.support_]
        self.intercept_ = dual.bias() if self.bias else 0.0
        self.coef_ = dual.coefficients @ gram.points if is_plane else None
        if self.coef_ is not None:
            self.intercept_ -= float(self.coef_ @ origin)
        self.n_iter_, self.violation_ = solver.n_steps, max(dual.violation(), dual.rounding())
        self.converged_: bool = self.violation_ <= tol
        if not self.converged_:
            self._warn_unconverged(out_of_steps=solver.n_steps >= most_steps)
        return gram

    def _dual(self, gram: Gram, target: Floats) -> Dual:
        box = math.inf if math.inf == self.C else require_positive("C", self.C)
        epsilon = require_not_negative("epsilon", self.epsilon)
        diagonal = gram.similarity.diagonal(gram.points)
        if diagonal.max() > _LARGEST_SIMILARITY:
            raise InputError("The kernel's values are too large to work with. Scale the inputs.")
        return Dual.at_zero(target, diagonal, box, epsilon, self.bias)

    def _start(self, dual: Dual) -> Floats:
        """The last fit's coefficients, made feasible. Those that were at a bound stay at it."""
        start = np.zeros(dual.n)
        if getattr(self, "_n_rows", None) != dual.n or not self.converged_:
            return start
        start[self.support_] = self.dual_coef_
        if math.isfinite(self._fitted_box) and math.isfinite(dual.box):
            start = start / self._fitted_box * dual.box
        unbalanced = self.bias and abs(start.sum()) > 1e-13 * np.abs(start).sum()
        return np.zeros(dual.n) if unbalanced or np.abs(start).max() > dual.box else start

    def _warn_unconverged(self, *, out_of_steps: bool) -> None:
        if out_of_steps:
            advice = "Raise max_iter."
        elif math.inf == self.C:
            advice = "With C infinite, every row must fit within epsilon. Give C a finite value."
        else:
            advice = "Rounding allows no better. Scale the inputs, lower C or raise tol."
        warnings.warn(
            f"SVR did not converge: after {self.n_iter_:,} steps the largest violation is "
            f"{self.violation_:.3g}, and tol is {self.tol:g}. {advice}",
            PyrefWarning,
            stacklevel=2,
        )


def svr_path(model: SVR, X: Any, y: Any, parameter: str, values: Iterable[float]) -> list[SVR]:
    """A fitted copy of `model` for each value of "C", "epsilon" or "gamma", in the order given.

    Each fit starts from the one before, and keeps its kernel rows unless the kernel has changed.
    """
    require_choice("parameter", parameter, ["C", "epsilon", "gamma"])
    fit = type(model)(**model.get_params())
    design, target = fit.read_training_data(X, y)
    fits, gram = [], None
    for value in values:
        fit = copy(fit).set_params(**{parameter: value})
        gram = fit._solve(design, target, warm=True, gram=gram)
        fits.append(fit)
    return fits


def similarity_of(kernel: str, gamma: float, degree: int, coef0: float) -> Similarity:
    """The kernel function that `SVR` means by these arguments."""
    require_choice("kernel", kernel, ["rbf", "linear", "poly"])
    if kernel == "linear":
        return Similarity(False, 1.0)
    gamma = require_positive("gamma", gamma)
    if kernel == "rbf":
        return Similarity(True, gamma)
    # With a negative coef0 the problem is not convex.
    coef0 = require_not_negative("coef0", coef0)
    return Similarity(False, gamma, coef0, require_count("degree", degree))
