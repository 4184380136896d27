"""Generalised linear models, glmnet, and elasticnet's ridge, lasso and enet."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.methods.record import NO_PARAMETER, Method, expand_grid, powers
from pyref.core.arrays import Floats
from pyref.core.design import Design
from pyref.models.glm import GLM
from pyref.models.penalised import ENet, GLMNet
from pyref.random import RRandom


class _Respelled(Method):
    """Python reserves `lambda`, so the estimators call it `lam`."""

    def build(self, tuning: Mapping[str, Any], *others: Any, **named: Any) -> Any:
        ours = {"lam" if name == "lambda" else name: value for name, value in tuning.items()}
        return super().build(ours, *others, **named)

    def free_arguments(self) -> list[str]:
        return [name for name in super().free_arguments() if name != "lam"]


def _untuned(*_: object) -> pd.DataFrame:
    return expand_grid({NO_PARAMETER: "none"})


def _test_statistics(model: GLM) -> pd.Series:
    return model.summary().iloc[1:, 2].abs()


def _glmnet(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    """The inner penalties of a short path, which may have ended early."""
    path = GLMNet(alpha=0.5, nlambda=length + 2).fit_design(design, target).lambda_
    return expand_grid({"alpha": np.linspace(0.1, 1, length), "lambda": path[1:-1]})


def _glmnet_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    alpha = rng.runif(length)
    return pd.DataFrame({"alpha": alpha, "lambda": powers(2, rng.runif(length, -10, 3))})


def _slope_sizes(model: GLMNet) -> pd.Series:
    return model.coefficients_.iloc[1:].abs()


def _ridge(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"lambda": [0.0, *powers(10, np.linspace(-1, -4, length - 1))]})


def _ridge_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return pd.DataFrame({"lambda": powers(10, rng.runif(length, -5, 1))})


def _lasso(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return expand_grid({"fraction": np.linspace(0.1, 0.9, length)})


def _lasso_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return pd.DataFrame({"fraction": rng.runif(length)})


def _enet(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    penalties = _ridge(design, target, length, rng)["lambda"]
    return expand_grid({"lambda": penalties, "fraction": np.linspace(0.05, 1, length)})


def _enet_at_random(design: Design, target: Floats, length: int, rng: RRandom) -> pd.DataFrame:
    return _ridge_at_random(design, target, length, rng).assign(fraction=rng.runif(length))


# caret hands these to enet for the lasso only, and otherwise drops them without a word.
_NOT_PASSED_ON = {"normalize": True, "intercept": True}
_ELASTICNET_DIFFERS = (
    "With no ridge penalty and exactly collinear columns, R's slopes, and rarely its predictions, "
    "depend on rounding. Case weights, which caret drops, are refused."
)

METHODS = {
    "glm": Method(
        label="Generalized Linear Model",
        package="R 4.5.2",
        estimator=GLM,
        parameters=(NO_PARAMETER,),
        simplest_first=(NO_PARAMETER,),
        grid=_untuned,
        random_grid=_untuned,
        importance=_test_statistics,
        differs='Family and link are names, as in `family="Gamma", link="log"`. No offsets.',
    ),
    "glmnet": _Respelled(
        label="glmnet",
        package="glmnet 4.1-10",
        estimator=GLMNet,
        parameters=("alpha", "lambda"),
        simplest_first=("lambda", "alpha"),
        descending=("lambda",),
        grid=_glmnet,
        random_grid=_glmnet_at_random,
        staged_by=("alpha", "lambda"),
        importance=_slope_sizes,
        differs="The gaussian family only, with no penalty factors, limits or offsets.",
    ),
    "ridge": _Respelled(
        label="Ridge Regression",
        package="elasticnet 1.3",
        estimator=ENet,
        parameters=("lambda",),
        simplest_first=("lambda",),
        descending=("lambda",),
        grid=_ridge,
        random_grid=_ridge_at_random,
        fixed={"fraction": 1.0, **_NOT_PASSED_ON},
        differs=_ELASTICNET_DIFFERS,
    ),
    "lasso": _Respelled(
        label="The lasso",
        package="elasticnet 1.3",
        estimator=ENet,
        parameters=("fraction",),
        simplest_first=("fraction",),
        grid=_lasso,
        random_grid=_lasso_at_random,
        staged_by=("fraction",),
        differs=_ELASTICNET_DIFFERS,
    ),
    "enet": _Respelled(
        label="Elasticnet",
        package="elasticnet 1.3",
        estimator=ENet,
        parameters=("fraction", "lambda"),
        simplest_first=("fraction", "lambda"),
        descending=("lambda",),
        grid=_enet,
        random_grid=_enet_at_random,
        staged_by=("lambda", "fraction"),
        fixed=_NOT_PASSED_ON,
        differs=_ELASTICNET_DIFFERS,
    ),
}
