"""The studies that hold glm, glmnet, ridge, lasso and enet to R."""

import numpy as np
import pandas as pd

from parity_tests import tables
from parity_tests.cases.case import Case, numbered
from pyref.protocol import Control, Fit, Split, Study, Train
from pyref.studies.clay.data import read_finnish

CV = Control(method="cv", number=3)
RANDOM = Control(method="cv", number=3, search="random")
ONE_SE = Control(method="cv", number=3, selection_function="oneSE", return_resamp="all")

GIVEN_GRIDS = {
    # The penalties lie beyond both ends of the path too, where candidates tie.
    "glmnet": {"alpha": [1, 0, 0.3], "lambda": [0.5, 0, 1e-7, 1e6, 2]},
    "ridge": {"lambda": [2, 0.01]},
    "lasso": {"fraction": [0.6, 0, 1]},
    "enet": {"lambda": [0.5, 0.001], "fraction": [1, 0.2, 0.7]},
}
FAMILIES = [
    {"family": "Gamma", "link": "log"},
    {"family": "poisson"},
    {"family": "quasipoisson", "link": "sqrt"},
    {"family": "gaussian", "link": "log", "epsilon": 1e-10, "maxit": 50},
    {"family": "inverse.gaussian", "link": "log"},
]


def default(method, **own):
    return {"method": method, "control": CV, "importance": True, **own}


def given(method, **own):
    return default(method, control=ONE_SE, tune_grid=GIVEN_GRIDS[method], **own)


def at_random(method):
    return default(method, control=RANDOM)


def study(seed, formula, tunings, fits=(), **shared):
    steps = numbered(Train, tunings, formula=formula, **shared) + numbered(
        Fit, fits, formula=formula
    )
    return Study(seed=seed, steps=[Split(p=0.9), *steps])


def direct(method, *settings):
    return [{"method": method, "arguments": own} for own in settings]


def weighted(table):
    return lambda: table().assign(w=lambda rows: np.arange(len(rows)) % 4 / 2 + 0.25)


def correlated(seed=8, n=60, p=8):
    """Synthetic columns that share a cause, on unlike scales, so that slopes leave the path too."""
    source = np.random.RandomState(seed)
    x = source.uniform(-1, 1, (n, p)) + source.uniform(-3, 3, (n, 1))
    y = 40 + 3 * x[:, 0] - 4 * x[:, 1] + x[:, 2] * x[:, 2] / 4 + source.uniform(-2, 2, n)
    scales = source.choice([0.125, 1, 30], p)
    return pd.DataFrame(x * scales + scales).add_prefix("x").assign(y=y)


DEFAULTS = [default(method) for method in ["glm", *GIVEN_GRIDS]]
PENALISED_FITS = [
    *direct(
        "glmnet",
        {"alpha": 0.2, "lam": 0.3, "standardize": False, "nlambda": 30},
        {"lam": 0.01, "intercept": False, "lambda_min_ratio": 0.003, "thresh": 1e-10},
    ),
    *direct("enet", {"lam": 0.1, "fraction": 0.4, "normalize": False}, {"intercept": False}),
]

CASES = [
    Case(
        "penalised-turkish",
        tables.turkish,
        study(61, "Cu ~ .", [*DEFAULTS, default("glm", arguments=FAMILIES[0])]),
    ),
    Case(
        "penalised-finnish",
        read_finnish,
        study(62, "su ~ . - site", [*map(at_random, GIVEN_GRIDS)], direct("glm", *FAMILIES[:2])),
    ),
    Case(
        "penalised-boston",
        "boston",
        study(
            63,
            "medv ~ .",
            [default("glm"), default("glmnet", tune_length=7), given("enet"), default("lasso")],
            direct("glm", {"family": "Gamma"}, *FAMILIES[2:]),
            interface="xy",
            pre_process=["center", "scale"],
        ),
    ),
    Case(
        "penalised-mtcars",
        "mtcars",
        study(
            64,
            "mpg ~ .",
            [*map(given, GIVEN_GRIDS), given("lasso", arguments={"normalize": False})],
            [*PENALISED_FITS, *direct("glm", {"family": "inverse.gaussian"})],
            interface="xy",
        ),
    ),
    Case(
        "penalised-tied",
        weighted(tables.tied),
        study(
            65,
            "y ~ . - w",
            [
                default("glm", weights="w"),
                default("glm", weights="w", arguments={"family": "poisson"}),
                default("glmnet", weights="w"),
                given("glmnet"),
            ],
        ),
    ),
    Case(
        "penalised-factors",
        tables.factors,
        study(66, "y ~ .", [default("glm"), default("glmnet")], direct("glm", {})),
    ),
    Case(
        "penalised-holed",
        tables.holed,
        study(
            69,
            "y ~ depth + grade",
            [default("glm", interface="xy"), *map(at_random, GIVEN_GRIDS)],
            na_action="omit",
        ),
    ),
    Case(
        "penalised-formula",
        tables.terms,
        study(
            67,
            "y ~ u*f + sqrt(`w (%)`) + o + flag",
            [
                default("glm", arguments=FAMILIES[0]),
                default("glmnet"),
                default("enet"),
            ],
            [*direct("glm", FAMILIES[0]), *PENALISED_FITS[::2]],
        ),
    ),
    Case(
        "penalised-wide",
        lambda: correlated(n=24, p=30),
        study(68, "y ~ .", [default("glmnet"), default("lasso"), given("enet")]),
    ),
]
