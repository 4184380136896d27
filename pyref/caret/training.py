"""caret's `train`."""

import inspect
from collections.abc import Iterable
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator

from pyref.caret.control import TrainControl
from pyref.caret.evaluation import Problem, Progress, held_out_predictions, out_of_bag_scores
from pyref.caret.grids import make_grid, order_by, plan_fits
from pyref.caret.methods import Method, find_method, require_out_of_bag, require_weights
from pyref.caret.methods.foreign import ForeignMethod
from pyref.caret.methods.record import Grid
from pyref.caret.missing import read_rows, settled_action
from pyref.caret.preprocessing import Recipe
from pyref.caret.resampling import draw_resamples, draw_seeds, fitted_resamples
from pyref.caret.result import TrainResult, as_trained
from pyref.caret.scores import Scores, choose
from pyref.caret.summaries import Summary
from pyref.core.design import Design
from pyref.core.errors import InputError, require_choice
from pyref.core.inputs import is_formula
from pyref.core.metrics import CARET_METRICS
from pyref.random import Seed, as_stream


def train(
    x: Any,
    y: Any = None,
    method: str | BaseEstimator = "rf",
    *,
    data: Any = None,
    pre_process: str | Iterable[str] | None = None,
    weights: Any = None,
    na_action: str | None = None,
    metric: str = "RMSE",
    maximize: bool | None = None,
    control: TrainControl | None = None,
    tune_grid: Grid | None = None,
    tune_length: int | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    **arguments: Any,
) -> TrainResult:
    """Tune a regression model by resampling, and fit the chosen one to all rows.

    Parameters
    ----------
    x, y : a formula and its table (or `data=`), or predictors and a target. A formula turns factors
        into dummy columns; predictors keep them as factors.
    method : caret's name for a model, such as "rf", or any scikit-learn regressor or pipeline.
    pre_process : steps such as "center" and "scale", learned anew within each resample.
    weights : a weight for each row, for the fits. As in caret, the scores are not weighted.
    na_action : "fail" on missing values, "omit" their rows, or "pass" them on. By default they pass
        to an imputing step or, without a formula, to a model that takes them.
    metric, maximize : what to choose by: "RMSE", "MAE", "Rsquared" (the squared correlation), or a
        score of the control's `summary_function`, which needs `maximize`.
    tune_grid : a dictionary whose values are crossed, or a data frame with one row per candidate.
    tune_length : the size of caret's own grid, when none is given.
    rng : the stream to draw from, or a seed. It is left as R leaves it.
    n_jobs : the number of workers, or -1 for all cores. Results do not depend on it.
    progress : called with the share of the work that is done.
    **arguments : passed to the model, such as `ntree=200`.
    """
    if data is not None and not (is_formula(x) and y is None):
        raise InputError("data= goes with a formula, in place of the second argument.")
    name, model = _record(method, tune_grid, tune_length)
    control, stream = control or TrainControl(), as_stream(rng)
    model.check_arguments(arguments, _KEYWORDS)
    if control.method == "oob":
        require_out_of_bag(name, model)
    if weights is not None:
        require_weights(name, model)
    recipe = Recipe.of(() if pre_process is None else pre_process, control.pre_proc_options or {})
    recipe = recipe.for_formula() if is_formula(x) else recipe
    takes_missing, imputes = model.takes_missing, recipe.imputes
    na_action = settled_action(na_action, x, takes_missing, imputes)
    encoder, design, target, weights, omitted = read_rows(
        x, y if data is None else data, weights, na_action, takes_missing or imputes
    )
    summary = Summary(target, weights, control.summary_function)
    maximize = _is_maximized(metric, maximize, summary.names)
    design = as_trained(design, encoder)
    problem = Problem(model, arguments, design, target, weights, stream, recipe)

    # The stream is drawn from in caret's order: resamples, candidates, seeds.
    resamples = draw_resamples(control, target, stream)
    grid = _candidates(problem, control, tune_grid, tune_length)
    fits, fitted = plan_fits(model, grid), fitted_resamples(control, resamples, len(target))
    n_columns = 3 if weights is None else 4
    seeds, final_seed = draw_seeds(control, len(fitted), len(fits), len(target), n_columns, stream)

    best, by_resample, pred, rule = 0, None, None, control.selection_function
    if control.method == "none":
        results = pd.DataFrame(columns=[*summary.names, *grid])
    elif control.method == "oob":
        out_of_bag = out_of_bag_scores(problem, fits, seeds, n_jobs, progress)
        require_choice("out-of-bag metric", metric, list(out_of_bag))
        results = out_of_bag.join(grid)
        best = choose(results, model, metric, maximize, rule, 1)
    else:
        predictions = held_out_predictions(problem, fits, fitted, seeds, n_jobs, progress)
        scores = Scores.collect(grid, resamples, summary, predictions, control)
        results = scores.results()
        best = choose(results, model, metric, maximize, rule, len(resamples))
        by_resample = scores.resample_table(control.return_resamp, best)
        pred = scores.prediction_table(control.predictions_kept, best)
    if len(results) > 1 and not isinstance(model, ForeignMethod):
        results = results.take(order_by(results, model.parameters)).reset_index(drop=True)

    best_tune = {parameter: grid[parameter].tolist()[best] for parameter in model.parameters}
    if final_seed is not None:
        stream.set_seed(final_seed)
    preprocessor, prepared = problem.prepare(design)
    final_model = model.build(best_tune, arguments, stream, final_seed)
    return TrainResult(
        method=name,
        record=model,
        metric=metric,
        maximize=maximize,
        control=control,
        results=results,
        best_tune=best_tune,
        final_model=final_model.fit_design(prepared, target, weights),
        resample=by_resample,
        pred=pred,
        resamples=resamples,
        seeds=seeds,
        encoder=encoder,
        design=design,
        target=target,
        pre_process=preprocessor if recipe.steps else None,
        weights=weights,
        na_action=na_action,
        omitted=omitted,
    )


_KEYWORDS = [*inspect.signature(train).parameters][3:-1]


def _record(method: Any, tune_grid: Grid | None, tune_length: int | None) -> tuple[str, Method]:
    if isinstance(method, str):
        return method, find_method(method)
    record = ForeignMethod.of(method, tune_grid)
    if tune_length is not None:
        raise InputError(f"caret has no grid for {record.label}: give tune_grid, not tune_length.")
    return record.label, record


def _is_maximized(metric: str, maximize: bool | None, names: list[str]) -> bool:
    require_choice("metric", metric, names)
    if maximize is None and metric not in CARET_METRICS:
        # caret maximises any metric that it does not know, and so picks the worst by an error.
        raise InputError(f"Say whether a larger {metric} is better, with maximize=True or False.")
    return metric == "Rsquared" if maximize is None else bool(maximize)


def _candidates(
    problem: Problem, control: TrainControl, given: Grid | None, length: int | None
) -> pd.DataFrame:
    model, is_tuned = problem.method, control.method != "none"
    if isinstance(model, ForeignMethod):
        grid = model.grid(problem.design, problem.target, 1, problem.rng)
    else:
        length = (3 if is_tuned else 1) if length is None else length
        design = _for_grid(problem) if given is None else problem.design
        grid = make_grid(model, given, length, control.search, design, problem.target, problem.rng)
    if not is_tuned and len(grid) > 1:
        raise InputError(f"Without resampling there can be one candidate only, not {len(grid)}.")
    # Only for leave-one-out do caret's tables keep the method's order of columns.
    return grid[list(model.parameters)] if control.method == "LOOCV" else grid


def _for_grid(problem: Problem) -> Design:
    """caret preprocesses before making a grid of several parameters only."""
    if len(problem.method.parameters) == 1:
        return problem.design
    return problem.recipe.for_grid().learn(problem.design)[1]
