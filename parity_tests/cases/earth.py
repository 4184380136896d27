"""The studies that hold `Earth` to R's earth, and to caret's tuning of it."""

import numpy as np
import pandas as pd

from parity_tests import tables
from parity_tests.cases.case import Case
from pyref.protocol import Control, Fit, Split, Study, Train
from pyref.studies.clay.data import read_finnish

SETTINGS = [
    {},
    {"degree": 2},
    {"degree": 3},
    {"degree": 2, "nprune": 5, "penalty": -1, "minspan": 1, "endspan": 1},
    {"degree": 3, "nk": 40, "thresh": 1e-5, "fast_k": 5, "fast_beta": 0.5, "adjust_endspan": 0.5},
    {"degree": 2, "minspan": -4, "fast_k": 0, "penalty": 1.5},
    {"nk": 3},
    {"nk": 2},
]


def earth_fits(formula):
    return [
        Fit(name=f"earth {i}", formula=formula, method="earth", arguments=own)
        for i, own in enumerate(SETTINGS)
    ]


def earth_tunings(formula, interface="formula"):
    cv = {"method": "cv", "number": 4}
    tunings = {
        "default": {"control": Control(number=5)},
        "long": {"control": Control(**cv, selection_function="oneSE"), "tune_length": 30},
        "given": {
            "control": Control(**cv, save_predictions="all", return_resamp="all"),
            "tune_grid": {"degree": [3, 1, 2], "nprune": [9, 2, 40, 30, 5]},
        },
        "one size": {"control": Control(**cv), "tune_grid": {"nprune": [6], "degree": [2, 1]}},
        "random": {"control": Control(**cv, search="random"), "tune_length": 6},
        "none": {"control": Control(method="none"), "arguments": {"minspan": 3}},
    }
    return [
        Train(name=f"earth {name}", formula=formula, method="earth", interface=interface, **own)
        for name, own in tunings.items()
    ]


def earth_study(formula, seed, interface="formula"):
    """A split, direct fits of degrees 1 to 3, and caret's default, given and random grids."""
    steps = [Split(), *earth_fits(formula), *earth_tunings(formula, interface)]
    return Study(seed=seed, steps=steps)


def rounded(seed, n):
    """Synthetic measurements to few digits, on unlike scales, with a ratio and a rescaled copy."""
    source = np.random.RandomState(seed)
    a, b = source.randint(5, 60, n) * 1.0, source.randint(10, 200, n) / 10
    c, flag = source.randint(-8, 9, n) / 4, source.randint(0, 2, n) * 1.0
    y = np.maximum(a - 30, 0) * flag + b * abs(c) + source.randint(0, 40, n) / 10
    columns = {"a": a, "b": b, "ratio": a / b, "c": c, "flag": flag, "feet": b / 0.3048}
    return pd.DataFrame(columns).assign(y=y)


def balanced(seed, n):
    """A full factorial design and a symmetric target, so that many terms tie in pruning."""
    source = np.random.RandomState(seed)
    x = np.indices([3 + n % 5] * 3).reshape(3, -1).T * 1.0
    a, b, c = source.randint(1, 5, 3)
    y = (a * x**3 + b * (x % 2)).sum(axis=1) + c * (x.prod(axis=1) % 7)
    return pd.DataFrame(x, columns=["p", "q", "r"]).assign(y=y)


def random_splines(seed):
    """A generated table with ties, and on it each degree by default and with random settings."""
    source = np.random.RandomState(seed)
    make = [tables.tied, rounded, tables.factors, tables.terms, balanced][seed % 5]
    table = make(seed, int(source.randint(30, 400)))
    drawn = {
        "degree": int(source.randint(1, 4)),
        "nk": int(source.randint(5, 50)),
        "thresh": float(source.choice([0, 1e-4, 1e-3, 1e-2])),
        "minspan": int(source.choice([0, 0, 1, 3, -5])),
        "endspan": int(source.choice([0, 0, 1, 4])),
        "fast_k": int(source.choice([20, 0, 1, 6])),
        "fast_beta": float(source.choice([1, 0, 2.5])),
    }
    fits = [
        *earth_fits("y ~ .")[:3],
        Fit(name="drawn", formula="y ~ .", method="earth", arguments=drawn),
    ]
    return table, Study(seed=seed, steps=fits if make is balanced else [Split(), *fits])


CASES = [
    Case("earth-turkish", tables.turkish, earth_study("Cu ~ .", seed=41)),
    Case("earth-finnish", read_finnish, earth_study("su ~ . - site", seed=48)),
    Case("earth-boston", "boston", earth_study("medv ~ .", seed=42)),
    Case("earth-mtcars", "mtcars", earth_study("mpg ~ .", seed=43)),
    Case("earth-tied", tables.tied, earth_study("y ~ .", seed=44)),
    Case("earth-factors", tables.factors, earth_study("y ~ .", seed=45)),
    Case("earth-factors-xy", tables.factors, earth_study("y ~ .", seed=46, interface="xy")),
    Case(
        "earth-formula",
        tables.terms,
        earth_study("log(y) ~ u*f + sqrt(`w (%)`) + o + flag", seed=47),
    ),
]
