"""Everything that a model file may hold. A file picks from this list, and can name nothing else.

Files that users have saved must always open, so a kind's name and its fields' stored names never
change, and no kind is removed. docs/saved-models.md says what to do when a class changes.
"""

from collections.abc import Callable
from typing import Any

from pyref import caret, geotech, matlab, models
from pyref.caret.methods import METHODS, Method
from pyref.caret.methods.foreign import ForeignMethod
from pyref.caret.preprocessing import filters, imputation, powers, projections, scaling
from pyref.caret.resampling import Resample
from pyref.core.design import Column, Design
from pyref.core.expressions import Token, Variable
from pyref.core.formula import Formula
from pyref.core.inputs import Encoder, Span
from pyref.geotech.site import SiteModel, surfaces
from pyref.geotech.site.candidates import Candidate
from pyref.geotech.site.reach import Reach
from pyref.geotech.site.tuning import Tuned
from pyref.models.earth.pruning import Subsets
from pyref.models.earth.terms import Hinge
from pyref.models.foreign import ForeignRegressor
from pyref.models.forest.estimator import ReseededForest
from pyref.models.greedy import GreedyMSE
from pyref.models.ksvm import _Scaling
from pyref.models.network import Network, TrainingRecord
from pyref.models.network.architecture import Architecture
from pyref.models.network.processing import Processing
from pyref.models.rpart.estimator import RPartByDepth
from pyref.models.rpart.tree import Tree
from pyref.models.svr.similarity import Similarity
from pyref.models.symbolic.equation import Equation
from pyref.models.trees import Trees
from pyref.random import MatlabRandom, RRandom
from pyref.store import checks, cubist_checks, forms, tree_checks
from pyref.store.kind import Kind, LeftOut


def _regressor(
    name: str, cls: type, check: Callable[[Any], None], fields: str, **others: Any
) -> Kind:
    def check_all(model: Any) -> None:
        checks.regressor(model)
        check(model)

    def reads(model: Any) -> list[Encoder]:
        return [getattr(model, "encoder_", None) or Encoder(model.columns_)]

    shared = "columns_ n_features_in_ feature_names_in_? encoder_?"
    return Kind(name, cls, f"{shared} {fields}", check_all, reads, **others)


def _step(name: str, cls: type, fields: str = "", **others: Any) -> Kind:
    return Kind(name, cls, f"positions names {fields}", **others)


def _named(*names: str) -> list[Encoder]:
    return [Encoder(tuple(map(Column, names)))]


_FOREST = "trees_ mtry_ _purity _increase oob_times_? mse_? oob_prediction_? rsq_?"
_RPART = "usesurrogate_ tree_ prunings_"
_NNET = "coefnames_ wts_ value_ convergence_"
_PATH = "_names _knots _models"
_COMPONENTS = "ncomp_ names_ scales_ means_ _steps _x_total? _x_squares? msep_?"
_LINEAR = "_has_intercept _trained_columns _target? _weights? _names _coefficients"

_ESTIMATORS = (
    _regressor("random_forest", models.RandomForest, tree_checks.forest, _FOREST),
    _regressor("reseeded_forest", ReseededForest, tree_checks.forest, _FOREST),
    _regressor(
        "gbm",
        models.GBM,
        tree_checks.boosting,
        "trees_ init_f_ fit_ train_error_ _gains _recoding best_iteration_?",
    ),
    _regressor("rpart", models.RPart, tree_checks.rpart, _RPART),
    _regressor("rpart_by_depth", RPartByDepth, tree_checks.rpart, _RPART),
    _regressor(
        "bagged_trees",
        models.BaggedTrees,
        tree_checks.rpart,
        "usesurrogate_ trees_ tree_scores_? oob_prediction_? err_?",
    ),
    _regressor(
        "xgboost",
        models.XGBoost,
        tree_checks.xgboost,
        "raw_ nrounds_ _names",
        take=forms.take_booster,
    ),
    _regressor(
        "cubist", models.Cubist, cubist_checks.cubist, "model_ maxd_ _data _output", holds_rows=True
    ),
    _regressor("lm", models.LinearModel, checks.linear, f"{_LINEAR} _terms _x", holds_rows=True),
    _regressor(
        "glm",
        models.GLM,
        checks.linear,
        f"{_LINEAR} _kept _means? _triangle? deviance_? converged_? df_residual_? dispersion_?",
        holds_rows=True,
    ),
    _regressor("glmnet", models.GLMNet, checks.path, f"{_PATH} lambda_ dev_ratio_ npasses_"),
    _regressor("enet", models.ENet, checks.path, f"{_PATH} l1_norm_"),
    _regressor("pls", models.PLS, checks.components, _COMPONENTS),
    _regressor("pcr", models.PCR, checks.components, _COMPONENTS),
    _regressor(
        "earth", models.Earth, checks.earth, "_subsets _terms _names _is_code _gcv _selected"
    ),
    _regressor("knn", models.KNN, checks.neighbours, "k_ points_ target_", holds_rows=True),
    _regressor("nnet", models.NNet, checks.nnet, _NNET),
    _regressor("averaged_nnet", models.AvNNet, checks.averaged_nnet, f"{_NNET} seeds_"),
    _regressor(
        "fitnet",
        models.FitNet,
        checks.fitnet,
        "network_ gives_vector_ initial_weights_ record_? n_errors_left_out_?",
    ),
    _regressor(
        "svr",
        models.SVR,
        checks.support_vectors,
        "_similarity support_ support_vectors_ dual_coef_ intercept_ coef_ "
        "_fitted_box? _n_rows? n_iter_? violation_? converged_?",
        holds_rows=True,
    ),
    _regressor("ksvm", models.KSVM, checks.ksvm, "scaled_ _inputs _target kpar_ svr_"),
    _regressor("fitrsvm", matlab.RegressionSVM, checks.fitrsvm, "mu_ sigma_ _divisors svr_"),
    _regressor("genetic_program", models.GeneticProgram, checks.genetic_program, "equation_"),
    _regressor("greedy_weights", GreedyMSE, checks.greedy, "n_iter_ model_weights_ rmse_"),
    _regressor("wrapped_estimator", ForeignRegressor, checks.wrapped, "estimator_"),
    Kind(
        "weighted_stack",
        models.WeightedStack,
        "estimators_ weights_ n_features_in_? feature_names_in_?",
        checks.weighted_stack,
        reads=lambda stack: stack.estimators_,
        spare=("cv",),
    ),
)

_PARTS_OF_ESTIMATORS = (
    Kind("trees", Trees, "start child variable threshold left_levels value level_counts"),
    Kind("rpart_tree", Tree, "nodes splits sides", take=forms.take_tree, make=forms.make_tree),
    Kind("earth_subsets", Subsets, "members coefficients rss"),
    Kind("hinge", Hinge, "predictor direction knot"),
    Kind("similarity", Similarity, "gaussian gamma coef0 degree"),
    Kind("ksvm_scaling", _Scaling, "centre spread"),
    Kind("equation", Equation, "operation operands", checks.equation),
    Kind("network", Network, "shape weights inputs outputs", checks.network),
    Kind("network_processing", Processing, "kept offset gain shift constants", checks.processing),
    Kind(
        "network_shape",
        Architecture,
        "sizes transfers",
        checks.architecture,
        take=forms.take_architecture,
        make=Architecture.of,
    ),
    Kind(
        "training_record",
        TrainingRecord,
        "train_ind val_ind test_ind perf vperf tperf mu gradient val_fail best_epoch stop",
    ),
)

_CARET = (
    Kind(
        "train",
        caret.TrainResult,
        "method record metric maximize control results best_tune final_model resample pred "
        "resamples seeds encoder design target pre_process weights na_action omitted",
        checks.train_result,
        reads=lambda fit: [fit.encoder],
        holds_rows=True,
    ),
    Kind(
        "train_control",
        caret.TrainControl,
        "method number repeats p initial_window horizon fixed_window skip search index index_out "
        "seeds save_predictions return_resamp summary_function prediction_bounds "
        "selection_function pre_proc_options",
        spare=("summary_function", "index", "index_out", "seeds"),
    ),
    Kind("method", Method, "name", take=forms.take_method, make=forms.make_method),
    Kind(
        "own_method",
        ForeignMethod,
        "estimator grid",
        take=forms.take_own_method,
        make=forms.make_own_method,
    ),
    Kind("resample", Resample, "name held_out n_rows listed_training"),
    Kind(
        "caret_list",
        caret.CaretList,
        "fits",
        reads=lambda fits: fits.values(),
        take=lambda fits: {"fits": dict(fits)},
        make=caret.CaretList,
    ),
    *(
        Kind(name, cls, "models ens_model", checks.caret_stack, reads=lambda stack: [stack.models])
        for name, cls in (
            ("caret_stack", caret.CaretStack),
            ("caret_ensemble", caret.CaretEnsemble),
        )
    ),
    Kind(
        "dummy_vars",
        caret.DummyVars,
        "formula encoder full_rank names",
        checks.dummies,
        reads=lambda dummies: [Encoder(dummies.encoder.columns, dummies.formula)],
    ),
    Kind(
        "pre_process",
        caret.Preprocessor,
        "transforms encoder knows_order",
        checks.preprocessor,
        reads=lambda preprocessor: [preprocessor.encoder],
    ),
    _step("removal", filters.Removal),
    _step("box_cox", powers.BoxCox, "powers fudge"),
    _step("yeo_johnson", powers.YeoJohnson, "powers"),
    _step("center", scaling.Center, "means"),
    _step("scale", scaling.Scale, "spreads"),
    _step("range", scaling.Range, "low high lower upper"),
    _step("median_impute", imputation.MedianFill, "medians"),
    _step(
        "knn_impute",
        imputation.NeighbourFill,
        "donors k summary",
        check=checks.neighbour_fill,
        holds_rows=True,
    ),
    _step("pca", projections.Components, "loadings keeps_inputs"),
    _step("spatial_sign", projections.SpatialSign),
)

_GEOTECH = (
    *(
        Kind(name, cls, fields, checks.coefficients, reads=lambda _: _named("sv", "sp"))
        for name, cls, fields in (
            ("proportional", geotech.Proportional, "alpha"),
            ("shansep", geotech.Shansep, "s m"),
            ("power_law", geotech.PowerLaw, "n1 n2"),
        )
    ),
    Kind(
        "correlation",
        geotech.Correlation,
        "authors source coefficients evidence intercept soil",
        reads=lambda correlation: _named(*correlation.coefficients),
        take=forms.take_correlation,
        make=forms.make_correlation,
    ),
)

_SITE = (
    Kind(
        "site",
        SiteModel,
        "level max_distance seed n_jobs reach_ best_ comparison_ _surface _score_limits",
        checks.site,
        reads=lambda _: _named("x", "y", "depth"),
        holds_rows=True,
    ),
    Kind("site_reach", Reach, "holes max_distance", take=forms.take_reach, make=forms.make_reach),
    Kind("site_tuning", Tuned, "candidate settings held_out error"),
    Kind("site_candidate", Candidate, "name learn ladders", spare=("learn",)),
    Kind("site_trend", surfaces.Trend, "centre mean slope", checks.coefficients),
    Kind("site_kriging", surfaces.Kriged, "points weights", checks.kriged),
    Kind("site_estimator", surfaces.Modelled, "model"),
    Kind("site_around_trend", surfaces.AroundTrend, "trend residual centre scales spread"),
    Kind("site_blend", surfaces.Blend, "members"),
    Kind("site_blows", surfaces.Blows, "roots"),
)

_SHARED = (
    Kind("column", Column, "name kind levels", checks.column),
    Kind("span", Span, "name low high", checks.span),
    Kind("encoder", Encoder, "columns formula is_named spans target_spans", checks.encoder),
    Kind("design", Design, "values columns", checks.design, take=forms.take_design, make=Design),
    Kind("formula", Formula, "response variables terms intercept", checks.formula),
    Kind("variable", Variable, "name tokens", checks.variable),
    Kind("token", Token, "kind text"),
    Kind("left_out", LeftOut, "name"),
    Kind("r_stream", RRandom, "values", take=forms.take_r_stream, make=RRandom.from_random_seed),
    Kind(
        "matlab_stream",
        MatlabRandom,
        "state",
        take=forms.take_matlab_stream,
        make=forms.make_matlab_stream,
    ),
)

KINDS = (*_ESTIMATORS, *_PARTS_OF_ESTIMATORS, *_CARET, *_GEOTECH, *_SITE, *_SHARED)
BY_NAME = {kind.name: kind for kind in KINDS}
# Exact classes, since a user's subclass may predict in its own way. A registered method is
# stored by name, whatever its record's class.
BY_CLASS: dict[type, Kind] = {
    **{type(record): BY_NAME["method"] for record in METHODS.values()},
    **{kind.cls: kind for kind in KINDS},
}
