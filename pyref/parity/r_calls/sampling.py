"""caret's functions that split rows, and those that score predictions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyref import caret
from pyref.caret.partitions import NamedRows, create_time_slices
from pyref.core.errors import InputError
from pyref.core.inputs import Accepts, as_target
from pyref.core.metrics import CARET_METRICS
from pyref.parity.descriptions import Description, describe_folds
from pyref.parity.r_calls.arguments import keywords, parameters_of
from pyref.parity.r_calls.found import Found, Replayer, stream_after, stream_of
from pyref.protocol.scripts import Call

_PARTITIONS: dict[str, Callable[..., Any]] = {
    "createDataPartition": caret.create_data_partition,
    "createFolds": caret.create_folds,
    "createMultiFolds": caret.create_multi_folds,
    "createResample": caret.create_resample,
    "groupKFold": caret.group_k_fold,
}
_METRICS = {
    "postResample": list(CARET_METRICS),
    "RMSE": ["RMSE"],
    "MAE": ["MAE"],
    "R2": ["Rsquared"],
}
_WITH_GAPS = Accepts(missing_targets=True)


def _partition(call: Call, n_jobs: int) -> Found:
    function, rng = _PARTITIONS[call.function], stream_of(call)
    given = keywords(call.inputs["arguments"], [*parameters_of(function), "list"])
    is_list = given.pop("list", True)
    if not is_list:
        given.pop("return_train", None)
    found = function(**given, rng=rng)
    folds = found if isinstance(found, dict) else {"Resample1": found}
    return Found(_describe(call.function, folds, is_list) | stream_after(call, rng))


def _describe(function: str, folds: NamedRows, is_list: bool) -> Description:
    rows = np.concatenate(list(folds.values()))
    if function == "createDataPartition":
        return {"rows": {"": rows}}
    if function == "createFolds" and not is_list:
        fold = np.repeat(np.arange(len(folds)) + 1, [len(each) for each in folds.values()])
        return {"folds": {"fold of each row": fold[rows.argsort()]}}
    return {"folds": describe_folds(folds)}


def _time_slices(call: Call, n_jobs: int) -> Found:
    given = keywords(call.inputs["arguments"], parameters_of(create_time_slices))
    training, test = create_time_slices(**given)
    return Found({"folds": describe_folds(training | test)})


def _scores(call: Call, n_jobs: int) -> Found:
    given = keywords(call.inputs["arguments"], ["pred", "obs", "na_rm"])
    observed = as_target(given["obs"], np.size(given["obs"]), _WITH_GAPS)
    predicted = as_target(given["pred"], len(observed), _WITH_GAPS)
    spread = pd.Series(observed).std()
    if given.get("na_rm") or call.function == "postResample":
        usable = ~np.isnan(predicted + observed if given.get("na_rm") else predicted)
        predicted, observed = predicted[usable], observed[usable]
    if len(observed) < 2:
        raise InputError("It scores fewer than two rows.")
    scores = {name: CARET_METRICS[name](predicted, observed) for name in _METRICS[call.function]}
    return Found({"spread": {"": spread}, "metric": scores})


CALLS: dict[str, Replayer] = {
    **dict.fromkeys(_PARTITIONS, _partition),
    **dict.fromkeys(_METRICS, _scores),
    "createTimeSlices": _time_slices,
}
