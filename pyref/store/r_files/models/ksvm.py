"""kernlab's support vector regression. What the slots mean was learned from R's predictions."""

import numpy as np

from pyref.caret.methods import METHODS
from pyref.core.arrays import Floats
from pyref.core.contrasts import model_matrix
from pyref.core.design import Design
from pyref.core.errors import InputError
from pyref.core.inputs import Encoder
from pyref.models.ksvm import KSVM
from pyref.store.r_files.importers import FinalModel
from pyref.store.r_files.objects import RObject
from pyref.store.r_files.terms import (
    FACTOR_CLASSES,
    data_classes,
    formula_encoder,
    no_rows,
    numbers_encoder,
    read_formula,
    reading_with,
    require_same_columns,
)

_KERNELS = {"rbfkernel": "rbfdot", "vanillakernel": "vanilladot", "polykernel": "polydot"}
_TYPES = ("eps-svr", "nu-svr", "eps-bsvr")


def _bare(saved: RObject) -> KSVM:
    _require_supported(saved)
    vectors = saved["xmatrix"]
    if "terms" not in saved:
        return _machine(saved, numbers_encoder(vectors.dimnames(1), vectors.shape[1]))
    return _machine(saved, formula_encoder(saved["terms"], _levels(saved["terms"], vectors)))


def _final(final: FinalModel) -> KSVM:
    _require_supported(final.saved)
    if factor := next((column for column in final.columns if column.levels), None):
        raise InputError(f"{factor.name!r} is a factor, which ksvm takes only in a formula.")
    return _machine(final.saved, Encoder(final.columns))


def _require_supported(saved: RObject) -> None:
    kind = saved["type"].item()
    if kind not in _TYPES:
        raise InputError(f"It is a ksvm of the type {kind}. pyref does regression only.")
    if saved["kernelf"].kind not in _KERNELS or "xmatrix" not in saved:
        raise InputError(
            f"It is a ksvm with a {saved['kernelf'].kind}, or was given a kernel matrix. "
            f"pyref has the kernels {', '.join(_KERNELS.values())}."
        )


def _levels(terms: RObject, vectors: RObject) -> dict[str, list[str]]:
    """kernlab saves none. But a lone factor has a column for each level, named after it."""
    classes, products = data_classes(terms), read_formula(terms)[0].terms
    factors = [place for place, (_, kind) in enumerate(classes) if kind in FACTOR_CLASSES]
    if len(factors) != 1 or [term for term in products if factors[0] in term] != [(factors[0],)]:
        return {}
    name, names, first = classes[factors[0]][0], vectors.dimnames(1), products.index((factors[0],))
    own = names[first : first + len(names) - len(products) + 1]
    is_complete = (vectors.numbers()[:, first : first + len(own)].sum(axis=1) == 1).all()
    if not (is_complete and all(column.startswith(name) for column in own)):
        return {}
    return {name: [column.removeprefix(name) for column in own]}


def _machine(saved: RObject, encoder: Encoder) -> KSVM:
    design, formula = no_rows(encoder.columns), encoder.formula
    names = (model_matrix(design, formula.terms, intercept=False) if formula else design).names
    require_same_columns(names, saved["xmatrix"].dimnames(1) or names)
    vectors, weights = saved["xmatrix"].numbers(), saved["coef"].numbers().ravel()
    if vectors.shape != (len(weights), len(names)):
        raise InputError("Its support vectors do not fit its coefficients.")

    scaling, settings = saved.get("scaling"), saved["param"]
    is_scaled = scaling["scaled"].integers() > 0 if scaling else np.zeros(len(names), bool)
    centre, spread = np.zeros(len(names)), np.ones(len(names))
    centre[is_scaled], spread[is_scaled] = _moments(scaling.get("x.scale"))
    model = KSVM(
        C=settings.get("C").item(1.0),
        epsilon=settings.get("epsilon").item(0.1),
        kernel=_KERNELS[saved["kernelf"].kind],
        scaled=bool(is_scaled.any()),
        **{name: value.item() for name, value in saved["kernelf"].attr("kpar").items()},
    )
    support, bias = saved["SVindex"].integers() - 1, -float(saved["b"].item())
    model.with_scaling(is_scaled, centre, spread, _moments(scaling.get("y.scale")))
    return reading_with(encoder, model).with_solution(
        support, Design.of_numbers(vectors, names), weights, bias
    )


def _moments(scale: RObject) -> tuple[Floats, Floats]:
    if not scale:
        return np.zeros(1), np.ones(1)
    return scale["scaled:center"].numbers(), scale["scaled:scale"].numbers()


IMPORTERS = {"ksvm": _bare}
FINAL_MODELS = {name: _final for name, method in METHODS.items() if method.estimator is KSVM}
