"""The Earth estimator."""

from collections.abc import Sequence
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import InputError, require_choice, require_count
from pyref.models.base import Regressor
from pyref.models.earth.basis import Predictors
from pyref.models.earth.forward import forward_pass
from pyref.models.earth.importance import importance
from pyref.models.earth.pruning import Subsets, prune
from pyref.models.earth.settings import Settings, gcv_by_size
from pyref.models.earth.terms import Term, equation_text, holds_codes, term_name, term_values
from pyref.models.earth.triangle import factorise

# earth reports errors and shares below these as 0.
_LEAST_ERROR, _LEAST_SHARE = 1e-10, 1e-5


class Earth(Regressor):
    """R's `earth`: multivariate adaptive regression splines, with the same terms.

    A forward pass adds products of hinge functions, and a backward pass keeps the subset with the
    least generalised cross-validation error (GCV). Nothing is random. The defaults are earth's.

    Parameters
    ----------
    degree : the most predictors in one term; 1 gives an additive model.
    nprune : the most terms to keep, the intercept included.
    nk : the most terms in the forward pass. By default, twice the predictors within 20 to 200, + 1.
    penalty : the GCV's cost of a knot: by default 2 for degree 1, else 3. With -1, terms are free.
    thresh : the forward pass stops when a step adds less than this to R².
    minspan : the rows between knots. 0 is Friedman's rule, and -n allows n evenly spaced knots.
    endspan : the rows at either end that cannot be knots. 0 is Friedman's rule.
    adjust_endspan : how many times `endspan` is added to itself in interactions.
    fast_k, fast_beta : the parents tried at each step (0 for all), and how fast the others age.
    pmethod : only "backward" is supported.

    Attributes
    ----------
    coefficients_ : `coef(fit)`, under earth's names for the terms.
    gcv_, rss_, rsq_, grsq_ : the selected model's, as in R.
    importance_ : `evimp(fit, trim = FALSE)`'s nsubsets, gcv and rss, in the order of the columns.
    dirs_, cuts_ : R's `dirs` and `cuts`: one row for each term of the forward pass.
    selected_terms_ : the zero-based rows of those that were kept.
    gcv_per_subset_, rss_per_subset_ : for the best subset of 1, 2, ... terms.
    """

    def __init__(
        self,
        *,
        degree: int = 1,
        nprune: int | None = None,
        nk: int | None = None,
        penalty: float | None = None,
        thresh: float = 0.001,
        minspan: int = 0,
        endspan: int = 0,
        adjust_endspan: float = 2,
        fast_k: int = 20,
        fast_beta: float = 1,
        pmethod: str = "backward",
    ) -> None:
        self.degree = degree
        self.nprune = nprune
        self.nk = nk
        self.penalty = penalty
        self.thresh = thresh
        self.minspan = minspan
        self.endspan = endspan
        self.adjust_endspan = adjust_endspan
        self.fast_k = fast_k
        self.fast_beta = fast_beta
        self.pmethod = pmethod

    def _fit(self, design: Design, target: Floats) -> None:
        if self._formula and not self._formula.intercept:
            raise InputError("earth always fits an intercept, so the formula cannot remove it.")
        numbers = self._as_numbers(design)
        settings = self._settings(*numbers.values.shape)
        nprune = settings.nk if self.nprune is None else require_count("nprune", self.nprune)
        x = numbers.derived(Predictors.of)

        terms, values = forward_pass(x, target, settings)
        kept, triangle = factorise(values, target)
        self._subsets = prune(triangle)
        self._terms = [terms[position] for position in kept]
        self._names, self._is_code = numbers.names, holds_codes(x.values)
        self._gcv = gcv_by_size(self._subsets.rss, len(target), settings.penalty)
        self._selected = self._best_subset(nprune)

    def with_terms(
        self,
        terms: list[Term],
        names: list[str],
        is_code: list[bool],
        subsets: Subsets,
        gcv: Floats,
        selected: int,
    ) -> Self:
        """Take a fit made elsewhere. Subsets whose coefficients are unknown have NaN."""
        self._terms, self._names, self._is_code = terms, names, is_code
        self._subsets, self._gcv, self._selected = subsets, gcv, selected
        return self

    def _settings(self, n_rows: int, n_predictors: int) -> Settings:
        if n_rows < 2 or n_predictors < 1:
            raise InputError(
                "earth needs at least 2 rows and 1 predictor, "
                f"not {n_rows} sample(s) and {n_predictors} predictor(s)."
            )
        require_choice("pmethod", self.pmethod, ["backward"])
        degree = require_count("degree", self.degree, 1, 10)
        nk = min(200, max(20, 2 * n_predictors)) + 1 if self.nk is None else self.nk
        penalty = (2 if degree == 1 else 3) if self.penalty is None else self.penalty
        return Settings(
            degree=degree,
            nk=require_count("nk", nk, 1, 1000),
            penalty=-1.0 if penalty == -1 else _require_below("penalty", penalty, 1000),
            thresh=_require_below("thresh", self.thresh, 1, inclusive=False),
            minspan=require_count("minspan", self.minspan, 1 - 2**31, n_rows),
            endspan=require_count("endspan", self.endspan, 0, n_rows),
            adjust_endspan=_require_below("adjust_endspan", self.adjust_endspan, 10),
            fast_k=require_count("fast_k", self.fast_k, 0),
            fast_beta=_require_below("fast_beta", self.fast_beta, 1000),
        )

    def _best_subset(self, nprune: int) -> int:
        return int(self._gcv[:nprune].argmin())

    def predict_design(self, design: Design) -> Floats:
        return self._predict_subsets(design, [self._selected])[0]

    def predict_stages(self, design: Design, nprune: Sequence[int]) -> Floats:
        """One row of predictions for each value of `nprune`, all from this fit."""
        subsets = [self._best_subset(require_count("nprune", n)) for n in nprune]
        return self._predict_subsets(design, subsets)

    def _predict_subsets(self, design: Design, subsets: list[int]) -> Floats:
        columns = self._as_numbers(design).values.T
        coefficients = self._subsets.coefficients[subsets]
        if np.isnan(coefficients).any():
            raise InputError("R saved the coefficients of its chosen subset of terms only.")
        # Term by term, so that equal subsets tie exactly and the simplest tuning wins.
        predictions = np.zeros((len(subsets), len(design)))
        for term in np.flatnonzero(coefficients.any(axis=0)).tolist():
            predictions += coefficients[:, term, None] * term_values(self._terms[term], columns)
        return predictions

    def equation(self, digits: int = 6) -> str:
        """The model as arithmetic, one term to a line. Only coefficients are cut to `digits`."""
        check_is_fitted(self)
        response = self._formula.response.name if self._formula else "y"
        coefficients, digits = self.coefficients_.to_numpy(), require_count("digits", digits, 1, 17)
        return equation_text(response, self._kept_terms(), coefficients, self._names, digits)

    def _kept_terms(self) -> list[Term]:
        return [self._terms[position] for position in self.selected_terms_]

    def _term_names(self, terms: Sequence[Term]) -> list[str]:
        return [term_name(term, self._names, self._is_code) for term in terms]

    def _hinge_table(self, field: str) -> pd.DataFrame:
        table = np.zeros((len(self._terms), len(self._names)))
        for row, term in zip(table, self._terms, strict=True):
            for hinge in term:
                row[hinge.predictor] = getattr(hinge, field)
        return pd.DataFrame(table, self._term_names(self._terms), self._names)

    @property
    def dirs_(self) -> pd.DataFrame:
        return self._hinge_table("direction").astype(int)

    @property
    def cuts_(self) -> pd.DataFrame:
        return self._hinge_table("knot")

    @property
    def selected_terms_(self) -> Ints:
        return np.flatnonzero(self._subsets.members[self._selected])

    @property
    def coefficients_(self) -> pd.Series:
        values = self._subsets.coefficients[self._selected, self.selected_terms_]
        return pd.Series(values, self._term_names(self._kept_terms()))

    @property
    def rss_per_subset_(self) -> Floats:
        return np.where(self._subsets.rss < _LEAST_ERROR, 0.0, self._subsets.rss)

    @property
    def gcv_per_subset_(self) -> Floats:
        return np.where(self._gcv < _LEAST_ERROR, 0.0, self._gcv)

    @property
    def rss_(self) -> float:
        return float(self.rss_per_subset_[self._selected])

    @property
    def gcv_(self) -> float:
        return float(self.gcv_per_subset_[self._selected])

    @property
    def rsq_(self) -> float:
        return _share_explained(self.rss_, float(self.rss_per_subset_[0]))

    @property
    def grsq_(self) -> float:
        return _share_explained(self.gcv_, float(self.gcv_per_subset_[0]))

    @property
    def importance_(self) -> pd.DataFrame:
        sizes = slice(self._selected + 1)
        gcv, rss = self.gcv_per_subset_[sizes], self.rss_per_subset_[sizes]
        return importance(self._terms, self._subsets.members[sizes], gcv, rss, self._names)


def _share_explained(error: float, null_error: float) -> float:
    share = 1 - error / null_error if null_error else np.nan
    return 0.0 if abs(share) < _LEAST_SHARE else share


def _require_below(name: str, value: object, top: float, *, inclusive: bool = True) -> float:
    if isinstance(value, Real) and 0 <= float(value) <= top and (inclusive or value != top):
        return float(value)
    limit = top if inclusive else f"below {top}"
    raise InputError(f"{name} must be a number from 0 to {limit}, not {value!r}.")
