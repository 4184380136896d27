"""xgboost's boosters, which R saves as the library's own bytes."""

import json
from typing import Any

import numpy as np

from pyref.core.errors import InputError, require_choice, require_count
from pyref.core.inputs import Encoder
from pyref.models.xgboost import XGBoost, _library
from pyref.store.r_files.checks import as_matrix
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import numbers_encoder, reading_with, require_same_columns
from pyref.store.tree_checks import xgboost_tree

_OBJECTIVES = (
    *("reg:squarederror", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror"),
    *("reg:quantileerror", "reg:logistic", "reg:gamma", "reg:tweedie", "count:poisson"),
)


def _booster(saved: RObject) -> Any:
    """Since xgboost 2 the bytes are all that a booster saves. Before, they were its part `raw`."""
    inner = saved.get("booster") or saved
    raw = inner["raw"] if "raw" in inner else inner[0]
    if raw.type != "raw":
        raise InputError("The booster was saved without its trees.")
    content, xgboost = bytearray(raw.data.tobytes()), _library()
    if not content.startswith(b"{"):
        raise InputError(
            "The booster has the binary form of xgboost before 1.6, which the library has dropped. "
            "Open it with xgboost 1.7 in R, and save it again."
        )
    booster = xgboost.Booster()
    try:
        with xgboost.config_context(verbosity=0):
            booster.__setstate__({"handle": content})
    except xgboost.core.XGBoostError as error:
        raise InputError(
            f"xgboost cannot read the booster: {str(error).splitlines()[0]}"
        ) from error
    return booster


def _check(learner: dict[str, Any], n_columns: int) -> None:
    require_choice("kind of booster", learner["gradient_booster"]["name"], ["gbtree"])
    require_choice("objective of xgboost", learner["objective"]["name"], _OBJECTIVES)
    sizes, forest = learner["learner_model_param"], learner["gradient_booster"]["model"]
    if int(sizes["num_target"]) != 1 or int(sizes["num_class"]) or any(forest["tree_info"]):
        raise InputError("pyref opens a booster with one target only.")
    if int(sizes["num_feature"]) != n_columns:
        raise InputError(f"The booster has {sizes['num_feature']} inputs for {n_columns} columns.")
    for tree in forest["trees"]:
        if any(tree["split_type"]):
            raise InputError("pyref cannot open a booster with categorical splits.")
        xgboost_tree(tree, n_columns)


def _imported(booster: Any, model: XGBoost, encoder: Encoder) -> XGBoost:
    model._names = [column.name for column in reading_with(encoder, model).columns_]
    if booster.feature_names:
        require_same_columns(model._names, booster.feature_names)
    booster.feature_names = booster.feature_types = None
    _check(json.loads(booster.save_raw("json"))["learner"], len(model._names))
    model.raw_ = np.frombuffer(booster.save_raw("ubj"), np.uint8)
    # After early stopping, R predicts from the best round.
    grown, best = booster.num_boosted_rounds(), booster.attr("best_iteration")
    model.nrounds = require_count("nrounds", grown if best is None else int(best) + 1, 1, grown)
    model.nrounds_ = model.nrounds
    return model


def _bare(saved: RObject) -> XGBoost:
    booster = _booster(saved)
    names = booster.feature_names or saved.get("feature_names").strings()
    count = require_count("The number of inputs", booster.num_features(), 1, 10**6)
    return _imported(booster, XGBoost(), numbers_encoder(names, count))


def _final(final: FinalModel, model: XGBoost) -> XGBoost:
    return _imported(_booster(final.saved), model, as_matrix(final.columns, "xgboost"))


IMPORTERS = {"xgb.Booster": _bare}
FINAL_MODELS = {
    "xgbTree": lambda final: _final(final, XGBoost(**final.tuning)),
    "xgbLinear": lambda final: _final(
        final, XGBoost(reg_lambda=final.tuning["lambda"], reg_alpha=final.tuning["alpha"])
    ),
}
