"""The KNN estimator."""

import warnings
from dataclasses import dataclass

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.contrasts import model_matrix
from pyref.core.design import Design
from pyref.core.errors import InputError, PyrefWarning, require_count
from pyref.models.base import Regressor
from pyref.models.neighbours.search import Neighbours, for_kernels, nearest
from pyref.models.neighbours.ties import means_by_scanning, means_of_found

# Deep enough for some ties, and few, so that many k share a search.
_DEPTHS = (32, 128)
_MOST_NEIGHBOURS_HELD = 2**21


class KNN(Regressor):
    """caret's `knnreg`: the mean target of the nearest rows, with all that tie for last place.

    Distances are Euclidean, and nothing is scaled. Factors need a formula.

    Parameters
    ----------
    k : the number of neighbours.

    Attributes
    ----------
    k_ : `k`, or the number of rows if that is less.
    points_, target_ : the training rows, with factors as dummies.
    """

    def __init__(self, k: int = 5) -> None:
        self.k = k

    def _fit(self, design: Design, target: Floats) -> None:
        k = require_count("k", self.k)
        if k > len(design):
            message = f"k = {k} exceeds the number of rows, {len(design)}, so all are used."
            warnings.warn(message, PyrefWarning, stacklevel=4)
        self.k_ = min(k, len(design))
        self.points_, self.target_ = self._coordinates(design).values, target.copy()

    def _coordinates(self, design: Design) -> Design:
        if formula := self._formula:
            return model_matrix(design, formula.terms, formula.intercept)
        if factors := [column.name for column in design.columns if column.levels]:
            raise InputError(
                f"The factor {factors[0]!r} has no distances. Use a formula, which makes dummies."
            )
        return design

    def predict_design(self, design: Design) -> Floats:
        queries = self._coordinates(design).values
        depth = next((depth for depth in _DEPTHS if depth >= 1.25 * self.k_), None)
        if depth is None or len(queries) * depth > _MOST_NEIGHBOURS_HELD:
            return self._scan(queries)
        search = _Search(self.points_, depth)
        found = nearest(self.points_, queries, depth) if self._formula else design.derived(search)
        means = means_of_found(*found, self.target_, self.k_)
        if (unsettled := np.isnan(means)).any():
            means[unsettled] = self._scan(queries[unsettled])
        return means

    def _scan(self, queries: Floats) -> Floats:
        return means_by_scanning(*for_kernels(self.points_, queries), self.target_, self.k_)


@dataclass(frozen=True, eq=False)
class _Search:
    """Equal for models that hold the very same points, as those of one resample do.

    caret seeds a fit for each k, so the candidates cannot be stages of one fit.
    """

    points: Floats
    depth: int

    def __call__(self, queries: Design) -> Neighbours:
        return nearest(self.points, queries.values, self.depth)

    def __hash__(self) -> int:
        return hash((id(self.points), self.depth))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Search):
            return NotImplemented
        return other.points is self.points and other.depth == self.depth
