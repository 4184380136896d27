"""The models of the three papers."""

from typing import Any

import pandas as pd

from pyref.models import GBM, KSVM, Earth, LinearModel, RandomForest
from pyref.parity.descriptions.registry import Description, describe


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


def _sorted(splits: pd.DataFrame) -> dict[str, Any]:
    """Engines number their nodes differently, so splits are compared in sorted order."""
    return {**splits.sort_values(list(splits.columns))}
