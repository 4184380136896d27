"""Cases for the options of train: more resampling, summaries, bounds, weights and gaps."""

import numpy as np

from parity_tests import tables
from parity_tests.cases.case import Case, numbered
from pyref.protocol import Control, Split, Study, Train

_FOLDS = {"method": "cv", "number": 3}
_SAVED = Control(**_FOLDS, save_predictions="final")
_TREES = {
    "n.trees": [10, 25],
    "interaction.depth": [3],
    "shrinkage": [0.2],
    "n.minobsinnode": [4],
}
_GBM = {"method": "gbm", "tune_grid": _TREES}
_RF = {"method": "rf", "arguments": {"ntree": 15}, "tune_length": 2}


def weighted(table, seed=1):
    """With synthetic weights `w`: uneven, not summing to the rows, and 0 for one row in twelve."""
    draws = np.random.RandomState(seed).randint(0, 12, len(table))
    return table.assign(w=draws**2 / 7)


def _resampling():
    blended = {"method": "boot632", "number": 3}
    slices = {"method": "timeslice", "initial_window": 70}
    return [
        {"control": Control(**blended, save_predictions="all")},
        {"control": Control(**blended, return_resamp="all", selection_function="oneSE"), **_GBM},
        {"control": Control(**blended, seeds=[[1, 2], [3, 4], [5, 6], [7, 8], [9]]), **_RF},
        {"control": Control(method="oob"), "metric": "Rsquared", "pre_process": ["scale"], **_RF},
        {"control": Control(**slices, skip=5, save_predictions="final")},
        {"control": Control(**slices, horizon=8, skip=9, fixed_window=False), **_GBM},
        {"control": Control(**_FOLDS, prediction_bounds=[-5.0, 6.5], save_predictions="all")},
        {
            "control": Control(**_FOLDS, prediction_bounds=[True, False]),
            "formula": "exp(3 * x1) ~ x1",
        },
        {"control": Control(**_FOLDS), "metric": "MAE", "maximize": True, **_GBM},
    ]


def _weights():
    own = {"summary_function": "weighted_summary"}
    return [
        {"control": _SAVED},
        {"control": _SAVED, "interface": "xy", **_GBM},
        {"control": Control(method="boot632", number=2, **own), "metric": "wMAE", **_GBM}
        | {"maximize": False},
        {"control": Control(method="none"), **_GBM, "tune_grid": _TREES | {"n.trees": [20]}},
        {"control": Control(**_FOLDS, **own), "tune_grid": {"intercept": [True, False]}}
        | {"metric": "wRMSE", "maximize": False},
    ]


def _gaps():
    return [
        {"na_action": "omit", "method": "lm", "formula": "y ~ depth + grade"},
        {"na_action": "omit", "interface": "xy", **_GBM},
        {"na_action": "omit", **_GBM},
        {"na_action": "pass", **_GBM},
        {"interface": "xy", **_GBM},
        {"pre_process": ["medianImpute", "nzv"], "method": "lm"},
    ]


def _study(settings, p=0.8, **shared):
    return Study(seed=11, steps=[Split(p=p), *numbered(Train, settings, **shared)])


_POOLED = {
    "control": Control(method="LOOCV", summary_function="weighted_summary"),
    "metric": "wMAE",
    "maximize": False,
}

CASES = [
    Case("workflow-resampling", tables.smooth, _study(_resampling(), formula="y ~ .", method="lm")),
    Case(
        "workflow-weights",
        lambda: weighted(tables.factors()),
        _study(_weights(), formula="y ~ depth + grade + site", method="lm", weights="w"),
    ),
    Case(
        "workflow-gaps",
        lambda: weighted(tables.holed()),
        _study(_gaps(), formula="y ~ . - w", control=_SAVED, weights="w"),
    ),
    Case(
        "workflow-turkish",
        lambda: weighted(tables.turkish()),
        _study(_weights()[:2], formula="Cu ~ . - w", method="lm", weights="w"),
    ),
    Case(
        "workflow-boston",
        "boston",
        _study(_weights()[:3:2], formula="medv ~ . - rad", method="lm", weights="rad"),
    ),
    Case(
        "workflow-mtcars",
        "mtcars",
        _study([_POOLED], p=0.6, formula="mpg ~ wt * hp", method="lm", weights="carb"),
    ),
]
