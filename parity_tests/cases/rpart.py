"""The studies that hold `RPart` and `BaggedTrees` to rpart, ipred and caret's tuning of them."""

import numpy as np

from parity_tests import tables
from parity_tests.cases.case import Case
from pyref.protocol import Control, Fit, Split, Study, Train
from pyref.studies.clay.data import read_finnish

CV = {"method": "cv", "number": 3}
AS_IN_RPART = {"xval": 10, "post_prune": False}
FITS = {
    "default": ("rpart", AS_IN_RPART),
    "pruned": ("rpart", {"xval": 4, "cp": 0.02, "minbucket": 3}),
    "shallow": ("rpart2", {"xval": 3, "maxdepth": 3, "minsplit": 5, "usesurrogate": 1}),
    "bag": ("treebag", {"nbagg": 3, "xval": 10, "minsplit": 8, "cp": 0.001}),
}
TUNINGS = {
    "default": ("rpart", {"control": Control(number=3), "importance": True}),
    "long": ("rpart", {"control": Control(**CV, selection_function="oneSE"), "tune_length": 40}),
    "random": ("rpart", {"control": Control(**CV, search="random"), "tune_length": 5}),
    "given": (
        "rpart",
        {
            "control": Control(**CV, return_resamp="all"),
            "tune_grid": {"cp": [0.05, 0.002, 0.01]},
            "arguments": {"minsplit": 6, "maxdepth": 5},
        },
    ),
    "depths": ("rpart2", {"control": Control(**CV), "tune_length": 5, "importance": True}),
    "random depths": ("rpart2", {"control": Control(**CV, search="random"), "tune_length": 4}),
    "given depths": (
        "rpart2",
        {
            "control": Control(**CV, save_predictions="final"),
            "tune_grid": {"maxdepth": [4, 20, 1, 2, 12]},
            "arguments": {"minbucket": 3, "cp": 0.005},
        },
    ),
    "bag": ("treebag", {"control": Control(**CV), "arguments": {"nbagg": 4}, "importance": True}),
    "out of bag": ("treebag", {"control": Control(method="oob")}),
}


def tree_study(formula, seed, tunings, **shared):
    fits = [
        Fit(name=f"fit {name}", formula=formula, method=method, arguments=own)
        for name, (method, own) in FITS.items()
    ]
    trainings = [
        Train(name=name, formula=formula, method=TUNINGS[name][0], **TUNINGS[name][1], **shared)
        for name in tunings
    ]
    return Study(seed=seed, steps=[Split(), *fits, *trainings])


def with_weights(table, seed=0):
    """Synthetic weights in tenths, a few of them 0."""
    return table.assign(weight=np.random.RandomState(seed).randint(0, 14, len(table)) / 10)


def random_trees(seed):
    """A generated table, and on it a tree, a bag and a weighted tuning with random settings."""
    source = np.random.RandomState(seed)
    make = [tables.tied, tables.holed, tables.factors, tables.holed, tables.adjacent][seed % 5]
    table = with_weights(make(seed, int(source.randint(30, 300))), seed)
    # ipred cannot predict a row that lacks every predictor.
    table = table.dropna(how="all", subset=table.columns[:-2])
    drawn = {
        "minsplit": int(source.choice([2, 5, 20])),
        "minbucket": int(source.choice([1, 2, 7])),
        "maxcompete": int(source.choice([0, 1, 2, 4])),
        "maxsurrogate": int(source.choice([0, 1, 2, 5])),
        "usesurrogate": int(source.choice([0, 1, 2, 2])),
        "surrogatestyle": int(source.randint(2)),
        "maxdepth": int(source.choice([2, 5, 30, 30])),
    }
    cp = {"cp": float(source.choice([0, 1e-3, 1e-2]))}
    formula = "y ~ . - weight"
    steps = [
        Split(),
        Fit(name="tree", formula=formula, method="rpart", arguments=drawn | cp | AS_IN_RPART),
        Fit(name="bag", formula=formula, method="treebag", arguments=drawn | cp | {"nbagg": 2}),
        Train(
            name="weighted",
            formula=formula,
            method="rpart",
            interface="xy",
            weights="weight",
            control=Control(method="cv", number=2),
            tune_grid={"cp": [cp["cp"]]},
            arguments=drawn,
        ),
    ]
    return table, Study(seed=seed, steps=steps)


DUMMIES = ["default", "bag", "given depths", "out of bag"]
CASES = [
    Case("rpart-turkish", tables.turkish, tree_study("Cu ~ .", 51, TUNINGS)),
    Case("rpart-finnish", read_finnish, tree_study("su ~ . - site", 52, ["random", "depths"])),
    Case("rpart-boston", "boston", tree_study("medv ~ .", 53, ["long", "depths", "bag"])),
    Case("rpart-mtcars", "mtcars", tree_study("mpg ~ .", 54, ["long", "given", "given depths"])),
    Case("rpart-tied", tables.tied, tree_study("y ~ .", 55, ["given", "random depths", "bag"])),
    Case("rpart-factors", tables.factors, tree_study("y ~ .", 56, DUMMIES)),
    Case("rpart-holed", tables.holed, tree_study("y ~ .", 57, TUNINGS, interface="xy")),
    Case(
        "rpart-weighted",
        lambda: with_weights(tables.holed()),
        tree_study("y ~ . - weight", 58, ["given", "depths"], interface="xy", weights="weight"),
    ),
]
