"""The RPart estimator."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.core.inputs import Accepts
from pyref.models.base import WeightedRegressor, shares
from pyref.models.rpart import complexity, tables
from pyref.models.rpart.fitting import (
    checked_cp,
    draw_folds,
    fit_tree_and_table,
    given_folds,
    usable_rows,
)
from pyref.models.rpart.problem import Sample, Settings
from pyref.models.rpart.tree import predict, predict_pruned
from pyref.random import Seed, as_stream


class RPart(WeightedRegressor):
    """R's `rpart` with `method = "anova"`: the same tree and complexity table from the same seed.

    Parameters
    ----------
    minsplit : the fewest rows in a node that is split; 20, or three times a given `minbucket`.
    minbucket : the fewest rows in a leaf; by default a third of `minsplit`.
    cp : the share of the root's deviance that each split must remove.
    maxcompete, maxsurrogate : how many competitor and surrogate splits each node keeps.
    usesurrogate : a row that lacks the split's variable stops there (0), follows the surrogates
        (1), or follows them and then the majority (2).
    surrogatestyle : judge a surrogate on all rows (0), or on those that have its variable (1).
    maxdepth : the greatest depth, with the root at 0.
    xval : the number of folds behind `xerror` and `xstd`, or each row's fold. It changes no split.
    cost : for each predictor, a number that its improvements are divided by.
    post_prune : grow with `cp = 0` and then prune to `cp`, as caret's final fit does.
    random_state : the argument of `set.seed`, or an `RRandom` to draw the folds from.

    Attributes
    ----------
    frame_, splits_, cptable_, variable_importance_ : R's components of those names.
    improvement_ : caret's `varImp`.
    """

    def __init__(
        self,
        *,
        minsplit: int | None = None,
        minbucket: int | None = None,
        cp: float = 0.01,
        maxcompete: int = 4,
        maxsurrogate: int = 5,
        usesurrogate: int = 2,
        surrogatestyle: int = 0,
        maxdepth: int = 30,
        xval: Any = 10,
        cost: Any = None,
        post_prune: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.minsplit = minsplit
        self.minbucket = minbucket
        self.cp = cp
        self.maxcompete = maxcompete
        self.maxsurrogate = maxsurrogate
        self.usesurrogate = usesurrogate
        self.surrogatestyle = surrogatestyle
        self.maxdepth = maxdepth
        self.xval = xval
        self.cost = cost
        self.post_prune = post_prune
        self.random_state = random_state

    @property
    def accepts(self) -> Accepts:
        return Accepts(missing_predictors=True)

    def _fit_weighted(self, design: Design, target: Floats, weights: Floats) -> None:
        settings, cp = Settings.of(self), checked_cp(self.cp)
        rows = usable_rows(design, self._formula)
        sample = Sample.of(design, target, weights, self.cost).take(rows)
        if not sample.weights.any():
            raise InputError("The weights are all zero.")
        folds: Ints | None
        if np.ndim(self.xval):
            folds = given_folds(self.xval, len(design))[rows]
        else:
            folds = draw_folds(self.xval, len(rows), as_stream(self.random_state))
        self.usesurrogate_ = settings.usesurrogate
        self.tree_, self.prunings_ = fit_tree_and_table(
            sample, design.columns, settings, 0.0 if self.post_prune else cp, folds
        )
        if self.post_prune:
            self._prune(cp)

    def prune(self, cp: float) -> Self:
        """R's `prune`: a copy without the splits whose complexity is `cp` or less."""
        check_is_fitted(self, "tree_")
        pruned = copy(self)
        pruned._prune(checked_cp(cp))
        return pruned

    def _prune(self, cp: float) -> None:
        tree = self.tree_.pruned(cp)
        if len(tree.nodes) < len(self.tree_.nodes):
            self.tree_, self.prunings_ = tree, complexity.pruned_table(self.prunings_, cp)

    def predict_design(self, design: Design) -> Floats:
        return predict(self.tree_, design.values, self.usesurrogate_)

    def predict_stages(self, design: Design, stages: Sequence[float]) -> Floats:
        """For falling values of `cp`, of which the last is the tree's own."""
        cps = np.append(stages[:-1], -np.inf)
        return predict_pruned(self.tree_, design.values, cps, self.usesurrogate_)

    @property
    def frame_(self) -> pd.DataFrame:
        return tables.frame(self.tree_, self.columns_)

    @property
    def splits_(self) -> pd.DataFrame:
        return tables.splits(self.tree_, self.columns_)

    @property
    def cptable_(self) -> pd.DataFrame:
        names = complexity.COLUMNS[: self.prunings_.shape[1]]
        return pd.DataFrame(self.prunings_, columns=names).astype({"nsplit": int})

    @property
    def variable_importance_(self) -> pd.Series:
        return self._by_column(self.tree_.importance(self.n_features_in_))

    @property
    def improvement_(self) -> pd.Series:
        return self._by_column(self.tree_.improvements(self.n_features_in_))

    @property
    def feature_importances_(self) -> Floats:
        return shares(self.tree_.importance(self.n_features_in_))


class RPartByDepth(RPart):
    """The tree of caret's rpart2, whose smaller candidates are prunings of the deepest."""

    def predict_stages(self, design: Design, stages: Sequence[float]) -> Floats:
        """For rising depths. caret takes all but the last for numbers of splits."""
        cp, n_splits = self.prunings_[:, 0], self.prunings_[:, 1]
        if len(cp) == 1 and len(stages) > 1:
            raise InputError("The tree has no splits, so caret cannot turn a depth into a cp.")
        # Not np.interp: neighbouring values of cp can be one float apart, so the rounding matters.
        cps = []
        for depth in stages:
            above = np.searchsorted(n_splits, depth, side="right")
            if above == len(cp):
                cps.append(cp[-1] * (0.99 if depth > n_splits[-1] else 1))
            else:
                share = (depth - n_splits[above - 1]) / (n_splits[above] - n_splits[above - 1])
                cps.append(cp[above - 1] + (cp[above] - cp[above - 1]) * share)
        return super().predict_stages(design, cps)
