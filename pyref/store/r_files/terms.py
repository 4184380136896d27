"""A saved `terms` object as an encoder, and the checks that its columns are R's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, Literal, TypeVar

import numpy as np

from pyref.core.arrays import Floats
from pyref.core.design import Column, Design
from pyref.core.errors import InputError
from pyref.core.expressions import Variable
from pyref.core.formula import Formula
from pyref.core.inputs import Encoder, spans_of
from pyref.models.base import Regressor
from pyref.store.r_files.calls import as_variable
from pyref.store.r_files.objects import NULL, RObject

Model = TypeVar("Model", bound=Regressor)

FACTOR_CLASSES = ("factor", "ordered", "character")
_KIND_BY_CONTRAST: dict[str, Literal["factor", "ordered"]] = {
    "contr.treatment": "factor",
    "contr.poly": "ordered",
}


def read_formula(terms: RObject) -> tuple[Formula, list[int]]:
    """The formula, and where each of its variables is in R's model frame."""
    if terms.attr("offset"):
        raise InputError("Its formula has an offset, which pyref does not support.")
    _list, *expressions = terms.attr("variables")
    factors = terms.attr("factors").integers()
    if factors.ndim != 2:
        raise InputError("Its formula has no predictors.")
    places = np.flatnonzero(factors.any(axis=1)).tolist()
    formula = Formula(
        response=_response(terms, expressions[0]),
        variables=tuple(as_variable(expressions[place]) for place in places),
        terms=tuple(tuple(np.flatnonzero(term).tolist()) for term in factors[places].T),
        intercept=bool(terms.attr("intercept").item()),
    )
    return formula, places


def _response(terms: RObject, expression: RObject) -> Variable:
    try:
        return as_variable(expression)
    except InputError:  # predicting never computes it, so its name will do
        return Variable.column(terms.attr("factors").dimnames(0)[0])


def data_classes(terms: RObject) -> list[tuple[str, str]]:
    """R's name and class for each variable of the formula."""
    classes = terms.attr("dataClasses")
    described = list(zip(classes.names, classes.strings(), strict=True))
    return [described[place] for place in read_formula(terms)[1]]


def formula_encoder(
    terms: RObject, levels: RObject | Mapping[str, Sequence[str]], contrasts: RObject = NULL
) -> Encoder:
    """`levels` and `contrasts` are a fit's `xlevels` and `contrasts`."""
    formula, columns = read_formula(terms)[0], []
    if isinstance(levels, RObject):
        levels = {name: labels.strings() for name, labels in levels.items()}
    for variable, (name, kind) in zip(formula.variables, data_classes(terms), strict=True):
        default = "contr.poly" if kind == "ordered" else "contr.treatment"
        given = contrasts.get(name)
        contrast = given.item(default) if given.type in ("NULL", "character") else "of its own"
        if contrast not in _KIND_BY_CONTRAST or (kind == "logical" and contrast != default):
            raise InputError(
                f"The factor {name!r} has the contrasts {contrast}. "
                "pyref has only contr.treatment and contr.poly."
            )
        if kind in ("numeric", "logical"):
            columns.append(Column(variable.name, "logical" if kind == "logical" else "number"))
        elif kind not in FACTOR_CLASSES:
            raise InputError(f"The predictor {name!r} is a matrix, a date or the like ({kind}).")
        elif levels.get(name):
            columns.append(Column(variable.name, _KIND_BY_CONTRAST[contrast], tuple(levels[name])))
        else:
            raise InputError(f"R did not save the levels of the factor {name!r} with this model.")
    return Encoder(tuple(columns), formula)


def unexpanded_encoder(terms: RObject, columns: Sequence[Column]) -> Encoder:
    """For a model that takes a formula's variables as they are. `columns` have R's names."""
    formula = read_formula(terms)[0]
    by_name = {unquoted(variable.name): variable for variable in formula.variables}
    for column in columns:
        if unquoted(column.name) not in by_name:
            raise InputError(f"pyref cannot compute its predictor {column.name!r}.")
    variables = tuple(by_name[unquoted(column.name)] for column in columns)
    renamed = (Column(v.name, c.kind, c.levels) for v, c in zip(variables, columns, strict=True))
    main_effects = tuple((place,) for place in range(len(variables)))
    return Encoder(tuple(renamed), Formula(formula.response, variables, main_effects, True))


def numbers_encoder(names: Sequence[str], count: int) -> Encoder:
    """For a model fitted to a matrix, whose columns may have no names."""
    columns = names or [f"V{place + 1}" for place in range(count)]
    return Encoder(tuple(map(Column, columns)), is_named=bool(names))


def reading_with(encoder: Encoder, model: Model) -> Model:
    """Tell an unfitted model how to read data, as `fit` would have."""
    model.encoder_ = encoder
    model.columns_, model.n_features_in_ = encoder.columns, len(encoder.columns)
    if encoder.is_named and not encoder.formula:
        model.feature_names_in_ = np.array([column.name for column in encoder.columns], object)
    return model


def no_rows(columns: tuple[Column, ...]) -> Design:
    return Design(np.empty((0, len(columns))), columns)


def with_spans(encoder: Encoder, values: Mapping[str, Any], target: Floats) -> Encoder:
    """Add the training ranges of the user's own numeric columns that are among `values`."""
    names, formula = [c.name for c in encoder.columns if c.kind == "number"], encoder.formula
    if formula:
        made_from = (v.sources for v in formula.variables if v.name in names)
        names = list(dict.fromkeys(name for sources in made_from for name in sources))
    known = {name: np.asarray(values[name], float) for name in names if name in values}
    spans = (span for name, x in known.items() for span in spans_of([name], x.reshape(-1, 1)))
    response = formula.response.name if formula else "y"
    target_spans = () if np.isnan(target).any() else spans_of([response], target.reshape(-1, 1))
    return replace(encoder, spans=tuple(spans), target_spans=target_spans)


def require_same_columns(ours: Sequence[str], saved: Sequence[str]) -> None:
    """R quotes and mangles names in several ways, so only letters and digits are compared."""
    for our_name, name in zip_longest(ours, saved):
        if our_name is None or name is None or _letters(our_name) != _letters(name):
            raise InputError(
                f"The model has the column {name!r} where pyref would make {our_name!r}. It may "
                "use other contrasts, or a factor whose levels R did not save."
            )


def literal_arguments(saved: RObject, *names: str) -> dict[str, Any]:
    """Those that the call spells out, or that caret passed on, under their Python names."""
    given = dict(saved.get("call").items()) | dict(saved.get("param").items())
    return {
        name.replace(".", "_"): given[name].item()
        for name in names
        if name in given and given[name].type in ("logical", "integer", "double")
        if len(given[name]) == 1
    }


def unquoted(name: str) -> str:
    return name.replace("`", "").replace("\\", "")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lstrip("X")
