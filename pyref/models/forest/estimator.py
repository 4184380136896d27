"""The RandomForest estimator."""

import math
import warnings
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd

from pyref.core.arithmetic import r_mean
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.core.errors import InputError, PyrefWarning, require_count
from pyref.models.base import Regressor, shares
from pyref.models.forest.bagging import OutOfBag, grow_trees
from pyref.models.forest.grow import Settings, Workspace
from pyref.models.forest.predictors import MOST_LEVELS, Predictors
from pyref.models.trees import Trees, staged_sums
from pyref.random import RRandom, Seed, as_stream

# Trees grow in batches, which bounds the spare room and lets Ctrl-C through between them.
_NODES_PER_BATCH = 2**15


class RandomForest(Regressor):
    """R's `randomForest` for regression: the same trees from the same seed.

    Parameters
    ----------
    ntree : the number of trees.
    mtry : the variables tried at each split; by default a third of them.
    nodesize : a node of this many rows or fewer is not split. Leaves may be smaller.
    maxnodes : the most leaves in a tree.
    replace, sampsize : how each tree's rows are drawn; by default all n with replacement, or
        63.2% without.
    importance : also measure permutation importance. As in R, this changes the trees.
    n_perm : the shuffles per tree and variable for that importance.
    oob_score : compute the out-of-bag results. Turning it off saves time and changes no tree.
    random_state : the argument of `set.seed`, or an `RRandom` to draw from.

    Attributes
    ----------
    importance_ : R's `importance(fit)`: `IncNodePurity` and, if measured, `%IncMSE`.
    raw_importance_ : R's `fit$importance`, with `%IncMSE` not divided by its standard error.
    oob_prediction_, oob_times_, mse_, rsq_ : R's `predicted`, `oob.times`, `mse` and `rsq`.
    """

    def __init__(
        self,
        *,
        ntree: int = 500,
        mtry: int | None = None,
        nodesize: int = 5,
        maxnodes: int | None = None,
        replace: bool = True,
        sampsize: int | None = None,
        importance: bool = False,
        n_perm: int = 1,
        oob_score: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.ntree = ntree
        self.mtry = mtry
        self.nodesize = nodesize
        self.maxnodes = maxnodes
        self.replace = replace
        self.sampsize = sampsize
        self.importance = importance
        self.n_perm = n_perm
        self.oob_score = oob_score
        self.random_state = random_state

    def _fit(self, design: Design, target: Floats) -> None:
        ntree, settings = require_count("ntree", self.ntree), self._settings(design)
        n_permutations = require_count("n_perm", self.n_perm) if self.importance else 0
        stream, predictors = self._stream().state, design.derived(Predictors.of)
        centre = r_mean(target)
        centred = target - centre

        work = Workspace.for_data(centred, len(design.columns))
        oob = OutOfBag.for_data(len(design), len(design.columns), n_permutations)
        gains = np.zeros(len(design.columns))
        mse = np.empty(ntree if self.oob_score or self.importance else 0)
        batch_size, batches = max(1, _NODES_PER_BATCH // settings.most_nodes), []
        for first in range(0, ntree, batch_size):
            size = min(batch_size, ntree - first)
            batch = Trees.empty(size, size * settings.most_nodes, predictors.level_counts)
            errors = mse[first : first + size]
            grow_trees(
                predictors,
                design.values,
                centred,
                settings,
                batch,
                gains,
                errors,
                oob,
                work,
                stream,
            )
            batches.append(Trees.joined([batch]))

        self.trees_ = batches[0] if len(batches) == 1 else Trees.joined(batches)
        self.trees_.value[:] += centre
        self.mtry_ = settings.mtry
        self._purity = gains / ntree
        self._increase = _mean_and_error(oob, ntree) if self.importance else None
        if len(mse):
            self.oob_times_, self.mse_ = oob.times, mse
            self.oob_prediction_ = np.where(oob.times > 0, oob.prediction + centre, np.nan)
            self.rsq_ = 1 - mse / (centred.var() or np.nan)

    def with_trees(
        self, trees: Trees, purity: Floats, increase: tuple[Floats, Floats] | None
    ) -> Self:
        """Take a forest grown elsewhere. `increase` is `%IncMSE` and its standard error."""
        self.trees_, self._purity, self._increase = trees, purity, increase
        self.mtry_ = self._valid_mtry(len(purity))
        return self

    def _stream(self) -> RRandom:
        return as_stream(self.random_state)

    def _settings(self, design: Design) -> Settings:
        n_rows, n_variables = design.values.shape
        for column in design.columns:
            if column.kind == "factor" and len(column.levels) > MOST_LEVELS:
                raise InputError(
                    f"The factor {column.name!r} has {len(column.levels)} levels, "
                    f"and randomForest handles {MOST_LEVELS} at most."
                )
        default_size = n_rows if self.replace else math.ceil(0.632 * n_rows)
        sampsize = default_size if self.sampsize is None else self.sampsize
        sample_size = require_count("sampsize", sampsize, maximum=n_rows)
        leaves = sample_size + 1
        if self.maxnodes is not None:
            leaves = min(leaves, require_count("maxnodes", self.maxnodes))
        return Settings(
            mtry=self._valid_mtry(n_variables),
            nodesize=require_count("nodesize", self.nodesize),
            most_nodes=2 * leaves - 1,
            sample_size=sample_size,
            replace=bool(self.replace),
        )

    def _valid_mtry(self, n_variables: int) -> int:
        if self.mtry is None:
            return max(n_variables // 3, 1)
        if not isinstance(self.mtry, Real) or not math.isfinite(self.mtry):
            raise InputError(f"mtry must be a number, not {self.mtry!r}.")
        valid = max(1, min(n_variables, round(self.mtry)))
        if not 1 <= self.mtry <= n_variables:
            message = f"mtry = {self.mtry} is outside 1 to {n_variables}; {valid} is used, as in R."
            warnings.warn(message, PyrefWarning, stacklevel=1)
        return int(valid)

    def predict_design(self, design: Design) -> Floats:
        ntree = len(self.trees_.start) - 1
        return staged_sums(self.trees_, design.values, 0.0, np.array([ntree]))[0] / ntree

    def splits(self) -> pd.DataFrame:
        """Every split's tree, variable and point. Rows at or below the point go left."""
        return self.trees_.splits()

    @property
    def raw_importance_(self) -> pd.DataFrame:
        measures = {} if self._increase is None else {"%IncMSE": self._increase[0]}
        measures["IncNodePurity"] = self._purity
        return pd.DataFrame({name: self._by_column(values) for name, values in measures.items()})

    @property
    def importance_(self) -> pd.DataFrame:
        table = self.raw_importance_
        if self._increase is not None:
            error = self._increase[1]
            table["%IncMSE"] /= np.where(error < np.finfo(float).eps, 1, error)
        return table

    @property
    def feature_importances_(self) -> Floats:
        return shares(self._purity)


class ReseededForest(RandomForest):
    """The forest of caret's parRF with one worker, which first draws a seed and sets it."""

    def _stream(self) -> RRandom:
        stream = super()._stream()
        stream.set_seed(int(stream.sample(10_000, 1)[0]))
        return stream


def _mean_and_error(oob: OutOfBag, ntree: int) -> tuple[Floats, Floats]:
    mean = oob.increase / ntree
    return mean, np.sqrt(np.maximum(oob.squared_increase / ntree - mean * mean, 0) / ntree)
