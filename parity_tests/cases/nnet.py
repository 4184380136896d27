"""The studies that hold `NNet` and `AvNNet` to R's weights, bit for bit."""

import numpy as np

from parity_tests import tables
from parity_tests.cases.case import Case
from pyref.protocol import Control, Fit, Split, Study, Train
from pyref.studies.clay.data import read_finnish

LINEAR = {"linout": True}
FITS = [
    ("nnet", {"size": 3, **LINEAR}),
    ("nnet", {"size": 2, "decay": 0.01, "skip": True, "rang": 0.1, "maxit": 1000, **LINEAR}),
    ("nnet", {"size": 0, "skip": True, "reltol": 1e-14, **LINEAR}),
    ("avNNet", {"size": 1, "decay": 0.1, "repeats": 2, "bag": True, **LINEAR}),
]
CV = {"method": "cv", "number": 3}
SCALED = {"pre_process": ["center", "scale"]}
TUNINGS = {
    "default": {"method": "nnet", "control": Control(number=2), "arguments": LINEAR, **SCALED},
    "given": {
        "method": "nnet",
        "control": Control(**CV, selection_function="oneSE", return_resamp="all"),
        "tune_grid": {"decay": [0.5, 0.001], "size": [4, 2]},
        "pre_process": ["range"],
        "arguments": {"skip": True, "maxit": 40, "max_nwts": 2000, **LINEAR},
    },
    "random": {
        "method": "nnet",
        "control": Control(**CV, search="random"),
        "tune_length": 2,
        "arguments": {"maxit": 30, **LINEAR},
    },
    "averaged": {
        "method": "avNNet",
        "control": Control(**CV),
        "tune_length": 2,
        "arguments": {"repeats": 2, **LINEAR},
        **SCALED,
    },
    "bagged": {
        "method": "avNNet",
        "control": Control(**CV),
        "tune_grid": {"bag": [True, False], "size": [1], "decay": [0.1]},
        "arguments": LINEAR,
    },
    "averaged at random": {
        "method": "avNNet",
        "control": Control(**CV, search="random"),
        "tune_length": 3,
        "arguments": {"repeats": 2, "maxit": 20, **LINEAR},
        **SCALED,
    },
}


def study(formula, seed, tunings, fits=FITS, ranked=("nnet", "avNNet"), **shared):
    steps = [
        Fit(name=f"{method} {i}", formula=formula, method=method, arguments=own)
        for i, (method, own) in enumerate(fits)
    ]
    for name in tunings:
        own = TUNINGS[name] | shared
        steps.append(Train(name=name, formula=formula, importance=own["method"] in ranked, **own))
    return Study(seed=seed, steps=[Split(), *steps])


def shares():
    """A synthetic target within 0 to 1, for the logistic output, and case weights with zeros."""
    table = tables.smooth()
    return table.assign(y=(table["y"] + 40) / 80, w=np.arange(len(table)) % 4 / 3)


LOGISTIC_FITS = [
    ("nnet", {"size": 4}),
    ("nnet", {"size": 3, "abstol": 0.1, "skip": True}),
    ("nnet", {"size": 2, "maxit": 0}),
    ("nnet", {"size": 2, "maxit": 1}),
    ("nnet", {"size": 2, "rang": 0, "reltol": 0.01}),
    ("avNNet", {"size": 2}),
]


def random_networks(seed):
    """A generated table, and on it networks with random settings."""
    source = np.random.RandomState(seed)
    make = [tables.tied, tables.smooth, tables.factors, tables.terms][seed % 4]
    table = make(seed, int(source.randint(60, 300)))
    if seed % 3 == 0:
        table["y"] = (table["y"] - table["y"].min()) / np.ptp(table["y"])

    def drawn():
        size = int(source.randint(0, 12))
        return {
            "size": size,
            "skip": size == 0 or bool(source.randint(2)),
            "linout": bool(seed % 3 or source.randint(2)),
            "decay": float(source.choice([0, 0, 1e-4, 0.1, 5])),
            "rang": float(source.choice([0.7, 0.7, 0.01, 5])),
            "maxit": int(source.choice([100, 100, 7, 600])),
            "abstol": float(source.choice([1e-4, 0, 1])),
            "reltol": float(source.choice([1e-8, 0, 1e-3])),
        }

    fits = [("nnet", drawn()) for _ in range(4)]
    fits.append(("avNNet", drawn() | {"repeats": 2, "bag": bool(source.randint(2))}))
    return table, study("y ~ .", seed, [], fits)


CASES = [
    Case("nnet-turkish", tables.turkish, study("Cu ~ .", 61, TUNINGS)),
    Case("nnet-finnish", read_finnish, study("su ~ . - site", 62, ["given", "bagged"])),
    Case("nnet-boston", "boston", study("medv ~ .", 63, ["default", "bagged"], interface="xy")),
    Case("nnet-mtcars", "mtcars", study("mpg ~ . - carb", 64, ["given", "bagged"], weights="carb")),
    Case("nnet-tied", tables.tied, study("y ~ .", 65, ["random", "averaged"])),
    Case(
        "nnet-factors-xy",
        tables.factors,
        study("y ~ .", 66, ["given", "bagged"], [], ranked=["avNNet"], interface="xy"),
    ),
    Case("nnet-formula", tables.terms, study("log(y) ~ u*f + `w (%)` + o + flag", 67, ["given"])),
    Case(
        "nnet-logistic",
        shares,
        study("y ~ . - w", 68, ["default", "bagged"], LOGISTIC_FITS, weights="w", arguments={}),
    ),
]
