"""What the Python engine records of a fitted model, by quantity and part."""

from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret import Preprocessor, TrainResult
from pyref.caret.partitions import NamedRows
from pyref.core.metrics import CARET_METRICS
from pyref.models import GBM, KSVM, Earth, LinearModel, RandomForest

Description = dict[str, dict[str, Any]]


@singledispatch
def describe(model: object) -> Description:
    """A model with no description of its own is compared by its predictions alone."""
    return {}


@describe.register
def _linear(model: LinearModel) -> Description:
    overall = model.summary()
    table = overall.coefficients
    return {
        "terms": {"names": list(model.coefficients_.index)},
        "coefficients": {
            "Estimate": model.coefficients_,
            "Std. Error": table["Std. Error"],
            "sigma": overall.sigma,
        },
        "statistics": {"t value": table["t value"], "F": overall.fstatistic},
        "shares": {
            "Pr(>|t|)": table["Pr(>|t|)"],
            "r.squared": overall.r_squared,
            "adj.r.squared": overall.adj_r_squared,
        },
    }


@describe.register
def _forest(model: RandomForest) -> Description:
    return {
        "splits": _sorted(model.splits()),
        "statistics": {**model.importance_, "mse": model.mse_},
        "fitted": {"out of bag": model.oob_prediction_},
    }


@describe.register
def _boosting(model: GBM) -> Description:
    return {
        "splits": _sorted(model.splits()),
        "statistics": {"influence": model.influence_, "train.error": model.train_error_},
        "fitted": {"training": model.fit_},
    }


@describe.register
def _splines(model: Earth) -> Description:
    return {
        # Knots are values of the data, and the names of terms hold them.
        "splits": {
            "dirs": model.dirs_,
            "cuts": model.cuts_,
            "selected": model.selected_terms_,
            "names": list(model.coefficients_.index),
        },
        "coefficients": {"Estimate": model.coefficients_},
        "statistics": {
            "rss.per.subset": model.rss_per_subset_,
            "gcv.per.subset": model.gcv_per_subset_,
            "rss": model.rss_,
            "gcv": model.gcv_,
            **{f"evimp {name}": scores for name, scores in model.importance_.items()},
        },
        "shares": {"rsq": model.rsq_, "grsq": model.grsq_},
    }


@describe.register
def _support_vectors(model: KSVM) -> Description:
    # The coefficients need not be unique, so the predictions stand for them.
    return {"kernel": {**model.kpar_, "scaled": model.scaled_.sum()}}


@describe.register
def _preprocessing(preprocessor: Preprocessor) -> Description:
    learned = preprocessor.learned.items()
    return {"preprocessing": {name: table.to_numpy() for name, table in learned if len(table)}}


@describe.register
def _tuned(fit: TrainResult) -> Description:
    resampling = _resampling(fit) if fit.resamples else {}
    final = describe(fit.pre_process) | describe(fit.final_model)
    return {**resampling, "tuning": fit.best_tune, **final}


def _sorted(splits: pd.DataFrame) -> dict[str, Any]:
    """Engines number their nodes differently, so splits are compared in sorted order."""
    return {**splits.sort_values(list(splits.columns))}


def describe_folds(folds: NamedRows) -> dict[str, Any]:
    return {
        "names": list(folds),
        "sizes": [len(rows) for rows in folds.values()],
        "rows": np.concatenate(list(folds.values())),
    }


def _resampling(fit: TrainResult) -> Description:
    parameters = list(fit.best_tune)

    def by_tuning(table: pd.DataFrame) -> pd.DataFrame:
        return table.sort_values([name for name in parameters if name in table], kind="stable")

    held_out = np.concatenate(list(fit.index_out.values()))
    description = {
        "folds": {**describe_folds(fit.index), "held out": held_out},
        "grid": {"columns": list(fit.results.columns), **fit.results[parameters]},
        "seeds": {"": fit.seeds},
    }
    if fit.pred is not None:
        description["held out"] = {"": by_tuning(fit.pred)["pred"]}
    if fit.resample is not None:
        description["resample"] = {**by_tuning(fit.resample)[list(CARET_METRICS)]}
    return description | {"results": {**fit.results.drop(columns=parameters)}}
