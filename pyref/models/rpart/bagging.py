"""The BaggedTrees estimator."""

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import require_count
from pyref.core.inputs import Accepts
from pyref.core.metrics import CARET_METRICS
from pyref.models.base import Regressor, shares
from pyref.models.rpart.fitting import checked_cp, draw_folds, fit_tree, usable_rows
from pyref.models.rpart.problem import Sample, Settings
from pyref.models.rpart.tree import Tree, predict
from pyref.random import Seed, as_stream

_TREE_METRICS = ("RMSE", "Rsquared")


class BaggedTrees(Regressor):
    """ipred's `ipredbagg` for regression: the same `rpart` trees from the same seed.

    Parameters
    ----------
    nbagg : the number of trees. A single tree is grown on all rows.
    ns : the rows drawn for each tree, by default n. Fewer are drawn without replacement.
    minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate, surrogatestyle, maxdepth :
        as in `RPart`.
    xval : above 0, R draws folds for each tree, which changes the rows of the next. Pass 10 to
        match a script that gives `control = rpart.control(...)` and no `xval`.
    oob_score : compute the out-of-bag results. Turning it off saves time and changes no tree.
    random_state : the argument of `set.seed`, or an `RRandom` to draw from.

    Attributes
    ----------
    oob_prediction_, err_ : R's `predict(fit)`, and its RMSE, which `coob = TRUE` gives.
    oob_scores_ : each tree's RMSE and squared correlation on the rows that it did not see.
    improvement_ : caret's `varImp`.
    """

    def __init__(
        self,
        *,
        nbagg: int = 25,
        ns: int | None = None,
        minsplit: int | None = None,
        minbucket: int | None = None,
        cp: float = 0.01,
        maxcompete: int = 4,
        maxsurrogate: int = 5,
        usesurrogate: int = 2,
        surrogatestyle: int = 0,
        maxdepth: int = 30,
        xval: int = 0,
        oob_score: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.nbagg = nbagg
        self.ns = ns
        self.minsplit = minsplit
        self.minbucket = minbucket
        self.cp = cp
        self.maxcompete = maxcompete
        self.maxsurrogate = maxsurrogate
        self.usesurrogate = usesurrogate
        self.surrogatestyle = surrogatestyle
        self.maxdepth = maxdepth
        self.xval = xval
        self.oob_score = oob_score
        self.random_state = random_state

    @property
    def accepts(self) -> Accepts:
        return Accepts(missing_predictors=True)

    def _fit(self, design: Design, target: Floats) -> None:
        nbagg, cp = require_count("nbagg", self.nbagg), checked_cp(self.cp)
        settings, rng = Settings.of(self), as_stream(self.random_state)
        sample, rows = (
            Sample.of(design, target, np.ones(len(target))),
            usable_rows(design, self._formula),
        )
        size = len(design) if self.ns is None else require_count("ns", self.ns)

        draw_folds(self.xval, len(rows), rng)  # ipred first fits one tree to all rows
        self.usesurrogate_ = settings.usesurrogate
        self.trees_: list[Tree] = []
        bags = []
        for _ in range(nbagg):
            bag = rng.sample(rows, size, replace=size >= len(design)) if nbagg > 1 else rows
            draw_folds(self.xval, len(bag), rng)
            self.trees_.append(fit_tree(sample.take(bag), design.columns, settings, cp))
            if self.oob_score:
                bags.append(bag)
        if bags:
            self._score_out_of_bag(design, target, bags)

    def _score_out_of_bag(self, design: Design, target: Floats, bags: list[Ints]) -> None:
        totals, times = np.zeros(len(design)), np.zeros(len(design))
        self.tree_scores_ = np.full((len(bags), len(_TREE_METRICS)), np.nan)
        for tree, bag, scores in zip(self.trees_, bags, self.tree_scores_, strict=True):
            unseen = np.flatnonzero(np.bincount(bag, minlength=len(design)) == 0)
            if len(unseen):
                predicted = predict(tree, design.values[unseen], self.usesurrogate_)
                totals[unseen] += predicted
                times[unseen] += 1
                scores[:] = [CARET_METRICS[m](predicted, target[unseen]) for m in _TREE_METRICS]
        self.oob_prediction_ = totals / np.where(times > 0, times, np.nan)
        errors = (self.oob_prediction_ - target)[times > 0]
        self.err_ = float(np.sqrt(np.mean(errors**2))) if len(errors) else np.nan

    def predict_design(self, design: Design) -> Floats:
        total = np.zeros(len(design))
        for tree in self.trees_:
            total += predict(tree, design.values, self.usesurrogate_)
        return total / len(self.trees_)

    @property
    def oob_scores_(self) -> pd.DataFrame:
        return pd.DataFrame(self.tree_scores_, columns=_TREE_METRICS)

    @property
    def improvement_(self) -> pd.Series:
        by_tree = [tree.improvements(self.n_features_in_) for tree in self.trees_]
        return self._by_column(np.mean(by_tree, axis=0))

    @property
    def feature_importances_(self) -> Floats:
        return shares(np.sum([t.importance(self.n_features_in_) for t in self.trees_], axis=0))
