"""The studies that hold knn, pls and pcr to R."""

import numpy as np
import pandas as pd

from parity_tests import tables
from parity_tests.cases.case import Case
from pyref.protocol import Control, Fit, Split, Study, Train
from pyref.studies.clay.data import read_finnish

CV = {"method": "cv", "number": 3}
GRIDS = {"knn": {"k": [8, 3, 4]}, "pls": {"ncomp": [3, 1]}, "pcr": {"ncomp": [2, 3, 1]}}
FITS = {
    "knn": [{}],  # one neighbour would put real targets in a reference, so the fuzz covers it
    "pls": [{"ncomp": 3}, {"ncomp": 2, "center": False}],
    "pcr": [{"ncomp": 3}, {"ncomp": 2, "center": False}],
}


def steps_of(method, formula, tunings, **shared):
    settings = {
        "default": {"control": Control(number=3)},
        "given": {
            "control": Control(**CV, return_resamp="all", selection_function="oneSE"),
            "tune_grid": GRIDS[method],
            "pre_process": ["center", "scale"],
        },
        "random": {"control": Control(**CV, search="random"), "tune_length": 3},
        "none": {"control": Control(method="none")},
        "scaled": {"control": Control(**CV), "tune_length": 20, "arguments": {"scale": True}},
    }
    return [
        Train(name=f"{method} {name}", formula=formula, method=method, **settings[name] | shared)
        for name in tunings
    ]


def study(formula, seed, tunings, methods=tuple(GRIDS), **shared):
    steps = [Split(p=0.85)]
    for method in methods:
        steps += steps_of(method, formula, tunings, **shared)
        steps += [
            Fit(name=f"{method} {i}", formula=formula, method=method, arguments=own)
            for i, own in enumerate(FITS[method])
        ]
    return Study(seed=seed, steps=steps)


def lattice(seed=8, n=150):
    """Tenths, whose distances tie exactly or but for rounding, and some that miss by a little."""
    source = np.random.RandomState(seed)
    x = source.randint(0, source.randint(3, 12), (n, 3)) / 10
    x[:, 0] += source.randint(0, 4, n) * source.choice([0, 2e-6])
    return pd.DataFrame(x, columns=["a", "b", "c"]).assign(y=x[:, 0] + source.uniform(size=n))


LINEAR = ("pls", "pcr")
CASES = [
    Case("projections-turkish", tables.turkish, study("Cu ~ .", 61, ["default", "random"])),
    Case(
        "projections-finnish", read_finnish, study("su ~ . - site", 62, ["given"], interface="xy")
    ),
    Case("projections-boston", "boston", study("medv ~ .", 63, ["given", "random"])),
    Case("projections-mtcars", "mtcars", study("mpg ~ .", 64, ["default", "none"])),
    Case("projections-scaled", "boston", study("medv ~ .", 65, ["scaled"], LINEAR)),
    Case("projections-tied", tables.tied, study("y ~ .", 66, ["default"])),
    Case("projections-factors", tables.factors, study("y ~ .", 67, ["default"])),
    Case(
        "projections-factors-xy",
        tables.factors,
        study("y ~ .", 68, ["default"], LINEAR, interface="xy"),
    ),
    Case(
        "projections-formula",
        tables.terms,
        study("log(y) ~ u*f + sqrt(`w (%)`) + o + flag - 1", 69, ["given"]),
    ),
    Case("projections-lattice", lattice, study("y ~ .", 70, ["given", "random"], ["knn"])),
]
