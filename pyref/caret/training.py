"""caret's `train`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from pyref.caret.control import TrainControl
from pyref.caret.evaluation import Problem, Progress, held_out_predictions, out_of_bag_scores
from pyref.caret.grids import Grid, make_grid, plan_fits
from pyref.caret.methods import METHODS
from pyref.caret.preprocessing import Recipe
from pyref.caret.resampling import draw_resamples, draw_seeds
from pyref.caret.result import TrainResult, as_trained
from pyref.caret.scores import Scores, choose
from pyref.caret.transforms import Options
from pyref.core.design import Design
from pyref.core.errors import InputError, require_choice
from pyref.core.inputs import Accepts, as_weights, is_formula, training_data
from pyref.core.metrics import CARET_METRICS
from pyref.models.base import WeightedRegressor
from pyref.random import Seed, as_stream


def train(
    x: Any,
    y: Any = None,
    method: str = "rf",
    *,
    data: Any = None,
    pre_process: str | Iterable[str] | None = None,
    weights: Any = None,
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
    method : "lm", "rf", "gbm", "earth", "svmRadial", "svmRadialCost", "svmRadialSigma",
        "svmLinear" or "svmPoly".
    pre_process : steps such as "center" and "scale", learned anew within each resample.
    weights : a weight for each row, for the fits. As in caret, the scores are not weighted.
    metric, maximize : what to choose by: "RMSE", "MAE" or "Rsquared" (the squared correlation).
    tune_grid : a dictionary whose values are crossed, or a data frame with one row per candidate.
    tune_length : the size of caret's own grid, when none is given.
    rng : the stream to draw from, or a seed. It is left as R leaves it.
    n_jobs : the number of workers, or -1 for all cores. Results do not depend on it.
    progress : called with the share of the work that is done.
    **arguments : passed to the model, such as `ntree=200`.
    """
    require_choice("method", method, METHODS)
    require_choice("metric", metric, CARET_METRICS)
    if data is not None and not (is_formula(x) and y is None):
        raise InputError("data= goes with a formula, in place of the second argument.")
    model, control, stream = METHODS[method], control or TrainControl(), as_stream(rng)
    model.check_arguments(arguments)
    is_out_of_bag, is_tuned = control.method == "oob", control.method != "none"
    if is_out_of_bag and model.oob is None:
        raise InputError(f"{method} has no out-of-bag scores.")
    accepts = Accepts(model.estimator().accepts.missing_predictors and not is_formula(x))
    encoder, design, target = training_data(x, y if data is None else data, accepts)
    recipe = Recipe.of(() if pre_process is None else pre_process, control.pre_proc_options or {})
    if weights is not None:
        if not issubclass(model.estimator, WeightedRegressor):
            raise InputError(f"{method} takes no case weights.")
        weights = as_weights(weights, len(target))
    trained = as_trained(design, encoder)
    problem = Problem(model, arguments, trained, target, weights, stream, recipe)

    # The stream is drawn from in caret's order: resamples, candidates, seeds.
    resamples = draw_resamples(control, target, stream)
    length = (3 if is_tuned else 1) if tune_length is None else tune_length
    grid = make_grid(model, tune_grid, length, control.search, _for_grid(problem), target, stream)
    if not is_tuned and len(grid) > 1:
        raise InputError(f"Without resampling there can be one candidate only, not {len(grid)}.")
    fits = plan_fits(model, grid)
    if control.method == "LOOCV":  # only here do caret's tables keep the method's order of columns
        grid = grid[list(model.parameters)]
    seeds, final_seed = draw_seeds(
        control, len(resamples) + is_out_of_bag, len(fits), len(target), stream
    )

    results, best, by_resample, pred = pd.DataFrame(columns=[*CARET_METRICS, *grid]), 0, None, None
    maximize = metric == "Rsquared" if maximize is None else maximize
    if is_out_of_bag:
        results = out_of_bag_scores(problem, fits, seeds, n_jobs).join(grid)
        require_choice("out-of-bag metric", metric, list(results.drop(columns=list(grid))))
        best = choose(results, model, metric, maximize, control.selection_function, 1)
    elif resamples:
        predictions = held_out_predictions(problem, fits, resamples, seeds, n_jobs, progress)
        scores = Scores.collect(grid, resamples, target, predictions, control)
        results = scores.results()
        best = choose(results, model, metric, maximize, control.selection_function, len(resamples))
        by_resample = scores.resample_table(control.return_resamp, best)
        pred = scores.prediction_table(control.predictions_kept, best)

    best_tune = {name: grid[name].tolist()[best] for name in model.parameters}
    if final_seed is not None:
        stream.set_seed(final_seed)
    preprocessor, prepared = recipe.learn(problem.design)
    final_model = model.build(best_tune, arguments, stream).fit_design(prepared, target, weights)
    return TrainResult(
        method=method,
        record=model,
        metric=metric,
        maximize=maximize,
        control=control,
        results=results.sort_values(list(model.parameters), ignore_index=True),
        best_tune=best_tune,
        final_model=final_model,
        resample=by_resample,
        pred=pred,
        resamples=resamples,
        seeds=seeds,
        encoder=encoder,
        design=problem.design,
        target=target,
        pre_process=preprocessor if recipe.steps else None,
    )


def _for_grid(problem: Problem) -> Design:
    """caret preprocesses before making a grid of several parameters only, and omits the options."""
    if len(problem.method.parameters) == 1:
        return problem.design
    return replace(problem.recipe, options=Options()).learn(problem.design)[1]
