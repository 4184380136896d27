"""caretEnsemble's `greedyMSE`."""

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import require_count
from pyref.models.base import Regressor


class GreedyMSE(Regressor):
    """A weighted mean of the columns, which are other models' predictions of the target.

    It casts `max_iter` votes in turn, each for the column that leaves the least squared error.

    Attributes
    ----------
    model_weights_ : each column's share of the votes.
    rmse_ : the error of the weighted mean on the training rows.
    """

    def __init__(self, max_iter: int = 100) -> None:
        self.max_iter = max_iter

    def _fit(self, design: Design, target: Floats) -> None:
        n_votes = require_count("max_iter", self.max_iter)
        errors = design.values - target[:, None]
        # The weights sum to 1, so the mean's error is the mean of the errors, and a vote's effect
        # follows from their cross products with no pass over the rows.
        products = errors.T @ errors
        votes = np.zeros(len(products))
        for _ in range(n_votes):
            votes[np.argmin(2 * products @ votes + products.diagonal())] += 1
        self.n_iter_ = n_votes
        self.model_weights_ = self._by_column(votes / n_votes)
        self.rmse_ = float(np.sqrt(np.mean((errors @ votes / n_votes) ** 2)))

    def predict_design(self, design: Design) -> Floats:
        return design.values @ self.model_weights_.to_numpy()
