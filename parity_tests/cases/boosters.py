"""xgboost, Cubist and parRF, and the importance and out-of-bag scores of forests."""

import numpy as np

from parity_tests import tables
from parity_tests.cases.case import Case, numbered
from pyref.protocol import Control, Fit, Split, Study, Train
from pyref.studies.clay.data import read_finnish

CV = Control(method="cv", number=2)
KEPT = Control(method="cv", number=2, save_predictions="all", return_resamp="all")
RANDOM = Control(method="cv", number=2, search="random")
NONE, OOB = Control(method="none"), Control(method="oob")

ONE_BOOSTER = {
    "nrounds": [12],
    "max_depth": [3],
    "eta": [0.2],
    "gamma": [0.5],
    "colsample_bytree": [0.7],
    "min_child_weight": [2],
    "subsample": [0.8],
}
BOOSTERS = ONE_BOOSTER | {"nrounds": [15, 4, 9], "eta": [0.4, 0.1]}
# eta changes nothing, so every score ties.
PENALTIES = {"eta": [0.9, 0.1], "alpha": [2], "nrounds": [6], "lambda": [3, 0]}
RULES = {"neighbors": [3, 0, 9, 1], "committees": [4, 1]}
FEW_TREES = {"ntree": 15}
PERMUTED = FEW_TREES | {"importance": True}


GIVEN = [
    {"method": "xgbTree", "tune_grid": BOOSTERS},
    {"method": "xgbLinear", "tune_grid": PENALTIES},
    {"method": "cubist", "tune_grid": RULES},
]
FORESTS = [
    {"method": "parRF", "arguments": PERMUTED, "tune_length": 2},
    {"method": "rf", "arguments": PERMUTED, "control": NONE},
    {"method": "rf", "arguments": FEW_TREES, "control": NONE},
    {"method": "rf", "arguments": FEW_TREES, "control": OOB},
    {"method": "parRF", "arguments": PERMUTED, "control": OOB, "metric": "Rsquared"},
]
DEFAULT = [
    {"method": "xgbTree", "tune_length": 2},
    {"method": "xgbLinear", "tune_length": 2},
    {"method": "cubist"},
]
AT_RANDOM = [
    *({"method": name, "control": RANDOM, "tune_length": 2} for name in ("xgbTree", "xgbLinear")),
    {"method": "cubist", "control": RANDOM, "tune_length": 3},
    {"method": "parRF", "control": RANDOM, "arguments": FEW_TREES, "importance": False},
]
CORNERS = [
    {"method": "xgbLinear", "control": NONE, "arguments": {"max_depth": 2, "subsample": 0.6}},
    {"method": "xgbTree", "tune_grid": ONE_BOOSTER, "arguments": {"reg_lambda": 4, "seed": 3}},
    {"method": "xgbTree", "tune_grid": ONE_BOOSTER | {"gamma": [1e9], "subsample": [1, 0.9]}},
    {"method": "cubist", "tune_grid": RULES, "arguments": {"rules": 2, "unbiased": True}},
    {"method": "cubist", "tune_grid": {"committees": [2], "neighbors": [4]}, "control": NONE},
    *(own | {"control": KEPT, "pre_process": ["center", "scale"]} for own in GIVEN),
]
DIRECT = [
    {"method": "xgbTree", "arguments": {"nrounds": 10, "subsample": 0.7, "colsample_bynode": 0.6}},
    {"method": "cubist"},
    {"method": "cubist", "arguments": {"committees": 3, "neighbors": 5, "extrapolation": 5}},
]


def study(seed, formula, tunings, **shared):
    shared = {"formula": formula, "control": CV, "importance": True} | shared
    fits = numbered(Fit, DIRECT, formula=formula)
    return Study(seed=seed, steps=[Split(), *fits, *numbered(Train, tunings, **shared)])


def weighted():
    table = tables.smooth()
    return table.assign(w=np.arange(len(table)) % 5 / 2)


def holed_numbers():
    """R's xgboost takes no factors without a formula, and caret no missing values with one."""
    table = tables.tied(8, 120)
    holes = np.random.RandomState(9).uniform(size=table.shape) < 0.15
    return table.mask(holes).assign(y=table["y"])


def random_boosters(seed):
    """A generated table, and on it xgboost and Cubist with random settings."""
    source = np.random.RandomState(seed)
    make = [tables.tied, tables.smooth, tables.factors, tables.holed, tables.adjacent][seed % 5]
    table = make(seed, int(source.randint(20, 600)))
    shares = ("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode", "eta")
    sizes = ("gamma", "min_child_weight", "reg_lambda", "reg_alpha", "max_delta_step")
    booster = {
        **{name: source.uniform(0.3, 1) for name in shares},
        **{name: source.uniform(0, 4) for name in sizes},
        "nrounds": int(source.randint(1, 40)),
        "max_depth": int(source.randint(0, 8)),
        "max_bin": int(source.choice([256, 256, 7])),
    }
    rules = {
        "committees": int(source.randint(1, 12)),
        "neighbors": int(source.randint(0, 10)),
        "rules": int(source.choice([100, 100, 3])),
        "unbiased": bool(source.randint(2)),
        "extrapolation": float(source.choice([100, 10, 0])),
    }
    drawn = [{"method": "xgbTree", "arguments": booster}, {"method": "cubist", "arguments": rules}]
    return table, Study(seed=seed, steps=[Split(), *numbered(Fit, drawn, formula="y ~ .")])


CASES = [
    Case("boosters-turkish", tables.turkish, study(61, "Cu ~ .", DEFAULT + FORESTS)),
    Case("boosters-finnish", read_finnish, study(62, "su ~ . - site", GIVEN + FORESTS)),
    Case("boosters-boston", "boston", study(63, "medv ~ .", GIVEN + FORESTS, interface="xy")),
    Case("boosters-mtcars", "mtcars", study(64, "mpg ~ .", AT_RANDOM)),
    Case("boosters-tied", tables.tied, study(65, "y ~ .", CORNERS + FORESTS)),
    Case("boosters-factors", tables.factors, study(66, "y ~ .", GIVEN + FORESTS)),
    Case("boosters-holed", holed_numbers, study(67, "y ~ .", GIVEN, interface="xy")),
    Case("boosters-holed-factors", tables.holed, study(68, "y ~ .", GIVEN[2:], interface="xy")),
    Case("boosters-weighted", weighted, study(69, "y ~ . - w", GIVEN[:2], weights="w")),
]
