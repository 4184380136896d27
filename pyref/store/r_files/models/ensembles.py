"""caretEnsemble's lists and stacks."""

import pandas as pd

from pyref.caret.lists import CaretList
from pyref.caret.stacks import _GREEDY, CaretEnsemble, CaretStack
from pyref.core.errors import InputError
from pyref.core.inputs import Encoder
from pyref.models.greedy import GreedyMSE
from pyref.store.r_files.checks import finite
from pyref.store.r_files.importers import FinalModel, import_model
from pyref.store.r_files.models.train import import_train
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import reading_with, require_same_columns


def _list(saved: RObject) -> CaretList:
    if len(set(saved.names)) < len(saved):
        raise InputError("The members of the caretList need distinct names.")
    members = {}
    for name, member in saved.items():
        try:
            if not member.kind.startswith("train"):
                raise InputError(f"It is a {member.kind}, not a result of train.")
            members[name] = import_model(member)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
    return CaretList(members)


def _stack(saved: RObject) -> CaretStack:
    members, on_top = _list(saved["models"]), saved["ens_model"]
    is_greedy = on_top["finalModel"].kind == "greedyMSE"
    fit = import_train(on_top, _GREEDY if is_greedy else None)
    for name in fit.predictors:
        if name not in members:
            raise InputError(f"The stack uses {name!r}, which is not one of its members.")
    return (CaretEnsemble if is_greedy else CaretStack)(members, fit)


def _greedy(final: FinalModel) -> GreedyMSE:
    names, weights = [column.name for column in final.columns], final.saved["model_weights"]
    require_same_columns(names, weights.dimnames(0))
    model = reading_with(Encoder(final.columns), GreedyMSE(int(final.tuning["max_iter"])))
    model.model_weights_ = pd.Series(finite(weights, "weights", len(names)), names)
    model.n_iter_, model.rmse_ = model.max_iter, final.saved["RMSE"].item()
    return model


IMPORTERS = {"caretList": _list, "caretStack": _stack, "caretEnsemble": _stack}
FINAL_MODELS = {"greedyMSE": _greedy}
