"""The parts of fitted models, in the shapes that R gives them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyref import caret, models, r
from pyref.caret.chosen import is_chosen
from pyref.caret.methods import METHODS
from pyref.core.errors import InputError
from pyref.core.labels import dictionary_order
from pyref.models.linear.summary import LinearSummary
from pyref.r.model_fits import fitted, residuals

__all__ = [
    "best_tune",
    "coef",
    "fold_numbers",
    "forest_importance",
    "held_out",
    "importance_table",
    "model_importance",
    "model_part",
    "model_summary",
    "model_text",
    "rows_from_one",
    "rows_from_zero",
    "train_performance",
    "var_imp",
]

_PARTS: dict[type, dict[str, str]] = {
    models.RandomForest: {
        "mse": "mse_",
        "rsq": "rsq_",
        "predicted": "oob_prediction_",
        "oob.times": "oob_times_",
        "ntree": "ntree",
        "mtry": "mtry_",
        "importance": "raw_importance_",
    },
    models.GBM: {
        "n.trees": "n_trees",
        "interaction.depth": "interaction_depth",
        "shrinkage": "shrinkage",
        "train.error": "train_error_",
        "fit": "fit_",
    },
    models.Earth: {"gcv": "gcv_", "rss": "rss_", "rsq": "rsq_", "grsq": "grsq_"},
    models.GLM: {
        "deviance": "deviance_",
        "null.deviance": "null_deviance_",
        "aic": "aic_",
        "df.residual": "df_residual_",
    },
    models.RPart: {"cptable": "cptable_"},
    models.NNet: {"wts": "wts_", "value": "value_"},
    models.GLMNet: {"lambda": "lambda_", "dev.ratio": "dev_ratio_"},
    models.BaggedTrees: {"err": "err_"},
    LinearSummary: {
        "r.squared": "r_squared",
        "adj.r.squared": "adj_r_squared",
        "sigma": "sigma",
    },
}
_METHODS: dict[type, str] = {
    models.LinearModel: "lm",
    models.GLM: "glm",
    models.RandomForest: "rf",
    models.RPart: "rpart",
    models.Earth: "earth",
}


def rows_from_one(folds: Mapping[str, Any]) -> dict[str, Any]:
    """Sets of positions, as R's row numbers."""
    return {name: rows + 1 for name, rows in folds.items()}


def rows_from_zero(folds: Any) -> Any:
    """A list of R's row numbers, as positions."""
    if isinstance(folds, Mapping):
        return dict(zip(folds, rows_from_zero(list(folds.values())), strict=True))
    if not isinstance(folds, list):
        raise InputError("The rows of each resample must be an item of a list.")
    return [np.ravel(rows).astype(int) - 1 for rows in folds]


def fold_numbers(folds: Mapping[str, Any]) -> np.ndarray:
    """`createFolds(list = FALSE)`: the fold that holds each row out."""
    numbers = np.repeat(np.arange(len(folds)) + 1, [len(rows) for rows in folds.values()])
    return numbers[np.concatenate(list(folds.values())).argsort()]


def best_tune(fit: caret.TrainResult) -> pd.DataFrame:
    """`fit$bestTune`: one row, under its label in `fit$results`."""
    labels = fit.results.index[is_chosen(fit, fit.results)]
    return pd.DataFrame([fit.best_tune], labels if len(labels) == 1 else None)


def held_out(fit: caret.TrainResult) -> pd.DataFrame | None:
    """`fit$pred`, whose `rowIndex` counts from 1."""
    return None if fit.pred is None else fit.pred.assign(rowIndex=fit.pred["rowIndex"] + 1)


def train_performance(fit: caret.TrainResult) -> pd.DataFrame:
    """`getTrainPerf`."""
    if fit.control.summary_function or fit.control.method in ("none", "oob"):
        raise InputError("pyref has getTrainPerf only for caret's own resampled scores.")
    scores = fit.results.loc[is_chosen(fit, fit.results), ["RMSE", "Rsquared", "MAE"]]
    return scores.add_prefix("Train").assign(method=fit.method).reset_index(drop=True)


def coef(model: Any, s: float | None = None) -> Any:
    if isinstance(model, LinearSummary):
        return r.as_matrix(model.coefficients)
    if isinstance(model, models.GLMNet) and np.isscalar(s):
        return r.as_matrix(model.coefficients_at(s).to_frame("s1"))
    if isinstance(model, models.LinearModel | models.GLM | models.Earth):
        return model.coefficients_
    raise InputError(f"pyref has no such coefficients for a {type(model).__name__}.")


def model_part(model: Any, name: str) -> Any:
    """`model$name`."""
    is_linear = isinstance(model, models.LinearModel | models.GLM | LinearSummary)
    if name in ("coefficients", "coef", "coeff") and is_linear:
        return coef(model)
    if name in ("fitted.values", "fitted", "residuals", "resid") and is_linear:
        return fitted(model) if name.startswith("fitted") else residuals(model)
    if name == "variable.importance" and isinstance(model, models.RPart):
        scores = model.variable_importance_
        return scores[scores > 0].sort_values(ascending=False, kind="stable")
    for owner, parts in _PARTS.items():
        if isinstance(model, owner) and name in parts:
            part = getattr(model, parts[name])
            if name == "cptable":
                part = part.set_axis([str(row + 1) for row in range(len(part))])
            return r.as_matrix(part) if isinstance(part, pd.DataFrame) else part
    raise InputError(f"pyref does not have the part {name!r} of a {type(model).__name__}.")


def forest_importance(forest: Any, type: int | None = None, scale: bool = True) -> Any:
    """randomForest's `importance`."""
    if not isinstance(forest, models.RandomForest):
        raise InputError("importance() needs a random forest.")
    table = forest.importance_ if scale else forest.raw_importance_
    names = {None: list(table), 1: ["%IncMSE"], 2: ["IncNodePurity"]}[type]
    return r.as_matrix(table[names])


def var_imp(fit: caret.TrainResult, **options: Any) -> pd.Series:
    """`caret.var_imp`, remembering the order in which R holds the predictors."""
    scores = caret.var_imp(fit, sort=False, **options)
    model = fit.final_model if options.get("use_model", True) else None
    if not isinstance(model, models.Cubist | models.XGBoost):
        scores.attrs["order in R"] = _in_rs_order(model, list(scores.index))
    return scores.sort_values(ascending=False, kind="stable")


def _in_rs_order(model: Any, names: list[str]) -> list[str]:
    if isinstance(model, models.Earth):
        ranked = model.importance_.loc[names]
        return list(ranked.sort_values(["nsubsets", "gcv"], ascending=False, kind="stable").index)
    if isinstance(model, models.RPart):
        scores = model.improvement_
        used = sorted((name for name in names if scores[name] > 0), key=dictionary_order)
        return [*used, *(name for name in names if not scores[name] > 0)]
    return sorted(names, key=dictionary_order) if isinstance(model, models.BaggedTrees) else names


def importance_table(scores: pd.Series) -> pd.DataFrame:
    """`varImp(fit)$importance`."""
    if "order in R" not in scores.attrs:
        raise InputError("pyref does not know R's order of the rows for this method.")
    return scores[scores.attrs["order in R"]].to_frame()


def model_importance(model: Any) -> pd.DataFrame:
    """`varImp` of a model that `train` did not make."""
    measure = METHODS[_METHODS[type(model)]].importance if type(model) in _METHODS else None
    if measure is None:
        raise InputError(f"pyref has varImp for a {type(model).__name__} only through train.")
    scores = measure(model)
    return scores[_in_rs_order(model, list(scores.index))].to_frame("Overall")


def model_summary(model: Any) -> Any:
    """`summary`. Where R lists a model's insides, it is the model's description."""
    model = model.final_model if isinstance(model, caret.TrainResult) else model
    if isinstance(model, models.GBM):
        shares = model.relative_influence_.sort_values(ascending=False, kind="stable")
        return pd.DataFrame({"var": shares.index, "rel.inf": shares})
    if isinstance(model, models.LinearModel):
        return model.summary()
    return _Description(model)


class _Description:
    """Only to be printed."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def __repr__(self) -> str:
        model = self._model
        return str(model.summary()) if hasattr(model, "summary") else model_text(model)


def model_text(model: Any) -> str:
    """The figures that R shows when it prints a model."""
    if isinstance(model, models.LinearModel | models.GLM):
        return f"Coefficients:\n{model.coefficients_.to_string()}"
    if isinstance(model, models.RandomForest):
        return (
            f"Number of trees: {model.ntree}\nMean of squared residuals: {model.mse_[-1]:.7g}\n"
            f"% Var explained: {100 * model.rsq_[-1]:.2f}"
        )
    if isinstance(model, models.RPart):
        return model.frame_.to_string()
    return model.equation() if isinstance(model, models.Earth) else repr(model)
