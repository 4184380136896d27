"""caret's `knnreg`."""

from pyref.core.errors import require_count
from pyref.core.inputs import Encoder
from pyref.models.neighbours import KNN
from pyref.store.r_files.checks import as_matrix, finite, own_encoder
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import (
    no_rows,
    numbers_encoder,
    reading_with,
    require_same_columns,
    with_spans,
)


def _knn(saved: RObject, encoder: Encoder) -> KNN:
    model = reading_with(encoder, KNN(require_count("k", saved["k"].integers().item())))
    points, target = saved["learn"]["X"], saved["learn"]["y"]
    coordinates = model._coordinates(no_rows(model.columns_))
    if points.dimnames(1):
        require_same_columns(coordinates.names, points.dimnames(1))
    n_rows = require_count("The number of training rows", len(target))
    model.k_ = min(model.k, n_rows)
    model.points_ = finite(points, "training rows", n_rows, len(coordinates.columns))
    model.target_ = finite(target, "training targets", n_rows)
    values = dict(zip(coordinates.names, model.points_.T, strict=True))
    model.encoder_ = with_spans(encoder, values, model.target_)
    return model


def _bare(saved: RObject) -> KNN:
    if "terms" in saved:
        return _knn(saved, own_encoder(saved))
    points = saved["learn"]["X"]
    return _knn(saved, numbers_encoder(points.dimnames(1), points.shape[1]))


IMPORTERS = {"knnreg": _bare}
FINAL_MODELS = {"knn": lambda final: _knn(final.saved, as_matrix(final.columns, "knn"))}
