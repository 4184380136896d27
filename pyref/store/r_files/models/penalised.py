"""The paths of glmnet and of elasticnet."""

import numpy as np
from scipy.sparse import csc_array

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_not_negative
from pyref.core.inputs import Encoder
from pyref.models.penalised import ENet, GLMNet
from pyref.store.r_files.checks import as_matrix, finite
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import numbers_encoder, reading_with, require_same_columns

_MOST_SLOPES = 2**26
_ROUNDING = 1e-12


def _glmnet(saved: RObject, model: GLMNet, encoder: Encoder) -> GLMNet:
    if saved.kind != "elnet":
        raise InputError(f'pyref opens glmnet with family = "gaussian" only, not a {saved.kind}.')
    if saved["offset"].item():
        raise InputError("pyref cannot predict from a glmnet with an offset.")
    require_not_negative("lambda", model.lam)
    model._names = [column.name for column in reading_with(encoder, model).columns_]
    require_same_columns(model._names, _row_names(saved["beta"]))
    count = len(saved["lambda"])
    model.lambda_ = finite(saved["lambda"], "penalties", count)
    if not count or (np.diff(model.lambda_) > 0).any():
        raise InputError("The penalties of the glmnet path do not fall.")
    slopes = _dense(saved["beta"], len(model._names), count)
    model._knots = -model.lambda_
    model._models = np.column_stack([finite(saved["a0"], "intercepts", count), slopes.T])
    model.dev_ratio_, model.npasses_ = saved.get("dev.ratio").numbers(), saved.get("npasses").item()
    return model


def _row_names(sparse: RObject) -> list[str]:
    return sparse["Dimnames"][0].strings()


def _dense(sparse: RObject, n_rows: int, n_columns: int) -> Floats:
    if sparse.kind != "dgCMatrix":
        raise InputError(f"The slopes of the glmnet path are a {sparse.kind}, not a dgCMatrix.")
    if n_rows * n_columns > _MOST_SLOPES:
        raise InputError(f"The glmnet path has more than {_MOST_SLOPES:,} slopes.")
    rows, starts = sparse["i"].integers(), sparse["p"].integers()
    values = finite(sparse["x"], "slopes", len(rows))
    matrix = csc_array((values, rows, starts), shape=(n_rows, n_columns))
    if (np.diff(starts) < 0).any() or not ((rows >= 0) & (rows < n_rows)).all():
        raise InputError("The slopes of the glmnet path point outside their matrix.")
    return matrix.toarray()


def _bare_glmnet(saved: RObject, lam: float = 0.0) -> GLMNet:
    names = _row_names(saved["beta"]) if saved.kind == "elnet" else []
    numbered = numbers_encoder([], len(names))  # as glmnet names a matrix that has no names
    is_named = names != [column.name for column in numbered.columns]
    encoder = numbers_encoder(names, len(names)) if is_named else numbered
    return _glmnet(saved, GLMNet(lam=lam), encoder)


def _final_glmnet(final: FinalModel) -> GLMNet:
    model = GLMNet(final.tuning["alpha"], final.saved["lambdaOpt"].item())
    return _glmnet(final.saved, model, as_matrix(final.columns, "glmnet"))


def _enet(final: FinalModel) -> ENet:
    saved, fraction = (
        final.saved,
        require_not_negative("fraction", final.tuning.get("fraction", 1), 1),
    )
    model = reading_with(as_matrix(final.columns, "enet"), ENet(saved["lambda"].item(), fraction))
    model._names = [column.name for column in final.columns]
    used = saved["allset"].integers() - 1  # enet leaves out constant columns
    if not np.isin(used, range(len(model._names))).all() or len(set(used)) < len(used):
        raise InputError("The enet path uses columns that the model does not have.")
    path = saved["beta.pure"]
    require_same_columns([model._names[place] for place in used], path.dimnames(1))
    if path.shape[0] * len(model._names) > _MOST_SLOPES:
        raise InputError(f"The enet path has more than {_MOST_SLOPES:,} slopes.")
    slopes, means = np.zeros((path.shape[0], len(model._names))), np.zeros(len(model._names))
    slopes[:, used] = finite(path, "slopes", path.shape[0], len(used))
    means[used] = finite(saved["meanx"], "means", len(used))
    model.l1_norm_ = np.abs(slopes[:, used] * finite(saved["normx"], "lengths", len(used))).sum(1)
    fractions = model.l1_norm_ / (model.l1_norm_[-1] or 1)
    if (np.diff(fractions) < -_ROUNDING).any() and fraction < 1:
        raise InputError("The enet path turns back, so a fraction of it is no single model.")
    knots, firsts = np.unique(fractions, return_index=True)
    model._keep_path(knots, slopes[firsts], means, finite(saved["mu"], "mean", 1).item())
    return model


IMPORTERS = {
    "elnet": _bare_glmnet,
    "cv.glmnet": lambda saved: _bare_glmnet(saved["glmnet.fit"], saved["lambda.1se"].item()),
}
FINAL_MODELS = {"glmnet": _final_glmnet, **dict.fromkeys(["ridge", "lasso", "enet"], _enet)}
