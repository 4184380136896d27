"""The models that come from the same libraries as R's: xgboost and Cubist."""

import json

import numpy as np

from pyref.models.cubist import Cubist
from pyref.models.cubist.files import model_values
from pyref.models.xgboost import XGBoost
from pyref.parity.descriptions.registry import Description, describe


@describe.register
def _xgboost(model: XGBoost) -> Description:
    saved = json.loads(model.booster().save_raw("json"))
    trees = saved["learner"]["gradient_booster"]["model"]["trees"]
    # A leaf's condition is its value.
    fields = ("left_children", "split_indices", "split_conditions", "default_left")
    return {"splits": {field: np.concatenate([tree[field] for tree in trees]) for field in fields}}


@describe.register
def _cubist(model: Cubist) -> Description:
    text = model.model_
    return {
        "splits": {field: model_values(text, field) for field in ("rules", "conds", "cover")},
        "statistics": {"coefficients": model_values(text, "coeff"), "maxd": model.maxd_},
    }
