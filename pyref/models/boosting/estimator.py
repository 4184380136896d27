"""The GBM estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from pyref.core.arithmetic import r_sum
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError, require_choice, require_count, require_positive
from pyref.core.inputs import Accepts
from pyref.models.base import WeightedRegressor, shares
from pyref.models.boosting.boost import boost
from pyref.models.boosting.grow import Settings, Workspace
from pyref.models.boosting.predictors import Recoding, prepare, recoded
from pyref.models.trees import Trees, staged_sums
from pyref.random import Seed, as_stream

# Trees grow in batches, which lets Ctrl-C through between them.
_CELLS_PER_BATCH = 2**26
_MOST_SPLITS = 49


class GBM(WeightedRegressor):
    """R's `gbm` with the gaussian distribution: the same trees from the same seed.

    The defaults are those of `gbm()`. Predictors may have missing values.

    Parameters
    ----------
    n_trees : the number of trees.
    interaction_depth : the splits in each tree, made best first. It is not a depth.
    n_minobsinnode : the fewest in-bag rows on either side of a split.
    shrinkage : the learning rate.
    bag_fraction : the share of rows drawn for each tree.
    distribution : only "gaussian" is supported.
    random_state : the argument of `set.seed`, or an `RRandom` to draw from.

    Attributes
    ----------
    relative_influence_ : each variable's share of the total gain in percent, as in `summary(fit)`.
    influence_ : the gains themselves, as in `relative.influence(fit)`.
    init_f_, fit_, train_error_ : R's `initF`, `fit` and `train.error`.
    best_iteration_ : the trees that `predict` uses, if a model from R had chosen a number.
    """

    best_iteration_: int | None = None

    def __init__(
        self,
        *,
        n_trees: int = 100,
        interaction_depth: int = 1,
        n_minobsinnode: int = 10,
        shrinkage: float = 0.1,
        bag_fraction: float = 0.5,
        distribution: str = "gaussian",
        random_state: Seed = None,
    ) -> None:
        self.n_trees = n_trees
        self.interaction_depth = interaction_depth
        self.n_minobsinnode = n_minobsinnode
        self.shrinkage = shrinkage
        self.bag_fraction = bag_fraction
        self.distribution = distribution
        self.random_state = random_state

    @property
    def accepts(self) -> Accepts:
        return Accepts(missing_predictors=True)

    def _fit(self, design: Design, target: Floats) -> None:
        self._boost(design, target, None)

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        self._boost(design, target, weights * len(weights) / r_sum(weights))
        if not np.isfinite(self.fit_).all():
            raise InputError(
                "A tree has a leaf whose rows all have the weight 0, so it has no value. "
                "Drop the rows with that weight."
            )

    def _boost(self, design: Design, target: Floats, weights: Floats | None) -> None:
        n_trees, settings = require_count("n_trees", self.n_trees), self._settings(len(design))
        x, self._recoding = design.derived(prepare)
        stream, work = as_stream(self.random_state).state, Workspace.for_data(x, weights, settings)

        masses = np.ones(len(target)) if weights is None else weights
        # Summed in order, as in gbm.
        self.init_f_ = float(np.cumsum(masses * target)[-1] / np.cumsum(masses)[-1])
        self.fit_ = np.full(len(target), self.init_f_)
        self.train_error_ = np.empty(n_trees)
        self._gains = np.zeros(len(design.columns))
        batch_size, batches = max(1, _CELLS_PER_BATCH // design.values.size), []
        for first in range(0, n_trees, batch_size):
            errors = self.train_error_[first : first + batch_size]
            batch = Trees.empty(len(errors), len(errors) * len(work.nodes), x.level_counts)
            boost(x, target, self.fit_, settings, batch, self._gains, errors, work, stream)
            batches.append(batch)
        self.trees_, self.best_iteration_ = Trees.joined(batches), None

    def with_trees(
        self,
        trees: Trees,
        init_f: float,
        recoding: Recoding,
        gains: Floats,
        train_error: Floats,
        best_iteration: int | None,
    ) -> Self:
        """Take trees grown elsewhere."""
        self.trees_, self.init_f_, self._recoding = trees, init_f, recoding
        self._gains, self.train_error_, self.best_iteration_ = gains, train_error, best_iteration
        return self

    def _settings(self, n_rows: int) -> Settings:
        require_choice("distribution", self.distribution, ["gaussian"])
        fewest = require_count("n_minobsinnode", self.n_minobsinnode)
        bag = n_rows * require_positive("bag_fraction", self.bag_fraction, maximum=1)
        if bag <= 2 * fewest + 1:
            raise InputError(
                f"Too few rows for gbm: with {n_rows} sample(s) and bag_fraction = "
                f"{self.bag_fraction}, the bag must exceed 2 * n_minobsinnode + 1 = "
                f"{2 * fewest + 1} rows. Lower n_minobsinnode or raise bag_fraction."
            )
        return Settings(
            n_splits=require_count("interaction_depth", self.interaction_depth, 1, _MOST_SPLITS),
            fewest=fewest,
            bag_size=int(bag),
            shrinkage=require_positive("shrinkage", self.shrinkage),
        )

    def predict(self, X: Any, n_trees: int | None = None) -> Floats:
        """Predict from all trees, or from the first `n_trees`."""
        design = self._encode(X)
        if n_trees is None:
            return self.predict_design(design)
        return self.predict_stages(design, [n_trees])[0]

    def predict_design(self, design: Design) -> Floats:
        return self.predict_stages(design, [self.best_iteration_ or len(self.train_error_)])[0]

    def predict_stages(self, design: Design, n_trees: Sequence[int]) -> Floats:
        """One row of predictions for each of the rising numbers of trees, in one pass."""
        stages = [require_count("n_trees", n, 1, len(self.train_error_)) for n in n_trees]
        if stages != sorted(stages):
            raise InputError(f"The numbers of trees must rise, unlike {stages}.")
        values = recoded(design.values, self._recoding)
        return staged_sums(self.trees_, values, self.init_f_, np.array(stages))

    def splits(self) -> pd.DataFrame:
        """Every split's tree, variable and point. Rows strictly below the point go left."""
        table = self.trees_.splits()
        is_numeric = self.trees_.level_counts[table["variable"]] == 0
        table.loc[is_numeric, "point"] = np.nextafter(table["point"][is_numeric], np.inf)
        return table

    @property
    def influence_(self) -> pd.Series:
        return self._by_column(self._gains)

    @property
    def relative_influence_(self) -> pd.Series:
        return 100 * self._by_column(self.feature_importances_)

    @property
    def feature_importances_(self) -> Floats:
        return shares(self._gains)
