"""The pls package's `mvr`, from `plsr` and `pcr`."""

import numpy as np

from pyref.core.errors import InputError, require_count
from pyref.core.inputs import Encoder
from pyref.models.projections import PCR, PLS, ComponentRegressor
from pyref.store.r_files.checks import finite
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import formula_encoder, no_rows, reading_with, require_same_columns


def _mvr(saved: RObject, encoder: Encoder) -> ComponentRegressor:
    n_inputs, n_targets, count = saved["coefficients"].shape
    if n_targets != 1:
        raise InputError(f"pyref opens a pls or pcr fit with one target, not with {n_targets}.")
    estimator = PCR if saved["method"].item() == "svdpc" else PLS
    is_centred = saved.get("center").item(True)
    model = reading_with(encoder, estimator(count, scale="scale" in saved, center=is_centred))
    model.ncomp_ = require_count("ncomp", saved["ncomp"].integers().item(), 1, count)
    model.names_ = model._expanded(no_rows(model.columns_)).names
    require_same_columns(model.names_, saved["coefficients"].dimnames(0))
    if n_inputs != len(model.names_):
        raise InputError("The model's coefficients do not match their names.")

    model.scales_ = finite(saved["scale"], "scales", n_inputs) if model.scale else np.ones(n_inputs)
    model.means_ = np.append(
        finite(saved["Xmeans"], "means", n_inputs), finite(saved["Ymeans"], "target means", 1)
    )
    coefficients = finite(saved["coefficients"], "coefficients", n_inputs, count).T
    model._steps = np.diff(coefficients[: model.ncomp_], axis=0, prepend=0)
    if all(part in saved for part in ("residuals", "fitted.values", "Xvar", "Xtotvar")):
        model._x_squares, model._x_total = saved["Xvar"].numbers(), saved["Xtotvar"].item()
        residuals = saved["residuals"].numbers()[:, 0]
        target = saved["fitted.values"].numbers()[:, 0, 0] + residuals[:, 0]
        model.msep_ = np.append(target.var(), np.mean(residuals**2, axis=0))
    return model


def _bare(saved: RObject) -> ComponentRegressor:
    """Only the fit's copy of its training rows has the levels."""
    levels = {name: part.attr("levels").strings() for name, part in saved.get("model").items()}
    return _mvr(saved, formula_encoder(saved["terms"], levels))


IMPORTERS = {"mvr": _bare}
FINAL_MODELS = dict.fromkeys(
    ["pls", "pcr"], lambda final: _mvr(final.saved, Encoder(final.columns))
)
