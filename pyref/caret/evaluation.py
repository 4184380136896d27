"""Fitting every candidate on every resample, in parallel, and predicting the rows held out."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs

from pyref.caret.grids import Fit
from pyref.caret.methods import Method
from pyref.caret.preprocessing import Recipe
from pyref.caret.resampling import Resample
from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design
from pyref.core.errors import InputError, PyrefWarning
from pyref.random import RRandom

Progress = Callable[[float], None]
"""Called with the share of the work that is done."""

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
    outcomes = Parallel(n_jobs, prefer="threads", return_as="generator")(
        delayed(_predict_held_out)(problem, resample, fits[part], its_seeds[part])
        for resample, its_seeds in zip(resamples, seeds, strict=True)
        for part in parts
    )

    failures: list[str] = []
    blocks: list[Floats] = []
    for done, (predictions, faults) in enumerate(outcomes, start=1):
        blocks.append(predictions)
        failures += faults
        if progress:
            progress(done / (len(parts) * len(resamples)))
        if len(blocks) == len(parts):
            yield np.vstack(blocks)
            blocks = []

    if len(failures) == seeds.size:
        raise InputError(f"Every fit failed. {failures[0]}")
    if failures:
        message = f"{len(failures)} of {seeds.size} fits failed and are not scored. {failures[0]}"
        warnings.warn(message, PyrefWarning, stacklevel=4)


def out_of_bag_scores(
    problem: Problem, fits: list[Fit], seeds: Ints, n_jobs: int | None
) -> pd.DataFrame:
    """One row for each candidate, from a fit to all rows."""
    design, method = problem.recipe.learn(problem.design)[1], problem.method

    def score(fit: Fit, seed: int) -> Mapping[str, float]:
        assert method.oob is not None
        model = method.build(fit.tuning, problem.arguments, problem.rng.with_seed(seed))
        return method.oob(model.fit_design(design, problem.target, problem.weights))

    tasks = map(delayed(score), fits, seeds[0].tolist())
    return pd.DataFrame(Parallel(n_jobs, prefer="threads")(tasks))


def _predict_held_out(
    problem: Problem, resample: Resample, fits: list[Fit], seeds: Ints
) -> tuple[Floats, list[str]]:
    rows = resample.training
    preprocessor, training = problem.recipe.learn(problem.design.take(rows))
    target, held_out = (
        problem.target[rows],
        preprocessor.apply(problem.design.take(resample.held_out)),
    )
    weights = None if problem.weights is None else problem.weights[rows]
    arguments = {**problem.arguments, **problem.method.while_resampling}

    predictions, failures = [], []
    for fit, seed in zip(fits, seeds.tolist(), strict=True):
        model = problem.method.build(fit.tuning, arguments, problem.rng.with_seed(seed))
        try:
            model.fit_design(training, target, weights)
            if fit.stages:
                predictions.append(model.predict_stages(held_out, fit.stages))
            else:
                predictions.append(model.predict_design(held_out))
        except InputError as error:
            failures.append(f"On {resample.name} with {fit.tuning}: {error}")
            predictions.append(np.full((len(fit.candidates), len(held_out)), np.nan))
    return np.vstack(predictions), failures
