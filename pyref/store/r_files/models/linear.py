"""R's `lm`."""

import numpy as np
import pandas as pd

from pyref.core.design import Design
from pyref.core.inputs import Encoder
from pyref.models.linear import LinearModel
from pyref.store.r_files.checks import as_coded, own_encoder
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import (
    no_rows,
    read_formula,
    reading_with,
    require_same_columns,
    with_spans,
)
from pyref.store.r_files.values import as_python


def _bare(saved: RObject) -> LinearModel:
    encoder = own_encoder(saved)
    return _with_fit(saved, reading_with(encoder, LinearModel()), encoder)


def _final(final: FinalModel) -> LinearModel:
    """caret fits `.outcome ~ .`, to the levels that occur."""
    trained = as_coded(final.saved, final.columns)
    model = LinearModel(intercept=bool(final.saved["terms"].attr("intercept").item()))
    return _with_fit(final.saved, reading_with(Encoder(final.columns), model), Encoder(trained))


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
