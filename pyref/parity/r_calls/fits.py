"""Fitted models, their predictions, and their importance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyref import caret
from pyref.core.arrays import Floats
from pyref.core.design import Column
from pyref.core.errors import InputError
from pyref.core.expressions import Variable
from pyref.core.formula import Formula
from pyref.core.inputs import as_table, as_target
from pyref.models import GBM, KSVM, Earth, LinearModel, RandomForest
from pyref.models.base import WeightedRegressor
from pyref.parity.descriptions import Description, describe
from pyref.parity.descriptions.tuning import describe_importance
from pyref.parity.r_calls.arguments import keywords, named, train_keywords
from pyref.parity.r_calls.found import Found, Replayer, stream_after, stream_of
from pyref.protocol.scripts import Call
from pyref.protocol.solves import KERNLAB_TOL
from pyref.protocol.study import TIGHT_TOL
from pyref.random import RRandom

_ESTIMATORS: dict[str, Callable[[], Any]] = {
    "lm": LinearModel,
    "randomForest": RandomForest,
    "gbm": GBM,
    "gbm.fit": partial(GBM, shrinkage=0.001),
    "earth": Earth,
    "ksvm": KSVM,
}
_RESPONSE = ".outcome"


@dataclass(frozen=True)
class Data:
    """What reached a model. A formula's variables come as R evaluated them."""

    x: pd.DataFrame
    y: Floats
    formula: Formula | None
    is_transformed: bool

    @classmethod
    def of(cls, call: Call) -> "Data":
        x, formula = as_table(call.inputs["x"]), None
        if "terms" in call.inputs:
            terms = tuple(tuple(map(int, term)) for term in call.inputs["terms"])
            response, *variables = map(Variable.column, [_RESPONSE, *x.columns])
            formula = Formula(response, tuple(variables), terms, call.inputs["intercept"])
        y = as_target(call.inputs["y"], len(x))
        return cls(x, y, formula, call.inputs.get("is_transformed", False))

    @property
    def for_fit(self) -> tuple[Any, Any]:
        if self.formula:
            return self.formula, self.x.assign(**{_RESPONSE: self.y})
        return self.x, self.y

    @property
    def spread(self) -> float:
        return float(self.y.std(ddof=1))

    def describe(self) -> Description:
        codes = [Column.describing(name, values).encode(values) for name, values in self.x.items()]
        return {"table": {"": [*codes, self.y]}}


def _fit(call: Call, n_jobs: int) -> Found:
    data, arguments = Data.of(call), named(call.inputs["arguments"])
    solves: list[dict[str, float]] = [{}]
    if call.function == "ksvm" or str(arguments.get("method")).startswith("svm"):
        tol = arguments.get("tol", KERNLAB_TOL)
        solves = [{"tol": tol}, {"tol": min(tol, TIGHT_TOL)}]

    streams, fitted = [stream_of(call) for _ in solves], []
    for solve, rng in zip(solves, streams, strict=True):
        scale = {"spread": {"": data.spread}} | ({"tolerance": {"": solve["tol"]}} if solve else {})
        fitted.append((_model(call.function, data, arguments | solve, rng, n_jobs), scale))
    own, *twin = (describe(model) | scale for model, scale in fitted)
    own |= data.describe() | stream_after(call, streams[0])
    return Found(own, partial(_use, fitted, data), *twin)


def _model(function: str, data: Data, arguments: dict[str, Any], rng: RRandom, n_jobs: int) -> Any:
    if function == "train":
        gaps = "pass" if data.x.isna().any(axis=None) else None
        given = train_keywords(arguments)
        return caret.train(*data.for_fit, **given, na_action=gaps, rng=rng, n_jobs=n_jobs)
    model = _ESTIMATORS[function]()
    takes_weights = isinstance(model, WeightedRegressor)
    given = keywords(arguments, [*model.get_params(), *["weights"] * takes_weights])
    weights = [given.pop("weights")] if "weights" in given else []
    if hasattr(model, "random_state"):
        given["random_state"] = rng
    return model.set_params(**given).fit(*data.for_fit, *weights)


def _use(fitted: list[tuple[Any, Description]], data: Data, call: Call, n_jobs: int) -> Found:
    if call.function == "varImp":
        return Found({"statistics": {"varImp": _importance(call, fitted[0][0], data)}})
    own, *twin = ({"prediction": {"": _predict(call, m, data.x)}} | scale for m, scale in fitted)
    return Found(own, None, *twin)


def _importance(call: Call, fit: caret.TrainResult, data: Data) -> Floats:
    given = keywords(call.inputs["arguments"], ["scale", "use_model", "nonpara"])
    if data.is_transformed and not (fit.record.importance and given.get("use_model", True)):
        raise InputError("caret scores the columns behind the formula, which were not recorded.")
    return describe_importance(fit, **given)


def _predict(call: Call, model: Any, training: pd.DataFrame) -> Floats:
    newdata, by_final_model = call.inputs["newdata"], call.inputs["by_final_model"]
    predictor = model.final_model if by_final_model else model
    given = keywords(call.inputs["arguments"], ["n_trees"] if isinstance(predictor, GBM) else [])
    if newdata is None and isinstance(predictor, RandomForest):
        return predictor.oob_prediction_
    if newdata is None:
        newdata, predictor, given = training, model, {} if by_final_model else given
    if given:
        return np.ravel([predictor.predict(newdata, n) for n in np.atleast_1d(given["n_trees"])])

    if isinstance(predictor, caret.TrainResult):
        names, takes_gaps = predictor.predictors, True
    else:
        names = [column.name for column in predictor.columns_]
        takes_gaps = predictor.accepts.missing_predictors
    usable = newdata.filter(names).notna().all(axis=1).to_numpy()
    usable = usable | (takes_gaps and not call.inputs["drops_rows"])
    predicted = np.full(len(newdata), np.nan)
    predicted[usable] = predictor.predict(newdata[usable])
    return predicted


CALLS: dict[str, Replayer] = dict.fromkeys(["train", *_ESTIMATORS], _fit)
