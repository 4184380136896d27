"""Replaying the calls that R recorded in a user's script."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyref import caret
from pyref.caret.methods import METHODS
from pyref.caret.partitions import NamedRows
from pyref.core.arrays import Floats
from pyref.core.design import Column
from pyref.core.errors import InputError, require_choice
from pyref.core.expressions import Variable
from pyref.core.formula import Formula
from pyref.core.inputs import Accepts, as_table, as_target
from pyref.core.metrics import CARET_METRICS
from pyref.models import GBM, KSVM, Earth, LinearModel, RandomForest
from pyref.parity.descriptions import Description, describe, describe_folds
from pyref.parity.r_arguments import keywords, train_control
from pyref.parity.replaying import Replayed
from pyref.protocol import Key, Results
from pyref.protocol.scripts import Call
from pyref.protocol.solves import KERNLAB_TOL
from pyref.protocol.study import TIGHT_TOL, tight_name
from pyref.random import RRandom

_ESTIMATORS: dict[str, Callable[[], Any]] = {
    "lm": LinearModel,
    "randomForest": RandomForest,
    "gbm": GBM,
    "gbm.fit": lambda: GBM(shrinkage=0.001),
    "earth": Earth,
    "ksvm": KSVM,
}
_PARTITIONS: dict[str, Callable[..., Any]] = {
    "createDataPartition": caret.create_data_partition,
    "createFolds": caret.create_folds,
    "createMultiFolds": caret.create_multi_folds,
    "createResample": caret.create_resample,
    "groupKFold": caret.group_k_fold,
}
_METRICS = {"postResample": list(CARET_METRICS), "R2": ["Rsquared"]}
_RESPONSE = ".outcome"
_QUOTING = str.maketrans("\n\r\t", "nrt", "`\\")
_WITH_GAPS = Accepts(missing_targets=True)


@dataclass(frozen=True)
class _Fitted:
    """A call's model under its step's name and, for an iterative solver, its tight twin."""

    models: dict[bool, Any]
    """By whether it is the twin."""
    tolerances: dict[bool, float]
    x: pd.DataFrame
    spread: float


def replay(call: Call, fitted: _Fitted | None, n_jobs: int = 1) -> Replayed:
    results = Results("Python", {}, "")
    if fitted:
        steps = _predictions(call, fitted)
    elif "x" in call.inputs:
        fitted, steps = _fits(call, n_jobs)
    else:
        rng = _stream(call)
        found = _partition(call, rng) if call.function in _PARTITIONS else _scores(call)
        steps = {False: found | _stream_after(call, rng)}
    for is_twin, description in steps.items():
        step = tight_name(call.function) if is_twin else call.function
        for quantity, parts in description.items():
            for part, values in parts.items():
                results.add(Key(step, quantity, part), values)
    return Replayed(_unquoted(results), fitted)


def _unquoted(results: Results) -> Results:
    """R quotes and escapes an odd name in a term, once or twice, so both sides drop all that."""
    for key, values in results.records.items():
        if key.part == "names" and isinstance(values, np.ndarray) and values.dtype.kind == "U":
            results.add(key, [name.translate(_QUOTING) for name in values.tolist()])
    return results


class _InterruptedStream(RRandom):
    """R evaluates `trControl`, which may draw, after `train` has drawn its resamples' seed."""

    resumed: RRandom | None = None

    def with_seed(self, seed: int) -> RRandom:
        if self.resumed:
            self.state[:], self.resumed = self.resumed.state, None
        return super().with_seed(seed)


def _stream(call: Call) -> RRandom:
    start, resumed = (call.inputs[name] for name in ("stream", "resumed"))
    stream = _InterruptedStream.from_random_seed(start)
    stream.resumed = RRandom.from_random_seed(resumed) if len(resumed) else None
    return stream


def _stream_after(call: Call, rng: RRandom) -> Description:
    return {"stream": {"": rng.random_seed}} if call.inputs["compares_stream"] else {}


def _partition(call: Call, rng: RRandom) -> Description:
    function = _PARTITIONS[call.function]
    given = keywords(call.inputs["arguments"], [*inspect.signature(function).parameters, "list"])
    is_list = given.pop("list", True)
    if not is_list:
        given.pop("return_train", None)
    found = function(**given, rng=rng)
    folds: NamedRows = found if isinstance(found, dict) else {"Resample1": found}
    if call.function == "createDataPartition":
        return {"rows": {"": np.concatenate(list(folds.values()))}}
    if call.function == "createFolds" and not is_list:
        fold = np.repeat(np.arange(len(folds)) + 1, [len(rows) for rows in folds.values()])
        return {"folds": {"fold of each row": fold[np.concatenate([*folds.values()]).argsort()]}}
    return {"folds": describe_folds(folds)}


def _scores(call: Call) -> Description:
    given = keywords(call.inputs["arguments"], ["pred", "obs", "na_rm"])
    observed = as_target(given["obs"], np.size(given["obs"]), _WITH_GAPS)
    predicted = as_target(given["pred"], len(observed), _WITH_GAPS)
    description: Description = {"spread": {"": pd.Series(observed).std()}}
    if given.get("na_rm") or call.function == "postResample":
        usable = ~np.isnan(predicted + observed if given.get("na_rm") else predicted)
        predicted, observed = predicted[usable], observed[usable]
    if len(observed) < 2:
        raise InputError("It scores fewer than two rows.")
    names = _METRICS.get(call.function, [call.function])
    return description | {"metric": {n: CARET_METRICS[n](predicted, observed) for n in names}}


def _fits(call: Call, n_jobs: int) -> tuple[_Fitted, dict[bool, Description]]:
    x, arguments = as_table(call.inputs["x"]), call.inputs["arguments"]
    y = as_target(call.inputs["y"], len(x))
    data: tuple[Any, Any] = x, y
    if "terms" in call.inputs:
        terms = tuple(tuple(map(int, term)) for term in call.inputs["terms"])
        variables = tuple(map(Variable.column, x.columns))
        formula = Formula(Variable.column(_RESPONSE), variables, terms, call.inputs["intercept"])
        data = formula, x.assign(**{_RESPONSE: y})

    fitted, steps = _Fitted({}, {}, x, float(y.std(ddof=1))), {}
    for is_twin, changed in _solves(call):
        rng = _stream(call)
        if call.function == "train":
            model = _train(data, arguments | changed, rng, n_jobs)
        else:
            model = _ESTIMATORS[call.function]()
            model.set_params(**keywords(arguments | changed, model.get_params()))
            if hasattr(model, "random_state"):
                model.random_state = rng
            model.fit(*data)
        fitted.models[is_twin] = model
        if changed:
            fitted.tolerances[is_twin] = changed["tol"]
        steps[is_twin] = describe(model) | _scales(fitted, is_twin)
        if not is_twin:
            codes = [Column.describing(name, values).encode(values) for name, values in x.items()]
            steps[is_twin] |= {"table": {"": [*codes, y]}} | _stream_after(call, rng)
    return fitted, steps


def _solves(call: Call) -> Iterator[tuple[bool, dict[str, float]]]:
    arguments = call.inputs["arguments"]
    if not isinstance(arguments, dict):
        raise InputError("An argument has no name, so pyref cannot tell what it is.")
    if call.function == "ksvm" or str(arguments.get("method")).startswith("svm"):
        tol = arguments.get("tol", KERNLAB_TOL)
        yield from ((False, {"tol": tol}), (True, {"tol": min(tol, TIGHT_TOL)}))
    else:
        yield False, {}


def _scales(fitted: _Fitted, is_twin: bool) -> Description:
    tolerance = {"tolerance": {"": fitted.tolerances[is_twin]}} if fitted.tolerances else {}
    return {"spread": {"": fitted.spread}, **tolerance}


def _train(data: tuple[Any, Any], arguments: dict[str, Any], rng: RRandom, n_jobs: int) -> Any:
    method = arguments.get("method", "rf")
    require_choice("method", method, METHODS)
    known = [*inspect.signature(caret.train).parameters, *METHODS[method].estimator().get_params()]
    given = keywords(arguments, known)
    given["control"] = train_control(given.get("control", {}))
    return caret.train(*data, **given, rng=rng, n_jobs=n_jobs)


def _predictions(call: Call, fitted: _Fitted) -> dict[bool, Description]:
    return {
        is_twin: {"prediction": {"": _predict(call, model, fitted.x)}} | _scales(fitted, is_twin)
        for is_twin, model in fitted.models.items()
    }


def _predict(call: Call, model: Any, training: pd.DataFrame) -> Floats:
    newdata, by_final_model = call.inputs["newdata"], call.inputs["by_final_model"]
    predictor = model.final_model if by_final_model else model
    stages = ["n_trees"] if isinstance(predictor, GBM) else []
    given = keywords(call.inputs["arguments"], stages)
    if newdata is None and isinstance(predictor, RandomForest):
        return predictor.oob_prediction_
    if newdata is None:
        newdata, predictor, given = training, model, {} if by_final_model else given
    if isinstance(predictor, caret.TrainResult):
        return predictor.predict(newdata)
    if given:
        return np.ravel([predictor.predict(newdata, n) for n in np.atleast_1d(given["n_trees"])])
    used = newdata.filter([column.name for column in predictor.columns_])
    complete = used.notna().all(axis=1).to_numpy() | predictor.accepts.missing_predictors
    predicted = np.full(len(newdata), np.nan)
    predicted[complete] = predictor.predict(newdata[complete])
    return predicted
