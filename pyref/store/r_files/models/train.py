"""caret's `train` objects."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyref.caret.methods import METHODS, Method
from pyref.caret.preprocessing import Preprocessor
from pyref.caret.result import TrainResult, as_trained
from pyref.core.arrays import Floats, Ints
from pyref.core.design import Column, Design
from pyref.core.errors import InputError, require_count
from pyref.core.inputs import Encoder
from pyref.store.r_files.calls import as_variable
from pyref.store.r_files.importers import FinalModel, final_model_importer
from pyref.store.r_files.models.preprocess import import_preprocess
from pyref.store.r_files.objects import NULL, RObject
from pyref.store.r_files.resampling import count_rows, read_control, read_resamples, read_seeds
from pyref.store.r_files.terms import (
    formula_encoder,
    no_rows,
    numbers_encoder,
    require_same_columns,
    with_spans,
)
from pyref.store.r_files.values import as_frame

_OUTCOME, _WEIGHTS = ".outcome", ".weights"
_NA_ACTIONS = {"na.omit": "omit", "na.exclude": "omit", "na.pass": "pass"}


class Rows(NamedTuple):
    design: Design
    target: Floats
    columns: Any
    """The user's own, by name."""


def import_train(saved: RObject, record: Method | None = None) -> TrainResult:
    """`record` is for a fit that was given a model of its own in place of a method's name."""
    if saved["modelType"].item() != "Regression":
        raise InputError("It is a fit for classification. pyref does regression only.")
    if "recipe" in saved:
        raise InputError("It was trained with a recipe, which pyref does not support.")
    method = saved["finalModel"].kind if record else saved["method"].item()
    import_final = final_model_importer(method)
    # Before version 6, caret put a dot in front of each tuning parameter.
    best_tune = {name.removeprefix("."): value.item() for name, value in saved["bestTune"].items()}

    if not set(best_tune) <= set(saved["results"].names):
        raise InputError("Its table of results lacks a tuning parameter.")

    table = as_frame(saved["trainingData"]) if "trainingData" in saved else None
    encoder = _encoder(saved, table)
    given = as_trained(no_rows(encoder.columns), encoder)
    spellings = saved.get("coefnames").strings() if encoder.formula else given.names
    require_same_columns(given.names, spellings)
    preprocessor = _preprocessor(saved, given, spellings)
    prepared = Design(np.ones((1, len(given.columns))), given.columns)
    prepared = preprocessor.apply(prepared) if preprocessor else prepared
    if "xNames" in saved["finalModel"]:
        require_same_columns(prepared.names, saved["finalModel"]["xNames"].strings())

    pred, omitted = _table(saved.get("pred")), saved.get("na.action").integers() - 1
    rows = _rows(saved, table, encoder, omitted)
    design, target, columns = rows or Rows(given, _observed(saved, pred), {})
    return TrainResult(
        method=method,
        record=record or METHODS[method],
        metric=saved["metric"].item(),
        maximize=bool(saved["maximize"].item()),
        control=read_control(saved["control"], saved.get("yLimits")),
        results=_table(saved["results"]),
        best_tune=best_tune,
        final_model=import_final(FinalModel(saved["finalModel"], prepared.columns, best_tune)),
        resample=_table(saved.get("resample")),
        pred=pred,
        resamples=read_resamples(saved["control"], len(target)),
        seeds=read_seeds(saved["control"]),
        encoder=with_spans(encoder, columns, target),
        design=design,
        target=target,
        pre_process=preprocessor,
        weights=table[_WEIGHTS].to_numpy(float)
        if table is not None and _WEIGHTS in table
        else None,
        na_action=_na_action(saved),
        omitted=omitted,
    )


def _encoder(saved: RObject, table: pd.DataFrame | None) -> Encoder:
    if "terms" in saved:
        return formula_encoder(saved["terms"], saved.get("xlevels"), saved.get("contrasts"))
    prototype = saved.get("ptype")
    if table is None and "data.frame" in prototype.classes:
        table = as_frame(prototype)
    if table is not None:
        predictors = table.drop(columns=[_OUTCOME, _WEIGHTS], errors="ignore")
        return Encoder(tuple(_column(name, values) for name, values in predictors.items()))
    steps = saved.get("preProcess").get("method")
    if prototype.dimnames(1) or not (steps.get("remove") or steps.get("pca")):
        names = prototype.dimnames(1) or saved["finalModel"]["xNames"].strings()
        return numbers_encoder(names, len(names))
    raise InputError("Its preprocessing drops columns, and it has no record of their order.")


def _column(name: str, values: pd.Series) -> Column:
    if not pd.api.types.is_numeric_dtype(values) and values.dtype != "category":
        # What R makes of text and dates depends on the model, and on the other rows to predict.
        raise InputError(
            f"The predictor {name!r} is neither numbers nor a factor. "
            "In R, make it one of them, or train with a formula."
        )
    return Column(name, "logical") if values.dtype.kind == "b" else Column.describing(name, values)


def _preprocessor(saved: RObject, given: Design, spellings: list[str]) -> Preprocessor | None:
    if "preProcess" not in saved:
        return None
    changed = {r: ours for r, ours in zip(spellings, given.names, strict=True) if r != ours}
    return import_preprocess(_respelled(saved["preProcess"], changed), given.columns)


def _respelled(saved: RObject, names: dict[str, str]) -> RObject:
    """R puts backticks around a formula's unusual names, and we do not."""
    if not names or saved is NULL:
        return saved
    data = saved.data
    if saved.type == "character":
        data = [names.get(text, text) for text in data]
    elif saved.type == "list":
        data = [_respelled(part, names) for part in data]
    return RObject(saved.type, data, {k: _respelled(v, names) for k, v in saved.attributes.items()})


def _rows(
    saved: RObject, table: pd.DataFrame | None, encoder: Encoder, omitted: Ints
) -> Rows | None:
    """The training rows, if the fit has kept them in a form that says which they were."""
    formula = encoder.formula
    if table is None or "subset" in saved.get("call"):
        return None
    if formula is None:
        return Rows(encoder.encode(table, allow_missing=True), _outcome(table), table)
    is_expanded = list(table) == [*saved["coefnames"].strings(), _OUTCOME]
    if is_expanded and "ptype" not in saved and table.notna().all(axis=None):
        # Early versions kept the rows as they were fitted.
        names = as_trained(no_rows(encoder.columns), encoder).names
        return Rows(Design.of_numbers(table.to_numpy(float)[:, :-1], names), _outcome(table), table)
    try:
        response = as_variable(saved["terms"].attr("variables")[1])
        absent = [name for name in response.sources if name not in table]
        table = table.iloc[np.delete(np.arange(len(table)), omitted)]
        table = table.rename(columns={_OUTCOME: absent[0]}) if len(absent) == 1 else table
        design = as_trained(encoder.encode(table, allow_missing=True), encoder)
        return Rows(design, response.evaluate(table).to_numpy(float), table)
    except InputError:  # predicting does not need them
        return None


def _outcome(table: pd.DataFrame) -> Floats:
    return table[_OUTCOME].to_numpy(float)


def _observed(saved: RObject, pred: pd.DataFrame | None) -> Floats:
    """As much of the target as the held-out predictions record."""
    # Out of bag, there are no resamples to count the rows by.
    n_rows = max(count_rows(saved["control"]), len(saved["finalModel"].get("y")))
    if pred is None or "rowIndex" not in pred:
        return np.full(n_rows, np.nan)
    # caretList drops the resamples too.
    last = require_count("rowIndex", pred["rowIndex"].max(), 0, n_rows + 100 * len(pred))
    target = np.full(max(n_rows, last + 1), np.nan)
    target[pred["rowIndex"]] = pred["obs"]
    return target


def _table(saved: RObject) -> Any:
    if "data.frame" not in saved.classes:
        return None
    table = as_frame(saved).reset_index(drop=True)
    table = table.astype(dict.fromkeys(table.select_dtypes("category"), str))
    return (
        table.assign(rowIndex=table["rowIndex"].astype(int) - 1) if "rowIndex" in table else table
    )


def _na_action(saved: RObject) -> str:
    given = saved.get("call").get("na.action")
    given = given[-1] if given.type == "language" else given  # as in stats::na.pass
    name = given.item() if given.type in ("symbol", "character") else None
    return "omit" if "na.action" in saved else _NA_ACTIONS.get(str(name), "fail")


IMPORTERS = dict.fromkeys(["train", "train.formula", "train.recipe"], import_train)
