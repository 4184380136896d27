"""R's `lm`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.core.inputs import Encoder
from pyref.models.linear import LinearModel
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import (
    formula_encoder,
    no_rows,
    read_formula,
    reading_with,
    require_same_columns,
    with_spans,
)
from pyref.store.r_files.values import as_python


def _bare(saved: RObject) -> LinearModel:
    encoder = _encoder(saved)
    return _with_fit(saved, reading_with(encoder, LinearModel()), encoder)


def _final(final: FinalModel) -> LinearModel:
    """caret fits `.outcome ~ .`, to the levels that occur."""
    own = _encoder(final.saved)
    require_same_columns([c.name for c in final.columns], [c.name for c in own.columns])
    pairs = list(zip(own.columns, final.columns, strict=True))
    for column, given in pairs:
        if bool(column.levels) != bool(given.levels):
            raise InputError(f"R did not save the levels of the factor {column.name!r}.")
    trained = tuple(replace(column, name=given.name) for column, given in pairs)
    model = LinearModel(intercept=bool(final.saved["terms"].attr("intercept").item()))
    return _with_fit(final.saved, reading_with(Encoder(final.columns), model), Encoder(trained))


def _encoder(saved: RObject) -> Encoder:
    if "offset" in saved:
        raise InputError("It has an offset, which pyref does not support.")
    return formula_encoder(saved["terms"], saved.get("xlevels"), saved.get("contrasts"))


def _with_fit(saved: RObject, model: LinearModel, trained: Encoder) -> LinearModel:
    design, target, frame = no_rows(trained.columns), np.empty(0), saved.get("model")
    if frame:
        places = read_formula(saved["terms"])[1]
        values = [
            column.encode(pd.Series(as_python(RObject(part.type, part.data, _factor(part)))))
            for column, part in zip(trained.columns, (frame[p] for p in places), strict=True)
        ]
        design, target = (
            Design(np.column_stack(values), trained.columns),
            frame[0].numbers().ravel(),
        )
    weights = saved["weights"].numbers() if frame and "weights" in saved else np.ones(len(target))
    model.with_coefficients(saved["coefficients"].numbers(), design, target, weights)
    require_same_columns(list(model.coefficients_.index), saved["coefficients"].names)
    by_name = dict(zip(design.names, design.values.T, strict=True))
    return reading_with(with_spans(model.encoder_, by_name, target), model)


def _factor(part: RObject) -> dict[str, RObject]:
    return part.attributes if "factor" in part.classes else {}


IMPORTERS = {"lm": _bare}
FINAL_MODELS = {"lm": _final}
