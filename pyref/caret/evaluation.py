"""Fitting every candidate on every resample, in parallel, and predicting the rows held out."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs

from pyref.caret.grids import Fit
from pyref.caret.methods import Method
from pyref.caret.missing import require_filled
from pyref.caret.preprocessing import Preprocessor, Recipe
from pyref.caret.resampling import Resample
from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import InputError, PyrefWarning
from pyref.random import RRandom

Progress = Callable[[float], None]
"""Called with the share of the work that is done."""

Outcome = TypeVar("Outcome")

_TASKS_PER_WORKER = 4


@dataclass(frozen=True)
class Problem:
    """What all the fits of one call of `train` have in common."""

    method: Method
    arguments: Mapping[str, Any]
    design: Design
    target: Floats
    weights: Floats | None
    rng: RRandom
    recipe: Recipe

    def prepare(self, design: Design) -> tuple[Preprocessor, Design]:
        """The preprocessing learned from some rows, and those rows as a model sees them."""
        preprocessor, prepared = self.recipe.learn(design)
        if self.recipe.steps and not self.method.takes_missing:
            require_filled(prepared)
        return preprocessor, prepared


def predictions_of(model: Any, design: Design, stages: Sequence[Any] = ()) -> Floats:
    """One row for each stage, or one in all. Gaps that the model cannot take give NaN."""

    def predict(rows: Design) -> Floats:
        return model.predict_stages(rows, stages) if stages else model.predict_design(rows)[None]

    if len(design) and (model.accepts.missing_predictors or not np.isnan(design.values).any()):
        return predict(design)
    predicted, usable = np.full((len(stages) or 1, len(design)), np.nan), design.is_complete
    if usable.any():
        predicted[:, usable] = predict(design.take(usable))
    return predicted


def held_out_predictions(
    problem: Problem,
    fits: list[Fit],
    resamples: list[Resample],
    seeds: Ints,
    n_jobs: int | None,
    progress: Progress | None,
) -> Iterator[Floats]:
    """For each resample in turn, one row of predictions for each candidate.

    Every fit has its own seed, so the number of workers changes nothing. As in caret, a fit that
    fails on one resample leaves NaN and a warning.
    """
    wanted_tasks = _TASKS_PER_WORKER * effective_n_jobs(n_jobs)
    size = math.ceil(len(fits) / math.ceil(wanted_tasks / len(resamples)))
    parts = [slice(first, first + size) for first in range(0, len(fits), size)]
    tasks = [
        (resample, fits[part], its_seeds[part])
        for resample, its_seeds in zip(resamples, seeds.tolist(), strict=True)
        for part in parts
    ]

    failures: list[str] = []
    blocks: list[Floats] = []
    for predictions, faults in _run(partial(_predict_held_out, problem), tasks, n_jobs, progress):
        blocks += predictions
        failures += faults
        if len(blocks) == len(fits):
            yield np.concatenate(blocks)
            blocks = []

    if len(failures) == seeds.size:
        raise InputError(f"Every fit failed. {failures[0]}")
    if failures:
        message = f"{len(failures)} of {seeds.size} fits failed and are not scored. {failures[0]}"
        warnings.warn(message, PyrefWarning, stacklevel=4)


def out_of_bag_scores(
    problem: Problem, fits: list[Fit], seeds: Ints, n_jobs: int | None, progress: Progress | None
) -> pd.DataFrame:
    """One row for each candidate, from a fit to all rows."""
    design, method = problem.prepare(problem.design)[1], problem.method

    def score(fit: Fit, seed: int) -> Mapping[str, float]:
        assert method.oob is not None
        model = method.build(fit.tuning, problem.arguments, problem.rng.with_seed(seed), seed)
        return method.oob(model.fit_design(design, problem.target, problem.weights))

    tasks = list(zip(fits, seeds[0].tolist(), strict=True))
    return pd.DataFrame(list(_run(score, tasks, n_jobs, progress)))


def _run(
    work: Callable[..., Outcome],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    progress: Progress | None,
) -> Iterator[Outcome]:
    run = Parallel(n_jobs, prefer="threads", return_as="generator")
    for done, outcome in enumerate(run(delayed(work)(*task) for task in tasks), start=1):
        if progress:
            progress(done / len(tasks))
        yield outcome


def _predict_held_out(
    problem: Problem, resample: Resample, fits: list[Fit], seeds: list[int]
) -> tuple[list[Floats], list[str]]:
    def unscored(fit: Fit) -> Floats:
        return np.full((len(fit.candidates), len(resample.held_out)), np.nan)

    rows, method = resample.training, problem.method
    try:
        preprocessor, training = problem.prepare(problem.design.take(rows))
        held_out = preprocessor.apply(problem.design.take(resample.held_out))
    except InputError as error:
        return list(map(unscored, fits)), [f"In preprocessing {resample.name}: {error}"] * len(fits)
    target = problem.target[rows]
    weights = None if problem.weights is None else problem.weights[rows]
    arguments = {**problem.arguments, **method.while_resampling}

    predictions, failures = [], []
    for fit, seed in zip(fits, seeds, strict=True):
        try:
            model = method.build(fit.tuning, arguments, problem.rng.with_seed(seed), seed)
            model.fit_design(training, target, weights)
            predictions.append(predictions_of(model, held_out, fit.stages))
        except InputError as error:
            failures.append(f"On {resample.name} with {fit.tuning}: {error}")
            predictions.append(unscored(fit))
    return predictions, failures
