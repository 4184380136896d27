"""The steps of one call of `rpart`, which a single tree and a bag of them share."""

import math
import warnings
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats, Ints
from pyref.core.design import Column, Design
from pyref.core.errors import InputError, PyrefWarning, require_count
from pyref.core.formula import Formula
from pyref.core.inputs import as_series
from pyref.models.rpart.complexity import cross_validate, prunings
from pyref.models.rpart.grow import deviance, grow
from pyref.models.rpart.problem import Sample, Settings
from pyref.models.rpart.sorting import sorted_rows
from pyref.models.rpart.tree import Tree
from pyref.random import RRandom


def usable_rows(design: Design, formula: Formula | None) -> Ints:
    """The rows that have any predictor."""
    if formula and any(len(term) > 1 for term in formula.terms):
        raise InputError("A tree takes no interaction terms: it finds them itself.")
    rows = np.flatnonzero(~np.isnan(design.values).all(axis=1))
    if len(rows) == 0:
        raise InputError("Every predictor is missing in every row.")
    if len(rows) < len(design):
        message = "Rows in which every predictor is missing are left out of the fit, as in R."
        warnings.warn(message, PyrefWarning, stacklevel=1)
    return rows


def checked_cp(cp: object) -> float:
    if not isinstance(cp, Real) or not math.isfinite(cp):
        raise InputError(f"cp must be a number, not {cp!r}.")
    return float(cp)


def draw_folds(xval: int, n_rows: int, rng: RRandom) -> Ints | None:
    """R draws them even where it will not use them."""
    n_folds = require_count("xval", xval, 0)
    return rng.sample_positions(n_rows) % n_folds if n_folds else None


def given_folds(labels: Any, n_rows: int) -> Ints:
    folds = pd.factorize(as_series(labels, "xval"), sort=True)[0]
    if len(folds) != n_rows or folds.min() < 0:
        raise InputError(f"xval must be a number of folds, or a fold for each of {n_rows} rows.")
    return np.asarray(folds)


def fit_tree(
    sample: Sample,
    columns: tuple[Column, ...],
    settings: Settings,
    cp: float,
    folds: Ints | None = None,
) -> tuple[Tree, Floats]:
    """The tree and its complexity table, both relative to the deviance of the root."""
    order, whole = sorted_rows(sample.x, sample.level_counts), deviance(sample.y, sample.weights)
    grown = grow(sample, order, settings, cp * whole)
    tree = grown.tree
    with np.errstate(divide="ignore", invalid="ignore"):  # a constant target gives NaN, as in R
        scale = 1 / np.float64(whole)
        prices, n_splits, left = prunings(tree, cp * whole)
        table = [prices * scale, n_splits, left * scale]
        if folds is not None and np.ptp(folds):
            validated = cross_validate(grown, prices, folds, sample, order, settings)
            table += [errors * scale for errors in validated]
        tree.nodes["complexity"] *= scale

    # An absent level that lies on an ordered factor's cut goes with the lower ones.
    on_ordered = np.array([column.kind == "ordered" for column in columns])[tree.splits["variable"]]
    tree.splits["point"][on_ordered] = np.floor(tree.splits["point"][on_ordered]) + 0.5
    return tree, np.column_stack(table)
