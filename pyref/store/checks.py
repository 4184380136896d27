"""Checks that a model's parts fit together, before a kernel, which checks no bounds, sees them.

Each model is checked against the columns that it was trained on. Whatever feeds a model is
checked to give just such columns.
"""

from collections.abc import Sequence
from numbers import Real
from typing import Any, get_args, get_type_hints

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from pyref.caret import CaretList, CaretStack, DummyVars, Preprocessor, TrainControl, TrainResult
from pyref.caret.methods import Method
from pyref.caret.preprocessing.imputation import NeighbourFill
from pyref.caret.preprocessing.transform import Transform
from pyref.caret.result import as_trained
from pyref.core.contrasts import model_matrix
from pyref.core.design import Column, Design
from pyref.core.expressions import Token, Variable, tokenize
from pyref.core.formula import Formula
from pyref.core.inputs import Encoder, Span
from pyref.geotech.site import SiteModel, surfaces
from pyref.geotech.site.reach import Reach
from pyref.models.base import Regressor
from pyref.models.earth.terms import ABOVE, BELOW, LINEAR, Hinge
from pyref.models.network import Network
from pyref.models.network.architecture import Architecture
from pyref.models.network.processing import Processing
from pyref.models.svr import SVR
from pyref.models.svr.similarity import Similarity
from pyref.models.symbolic.equation import OPERATIONS, Equation

_COLUMN_KINDS = get_args(get_type_hints(Column)["kind"])
_MOST_DEGREE = 10_000


def require(holds: Any, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def require_array(name: str, array: Any, *shape: int | None, dtype: Any = np.float64) -> None:
    """None stands for any length."""
    fits = isinstance(array, np.ndarray) and array.dtype == dtype and array.ndim == len(shape)
    fits = fits and all(n in (None, found) for n, found in zip(shape, array.shape, strict=True))
    require(fits, f"the array of {name} has the wrong type or shape")


def require_indices(name: str, indices: Any, count: int) -> None:
    are_whole = isinstance(indices, np.ndarray) and indices.dtype.kind in "iu" and indices.ndim == 1
    require(are_whole and ((indices >= 0) & (indices < count)).all(), f"{name} are out of range")


def require_all(name: str, values: Any, cls: Any) -> None:
    fit = isinstance(values, list | tuple) and all(isinstance(value, cls) for value in values)
    require(fit, f"{name} have the wrong type")


def require_whole(name: str, value: Any, least: int, most: float) -> None:
    require(type(value) is int and least <= value <= most, f"{name} is out of range")


def is_fitted(model: Any) -> bool:
    return not isinstance(model, BaseEstimator) or any(name.endswith("_") for name in vars(model))


def no_rows(columns: Sequence[Column]) -> Design:
    return Design(np.empty((0, len(columns))), tuple(columns))


def width(model: Regressor) -> int:
    """The number of columns once factors and a formula's terms are expanded."""
    return len(model._as_numbers(no_rows(model.columns_)).columns)


def _require_takes(model: Any, columns: Sequence[Column], cls: type = Regressor) -> None:
    require(isinstance(model, cls) and is_fitted(model), "the model inside is not a fitted one")
    given, taken = ([(c.kind, len(c.levels)) for c in each] for each in (columns, model.columns_))
    require(given == taken, "the model inside takes other columns than it is given")


def column(column: Column) -> None:
    require_all("the name and levels", [column.name, *column.levels], str)
    require(column.kind in _COLUMN_KINDS and type(column.levels) is tuple, "the kind is unknown")
    require(column.kind in ("factor", "ordered") or not column.levels, "a number has levels")


def variable(variable: Variable) -> None:
    require_all("the tokens", variable.tokens, Token)
    require_all("the tokens", [text for token in variable.tokens for text in token], str)
    for kind, text in variable.tokens:
        spelled = text + "(" * (kind == "function")
        require(kind == "name" or tokenize(spelled) == [(kind, text)], "a token is not one")
    require(Variable.of(list(variable.tokens)) == variable, "the name is not the expression's")


def formula(formula: Formula) -> None:
    require_all("the variables", [formula.response, *formula.variables], Variable)
    for term in formula.terms:
        require(isinstance(term, tuple) and term, "a term is not one")
        for position in term:
            require_whole("a term's variable", position, 0, len(formula.variables) - 1)


def span(span: Span) -> None:
    require_all("the limits", [span.low, span.high], Real)
    require(isinstance(span.name, str) and span.low <= span.high, "the range is not one")


def encoder(encoder: Encoder) -> None:
    require_all("the columns", encoder.columns, Column)
    require_all("the ranges", [*encoder.spans, *encoder.target_spans], Span)
    names = [column.name for column in encoder.columns]
    require(len(set(names)) == len(names), "two columns have one name")
    if encoder.formula is not None:
        require(isinstance(encoder.formula, Formula), "the formula is not one")
        require([v.name for v in encoder.formula.variables] == names, "the formula does not fit")


def design(design: Design) -> None:
    require_all("the columns", design.columns, Column)
    require_array("rows", design.values, None, len(design.columns))


def regressor(model: Any) -> None:
    require_all("the columns", model.columns_, Column)
    if hasattr(model, "encoder_"):
        require(isinstance(model.encoder_, Encoder), "the encoder is not one")
        require(model.encoder_.columns == model.columns_, "the encoder gives other columns")


def linear(model: Any) -> None:
    matrix, _ = model._model_matrix(no_rows(model.columns_))
    require_array("coefficients", model._coefficients, matrix.shape[1])


def path(model: Any) -> None:
    require_array("knots", model._knots, None)
    require_array("coefficients", model._models, len(model._knots), width(model) + 1)


def components(model: Any) -> None:
    count = len(model._expanded(no_rows(model.columns_)).columns)
    require_array("coefficients", model._steps, None, count)
    require_array("scales", model.scales_, count)
    require_array("means", model.means_, count + 1)
    require_whole("ncomp", model.ncomp_, 1, len(model._steps))


def earth(model: Any) -> None:
    count, hinges = width(model), [hinge for term in model._terms for hinge in term]
    require_all("the hinges", hinges, Hinge)
    for hinge in hinges:
        require_whole("a predictor", hinge.predictor, 0, count - 1)
        is_hinge = hinge.direction in (BELOW, ABOVE, LINEAR) and isinstance(hinge.knot, Real)
        require(is_hinge, "a hinge is not one")
    require_array("coefficients", model._subsets.coefficients, None, len(model._terms))
    require_whole("the chosen size", model._selected, 0, len(model._subsets.coefficients) - 1)


def neighbours(model: Any) -> None:
    require_array("targets", model.target_, None)
    given = as_trained(no_rows(model.columns_), Encoder(model.columns_, model._formula))
    count = len(given.columns)
    require_array("points", model.points_, len(model.target_), count)
    require(np.isfinite(model.points_).all(), "a point is not finite")
    require_whole("k", model.k_, 1, len(model.target_))


def nnet(model: Any, *members: None) -> None:
    require_all("the inputs' names", model.coefnames_, str)
    require(len(model.coefnames_) == width(model), "the inputs are not the columns")
    require_array("weights", model.wts_, *members, model._shape.n_weights)


def averaged_nnet(model: Any) -> None:
    nnet(model, None)
    require(len(model.wts_), "there are no networks")


def processing(processing: Processing) -> None:
    require_array("constants", processing.constants, None)
    require_indices("the kept columns", processing.kept, len(processing.constants))
    for figures in (processing.offset, processing.gain, processing.shift):
        require_array("scaling", figures, len(processing.kept))


def architecture(shape: Architecture) -> None:
    require(len(shape.sizes) == len(shape.transfers) + 1 > 1, "the layers do not add up")
    for size in shape.sizes.tolist():  # so that the count of weights cannot wrap around
        require_whole("a layer's size", size, 1, 10**6)


def network(network: Network) -> None:
    require(isinstance(network.shape, Architecture), "the shape is not one")
    require_all("the processing steps", [network.inputs, network.outputs], Processing)
    require_array("weights", network.weights, network.shape.n_weights)
    ends = [len(network.inputs.kept), len(network.outputs.kept)]
    require(ends == network.shape.sizes[[0, -1]].tolist(), "the processing does not fit the layers")


def fitnet(model: Any) -> None:
    require(isinstance(model.network_, Network), "the network is not one")
    require(len(model.network_.inputs.constants) == width(model), "the inputs are not the columns")


def support_vectors(model: Any) -> None:
    similarity, count = model._similarity, width(model)
    require(isinstance(similarity, Similarity), "the kernel is not one")
    require_all("the constants", [similarity.gamma, similarity.coef0, model.intercept_], Real)
    require(isinstance(similarity.gaussian, bool), "the kernel is not one")
    require_whole("the degree", similarity.degree, 1, _MOST_DEGREE)
    require_array("coefficients", model.dual_coef_, None)
    require_array("support vectors", model.support_vectors_, len(model.dual_coef_), count)
    if model.coef_ is not None:
        require_array("slopes", model.coef_, count)


def ksvm(model: Any) -> None:
    names = model._model_matrix(no_rows(model.columns_)).names
    for scaling, count in ((model._inputs, len(names)), (model._target, 1)):
        require_array("centres", scaling.centre, count)
        require_array("spreads", scaling.spread, count)
    _require_takes(model.svr_, list(map(Column, names)), SVR)


def fitrsvm(model: Any) -> None:
    numbers = model._as_numbers(no_rows(model.columns_))
    require_array("centres", model.mu_, len(numbers.columns))
    require_array("spreads", model._divisors, len(numbers.columns))
    _require_takes(model.svr_, numbers.columns, SVR)


def equation(equation: Equation) -> None:
    require_all("the operands", equation.operands, Equation | str | Real)
    # One operand too many would be NumPy's `out`.
    operation: Any = OPERATIONS[equation.operation]
    require(len(equation.operands) == operation.nin, "the operands are too many or too few")


def genetic_program(model: Any) -> None:
    require(isinstance(model.equation_, Equation), "the equation is not one")
    model.predict_design(no_rows(model.columns_))


def greedy(model: Any) -> None:
    require_array("weights", model.model_weights_.to_numpy(), len(model.columns_))


def _require_models(models: Any) -> None:
    require_all("the members", models, BaseEstimator)
    require(all(map(is_fitted, models)), "a member is not fitted")


def wrapped(model: Any) -> None:
    _require_models([model.estimator_])
    require(type(model.estimator) is type(model.estimator_), "the model is not its pattern's")


def weighted_stack(model: Any) -> None:
    _require_models(model.estimators_)
    require_array("weights", model.weights_.to_numpy(), len(model.estimators_))


def neighbour_fill(step: NeighbourFill) -> None:
    require_array("donors", step.donors, len(step.positions), None)
    require(np.isfinite(step.donors).all(), "a donor is not finite")
    require_whole("k", step.k, 1, np.inf)


def _prepared(preprocessor: Preprocessor, design: Design) -> Design:
    """A step that changed a factor could give a tree a code that is no level's."""
    require_all("the steps' names", preprocessor.method, str)
    for step in preprocessor.transforms.values():
        require(isinstance(step, Transform), "a step is not one")
        require_indices("a step's columns", step.positions, len(design.columns))
        require(len(set(step.positions.tolist())) == len(step.positions), "a column is repeated")
        kinds = {design.columns[position].kind for position in step.positions}
        require(kinds <= {"number"}, "a step changes a factor")
        design = step.apply(design)
        require_array("a step's output", design.values, 0, len(design.columns))
    return design


def preprocessor(preprocessor: Preprocessor) -> None:
    require(isinstance(preprocessor.encoder, Encoder), "the encoder is not one")
    _prepared(preprocessor, no_rows(preprocessor.encoder.columns))


def dummies(dummies: DummyVars) -> None:
    require(isinstance(dummies.encoder, Encoder), "the encoder is not one")
    encoder(Encoder(dummies.encoder.columns, dummies.formula))
    given, formula = no_rows(dummies.encoder.columns), dummies.formula
    made = model_matrix(given, formula.terms, formula.intercept, full_rank=dummies.full_rank)
    require(len(dummies.names) == len(made.columns), "the names are not the columns'")


def train_result(fit: TrainResult) -> None:
    parts = {"encoder": Encoder, "control": TrainControl, "record": Method, "design": Design}
    for name, cls in (parts | {"results": pd.DataFrame, "best_tune": dict}).items():
        require(isinstance(getattr(fit, name), cls), f"the {name} is not one")
    require_array("targets", fit.target, None)
    fit.control.bounds_for(fit.target)
    given = as_trained(no_rows(fit.encoder.columns), fit.encoder)
    if fit.pre_process is not None:
        require(isinstance(fit.pre_process, Preprocessor), "the preprocessing is not one")
        given = _prepared(fit.pre_process, given)
    _require_takes(fit.final_model, given.columns)


def caret_stack(stack: CaretStack) -> None:
    are_fits = isinstance(stack.models, CaretList) and isinstance(stack.ens_model, TrainResult)
    require(are_fits, "the members are not results of train")


def coefficients(model: Any) -> None:
    require_all("the coefficients", list(vars(model).values()), Real)


def site(model: SiteModel) -> None:
    require(isinstance(model.reach_, Reach), "the reach is not one")
    require_all("the interval's limits", model._score_limits, Real)
    require(isinstance(model._surface, surfaces.Blows), "the surface is not one")


def kriged(surface: surfaces.Kriged) -> None:
    require_array("weights", surface.weights, None)
    require_array("points", surface.points, len(surface.weights), 3)
