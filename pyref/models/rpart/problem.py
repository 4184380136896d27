"""What one tree is grown from."""

from typing import Any, NamedTuple

import numpy as np

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import InputError, require_count


class Sample(NamedTuple):
    x: Floats
    """One row for each variable."""
    y: Floats
    weights: Floats
    level_counts: Ints
    """For each variable, its number of levels if it is an unordered factor, else 0."""
    costs: Floats

    @classmethod
    def of(cls, design: Design, target: Floats, weights: Floats, cost: Any = None) -> "Sample":
        level_counts = np.array([len(c.levels) * (c.kind == "factor") for c in design.columns])
        costs = np.ones(len(level_counts)) if cost is None else np.array(cost, float, ndmin=1)
        if costs.shape != level_counts.shape or not (costs > 0).all():
            raise InputError(
                f"cost needs a number above 0 for each of {len(level_counts)} columns."
            )
        return cls(np.array(design.values.T, order="C"), target, weights, level_counts, costs)

    def take(self, rows: Ints) -> "Sample":
        return self._replace(x=self.x.take(rows, 1), y=self.y[rows], weights=self.weights[rows])


class Settings(NamedTuple):
    """`rpart.control`, but for `cp` and `xval`."""

    minsplit: int
    minbucket: int
    maxcompete: int
    maxsurrogate: int
    usesurrogate: int
    surrogatestyle: int
    maxdepth: int

    @classmethod
    def of(cls, model: Any) -> "Settings":
        minsplit, minbucket = model.minsplit, model.minbucket
        if minbucket is not None:
            minbucket = require_count("minbucket", minbucket)
        if minsplit is None:
            minsplit = 20 if minbucket is None else 3 * minbucket
        minsplit = require_count("minsplit", minsplit, 0)
        if minbucket is None and minsplit < 2:  # R then reads past the end of each node
            raise InputError(f"minsplit = {minsplit} makes minbucket 0. Give minbucket=1 too.")
        n_variables = model.n_features_in_
        return cls(
            minsplit=minsplit,
            minbucket=minbucket or round(minsplit / 3),
            # A limit above the number of variables is never reached.
            maxcompete=min(require_count("maxcompete", model.maxcompete, 0), n_variables),
            maxsurrogate=min(require_count("maxsurrogate", model.maxsurrogate, 0), n_variables),
            usesurrogate=require_count("usesurrogate", model.usesurrogate, 0, 2),
            surrogatestyle=require_count("surrogatestyle", model.surrogatestyle, 0, 1),
            maxdepth=require_count("maxdepth", model.maxdepth, 1, 30),
        )
