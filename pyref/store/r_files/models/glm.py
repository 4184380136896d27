"""R's `glm`."""

import numpy as np

from pyref.core.design import Column
from pyref.core.errors import require_choice
from pyref.core.inputs import Encoder
from pyref.models.glm import GLM
from pyref.models.glm.families import FAMILIES, LINKS
from pyref.store.r_files.checks import as_coded, own_encoder
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import no_rows, reading_with, require_same_columns


def _glm(saved: RObject, encoder: Encoder, trained: tuple[Column, ...] | None = None) -> GLM:
    """`trained` are the columns without the levels that no training row had."""
    family, link = saved["family"]["family"].item(), saved["family"]["link"].item()
    require_choice("family of glm", family, FAMILIES)
    require_choice("link of glm", link, LINKS)
    model = reading_with(encoder, GLM(family, link))
    model._has_intercept = bool(saved["terms"].attr("intercept").item())
    model._trained_columns = trained or encoder.columns
    model._names = model._model_matrix(no_rows(model._trained_columns))[1]
    require_same_columns(model._names, saved["coefficients"].names)

    coefficients = saved["coefficients"].numbers().reshape(len(model._names))
    model._kept = np.flatnonzero(~np.isnan(coefficients))
    model._coefficients = np.where(np.isnan(coefficients), 0, coefficients)
    _keep_statistics(model, saved)
    return model


def _keep_statistics(model: GLM, saved: RObject) -> None:
    """People strip these parts to make a file small, and predicting needs none of them."""
    if all(part in saved for part in ("y", "prior.weights", "fitted.values", "deviance")):
        model._target, model._weights = saved["y"].numbers(), saved["prior.weights"].numbers()
        model._means, model.deviance_ = saved["fitted.values"].numbers(), saved["deviance"].item()
    if all(part in saved for part in ("R", "weights", "residuals", "df.residual", "converged")):
        rank = len(model._kept)
        model._triangle = saved["R"].numbers()[:rank, :rank]
        model.df_residual_, model.converged_ = (
            saved["df.residual"].item(),
            saved["converged"].item(),
        )
        pearson = saved["weights"].numbers() @ saved["residuals"].numbers() ** 2
        estimated = pearson / model.df_residual_ if model.df_residual_ > 0 else np.nan
        model.dispersion_ = estimated if FAMILIES[model.family].has_dispersion else 1.0


IMPORTERS = {"glm": lambda saved: _glm(saved, own_encoder(saved))}
FINAL_MODELS = {
    "glm": lambda final: _glm(
        final.saved, Encoder(final.columns), as_coded(final.saved, final.columns)
    )
}
