"""Cases for support vector regression: the bare optimum, and caret's kernlab methods."""

import numpy as np
import pandas as pd

from parity_tests import tables
from parity_tests.cases.case import Case, numbered
from pyref.protocol import Control, Fit, Repeat, Split, Stack, Study, SupportVectors, Train

KERNLAB_METHODS = ("svmRadial", "svmRadialCost", "svmRadialSigma", "svmLinear", "svmPoly")
KERNLAB_TOL = 1e-3
FOLDS = Control(method="cv", number=3, save_predictions="final")
POLYNOMIAL = {"kernel": "poly", "degree": 2, "coef0": 0.5}
SITE = {"inputs": ["x", "y", "z"], "target": "N", "gamma": 1 / 18, "C": 150, "epsilon": 0.002}


def site(n_rows=300, seed=8):
    """Synthetic boreholes, with each column divided by its maximum, so two barely vary."""
    source = np.random.RandomState(seed)
    holes = source.randint(-3000, 3000, (n_rows // 5, 2))
    east, north = holes[source.randint(0, len(holes), n_rows)].T
    depth = source.randint(2, 80, n_rows) / 2
    blows = 5 + depth + east // 600 % 7 + source.randint(0, 40, n_rows)
    table = pd.DataFrame({"x": 310_000 + east, "y": 680_000 + north, "z": depth, "N": blows})
    return table / table.max()


def optima(name, table, settings, **shared):
    """The same steps against kernlab and Octave, which alone can leave out the bias."""
    first = settings[0]
    in_r = [*settings, first | {"tol": KERNLAB_TOL}]
    unbiased = [own | {"bias": False} for own in settings if own.get("kernel") != "linear"]
    studies = {
        "r": Study(seed=1, steps=numbered(SupportVectors, in_r, **shared)),
        "octave": Study(
            seed=1, stream="MATLAB", steps=numbered(SupportVectors, in_r + unbiased, **shared)
        ),
    }
    return [Case(f"svr-{name}-{engine}", table, study) for engine, study in studies.items()]


def tuned(formula, control=FOLDS, methods=KERNLAB_METHODS, label="", **settings):
    shared = {"formula": formula, "control": control, "tune_length": 2} | settings
    return [Train(name=method + label, method=method, **shared) for method in methods]


def every_method(name, table, target, seed, **study):
    formula = f"{target} ~ ."
    refit = Fit(name="refit", formula=formula, method="svmRadial", tuned_by="svmRadial")
    steps = [Split(), *tuned(formula), refit]
    return Case(f"kernlab-{name}", table, Study(seed=seed, steps=steps, **study))


def direct_fits():
    settings = [
        {"formula": "y ~ ."},
        {"formula": "y ~ u*f + log(k)", "arguments": {"C": 5, "epsilon": 0.3}},
        {"formula": "y ~ f + g + o", "arguments": {"sigma": 0.4}},
        {"formula": "y ~ flag + u + k", "arguments": {"scaled": False}},
        {"formula": "y ~ u", "method": "svmLinear"},
        {"formula": "y ~ u + g", "method": "svmPoly", "arguments": {"degree": 3, "offset": 2}},
    ]
    return numbered(Fit, settings, method="svmRadial")


def search_steps():
    random = FOLDS.model_copy(update={"search": "random"})
    one_se = Control(method="boot", number=4, selection_function="oneSE")
    inner = [
        Fit(name="lm", formula="y ~ .", method="lm"),
        Fit(name="svm", formula="y ~ .", method="svmRadial"),
        Stack(name="stack", members=["lm", "svm"], weights_from="test"),
    ]
    return [
        Split(p=0.6),
        *tuned("y ~ .", random, [name for name in KERNLAB_METHODS if name != "svmLinear"]),
        # Large costs share one linear optimum, and the solver's error would choose among them.
        *tuned("y ~ .", random, ["svmLinear"], tune_length=1),
        *tuned("y ~ .", one_se, ["svmRadialSigma"], " long", tune_length=7, interface="xy"),
        *tuned("y ~ .", one_se, ["svmPoly"], " long", tune_length=4, arguments={"epsilon": 0.2}),
        *tuned("y ~ .", Control(method="none"), KERNLAB_METHODS[:3], " once", tune_length=1),
        Stack(name="stack", members=["svmRadial", "svmLinear"]),
        Repeat(name="again", seeds=[1, 2], steps=inner),
    ]


CASES = [
    *optima(
        "turkish",
        tables.turkish,
        [{"C": 50, "gamma": 1e-3}, {"C": 0.01, "kernel": "linear"}, {"gamma": 1e-4, **POLYNOMIAL}],
        inputs=["N60", "wn", "LL", "PI"],
        target="Cu",
        training_rows=list(range(0, 213, 2)),
        C=10,
        epsilon=4,
    ),
    *optima(
        "boston",
        "boston",
        [{"gamma": 0.05}, {"C": 0.05, "kernel": "linear"}],
        inputs=["rm", "lstat", "ptratio", "chas"],
        target="medv",
        training_rows=list(range(400)),
        C=10,
        epsilon=1,
    ),
    *optima(
        "tied",
        tables.tied,
        [
            {"gamma": 0.1},
            {"epsilon": 0},
            {"C": 1e-3, "training_rows": [3, 3, *range(60, 20, -1)]},
            {"kernel": "linear"},
            {"gamma": 0.01, **POLYNOMIAL},
        ],
        inputs=["a", "flat", "b", "sum", "c", "copy"],
        target="y",
        C=2,
        epsilon=0.5,
    ),
    *optima("site", site, [SITE]),
    every_method("turkish", tables.turkish, "Cu", 51, sample_kind="Rounding"),
    every_method("boston", "boston", "medv", 52),
    every_method("tied", tables.tied, "y", 53),
    every_method("factors", tables.factors, "y", 54),
    Case("kernlab-formulas", tables.terms, Study(seed=55, steps=[Split(), *direct_fits()])),
    Case("kernlab-searches", tables.smooth, Study(seed=56, steps=search_steps())),
]
