"""The studies that hold `var_imp` to caret's `varImp`, by each model's measure or by the filter."""

import numpy as np

from parity_tests import tables
from parity_tests.cases.case import Case
from pyref.protocol import Control, Split, Study, Train
from pyref.studies.clay.data import read_finnish

TUNINGS = {
    "lm": {"intercept": [True]},
    "gbm": {"n.trees": [20], "interaction.depth": [2], "shrinkage": [0.1], "n.minobsinnode": [3]},
    "earth": {"nprune": [5], "degree": [2]},
    "pls": {"ncomp": [3]},
    "pcr": {"ncomp": [2]},
    "knn": {"k": [4]},
    "svmRadial": {"sigma": [0.1], "C": [1]},
}
OWN_MEASURE = ["lm", "gbm", "earth", "pls"]


def study(formula, methods=tuple(TUNINGS), **shared):
    shared |= {"formula": formula, "control": Control(method="none"), "importance": True}
    steps = [Train(name=name, method=name, tune_grid=TUNINGS[name], **shared) for name in methods]
    return Study(seed=71, steps=[Split(p=0.9), *steps])


def one_factor():
    """With just one factor, caret's filter sees the numbers as R prints them."""
    table = tables.terms()[["u", "k", "f", "flag", "y"]].astype({"flag": float})
    return table.assign(tiny=table["y"] * table["u"] * 1e-9, wide=np.square(table["y"] * 40) - 9e3)


CASES = [
    Case("importance-turkish", tables.turkish, study("Cu ~ .", pre_process=["range"])),
    Case("importance-finnish", read_finnish, study("su ~ . - site", interface="xy")),
    Case("importance-boston", "boston", study("medv ~ .", ["lm", "earth", "pls", "knn"])),
    Case("importance-mtcars", "mtcars", study("mpg ~ .")),
    Case("importance-tied", tables.tied, study("y ~ .", [*OWN_MEASURE, "knn"])),
    Case("importance-factors", tables.factors, study("y ~ .", [*OWN_MEASURE, "knn"])),
    Case("importance-factors-xy", tables.factors, study("y ~ .", ["pcr"], interface="xy")),
    Case("importance-one-factor", one_factor, study("y ~ .", ["knn"])),
    Case("importance-weights", tables.terms, study("y ~ . - k", ["lm", "gbm"], weights="k")),
    Case("importance-holed", tables.holed, study("y ~ .", ["gbm"], interface="xy")),
]
