"""earth's regression splines."""

import numpy as np

from pyref.core.contrasts import model_matrix
from pyref.core.design import Column
from pyref.core.errors import InputError
from pyref.core.inputs import Encoder
from pyref.models.earth import Earth
from pyref.models.earth.pruning import Subsets
from pyref.models.earth.terms import ABOVE, BELOW, LINEAR, Hinge
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import (
    formula_encoder,
    literal_arguments,
    no_rows,
    reading_with,
    require_same_columns,
    with_spans,
)

_MOST_TERMS = 1000
_ARGUMENTS = ("degree", "minspan", "endspan", "fast.k", "fast.beta")


def _bare(saved: RObject) -> Earth:
    if "terms" in saved:
        return _splines(saved, formula_encoder(saved["terms"], saved.get("xlevels")))
    expanded, columns = saved["dirs"].dimnames(1), []
    for name in saved["namesx"].strings():
        is_logical = name not in expanded and f"{name}TRUE" in expanded
        columns.append(Column(name.strip("`"), "logical" if is_logical else "number"))
    return _splines(saved, Encoder(tuple(columns)))


def _final(final: FinalModel) -> Earth:
    model = _splines(final.saved, Encoder(final.columns))
    return model.set_params(degree=int(final.tuning["degree"]))


def _splines(saved: RObject, encoder: Encoder) -> Earth:
    if "glm.list" in saved or "levels" in saved:
        raise InputError("It is an earth model with a glm or for classes, which pyref lacks.")
    if "offset" in saved or saved["coefficients"].shape[1] != 1:
        raise InputError("It has an offset or several responses, which pyref does not support.")
    formula, saved_names = encoder.formula, saved["dirs"].dimnames(1)
    names = model_matrix(no_rows(encoder.columns), formula.terms if formula else None, True).names
    require_same_columns(names, saved_names)

    directions = saved["dirs"].integers().reshape(-1, len(names))
    knots = saved["cuts"].numbers().reshape(directions.shape)
    if not np.isin(directions, [0, BELOW, ABOVE, LINEAR]).all():
        raise InputError("Its terms are damaged.")
    terms = [
        tuple(Hinge(j, int(row[j]), float(cuts[j])) for j in np.flatnonzero(row).tolist())
        for row, cuts in zip(directions, knots, strict=True)
    ]
    labels = "*".join(saved["dirs"].dimnames(0))
    is_code = [f"h({name}-0)" not in labels for name in saved_names]
    model = Earth(
        nprune=int(saved["nprune"].item()) if "nprune" in saved else None,
        nk=int(saved["nk"].item()) if "nk" in saved else None,
        penalty=saved["penalty"].item(),
        thresh=saved.get("thresh").item(Earth().thresh),
        pmethod=saved.get("pmethod").item("backward"),
        **literal_arguments(saved, *_ARGUMENTS),
    )
    subsets, gcv = _subsets(saved, len(terms)), saved["gcv.per.subset"].numbers()
    target = saved.get("fitted.values").numbers() + saved.get("residuals").numbers()
    encoder = with_spans(encoder, {}, target)
    selected = len(saved["selected.terms"]) - 1
    return reading_with(encoder, model).with_terms(terms, names, is_code, subsets, gcv, selected)


def _subsets(saved: RObject, n_terms: int) -> Subsets:
    """Only the chosen subset's coefficients were saved."""
    listed, chosen = saved["prune.terms"].integers(), saved["selected.terms"].integers() - 1
    if not len(listed) <= n_terms <= _MOST_TERMS:
        raise InputError("It has more subsets or terms than earth can make.")
    members = np.zeros((len(listed), n_terms + 1), bool)
    np.put_along_axis(members, listed, True, axis=1)  # 0 pads the smaller subsets
    members, coefficients = members[:, 1:].copy(), np.full((len(listed), n_terms), np.nan)
    row = len(chosen) - 1
    members[row], coefficients[row] = np.isin(np.arange(n_terms), chosen), 0.0
    coefficients[row, chosen] = saved["coefficients"].numbers()[:, 0]
    return Subsets(members, coefficients, saved["rss.per.subset"].numbers())


IMPORTERS = {"earth": _bare}
FINAL_MODELS = {"earth": _final}
