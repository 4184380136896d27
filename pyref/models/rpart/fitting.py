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


def fit_tree(sample: Sample, columns: tuple[Column, ...], settings: Settings, cp: float) -> Tree:
    order, whole = sorted_rows(sample.x, sample.level_counts), deviance(sample.y, sample.weights)
    return _finished(grow(sample, order, settings, cp * whole).tree, columns)


def fit_tree_and_table(
    sample: Sample, columns: tuple[Column, ...], settings: Settings, cp: float, folds: Ints | None
) -> tuple[Tree, Floats]:
    order, whole = sorted_rows(sample.x, sample.level_counts), deviance(sample.y, sample.weights)
    grown = grow(sample, order, settings, cp * whole)
    prices, n_splits, left = prunings(grown.tree, cp * whole)
    errors = [left]
    if folds is not None and np.ptp(folds):
        with np.errstate(invalid="ignore"):  # a negative cp has no geometric mean, in R either
            errors += cross_validate(grown, prices, folds, sample, order, settings)
    table = [_relative(prices, whole), n_splits, *_relative(np.array(errors), whole)]
    return _finished(grown.tree, columns), np.column_stack(table)


def _finished(tree: Tree, columns: tuple[Column, ...]) -> Tree:
    tree.nodes["complexity"] = _relative(tree.nodes["complexity"], tree.nodes["dev"][0])
    if ordered := [place for place, column in enumerate(columns) if column.kind == "ordered"]:
        # An absent level that lies on the cut goes with the lower ones.
        points, on_ordered = tree.splits["point"], np.isin(tree.splits["variable"], ordered)
        points[on_ordered] = np.floor(points[on_ordered]) + 0.5
    return tree


def _relative(deviances: Floats, whole: float) -> Floats:
    """By R's product, whose last bit reaches caret's grids. A constant target gives NaN."""
    return deviances * (1 / whole if whole else np.nan)
