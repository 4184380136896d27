"""The Python engine's steps in MATLAB's stream."""

from typing import Any

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_choice
from pyref.matlab import perform
from pyref.models import FitNet, train_restarts
from pyref.parity.support_vectors import describe_optimum
from pyref.protocol import Draw, Key, Networks, Reseed, Results, Study, SupportVectors
from pyref.protocol.engine import StepProgress
from pyref.protocol.solves import solves_in_matlab
from pyref.random import MatlabRandom


def run_steps(
    study: Study, table: pd.DataFrame, results: Results, n_jobs: int, progress: StepProgress | None
) -> None:
    rng = MatlabRandom(study.seed)
    for step in study.steps:
        if isinstance(step, Reseed):
            rng.rng(step.seed)
            continue
        if progress:
            progress(step.name, 0.0)
        try:
            if isinstance(step, Draw):
                results.add(
                    Key(step.name, "draws"), getattr(rng, step.function)(step.arguments["n"])
                )
            elif isinstance(step, Networks):
                _train(step, table, rng, results, n_jobs)
            elif isinstance(step, SupportVectors):
                _solve(step, table, results)
        except InputError as error:
            raise InputError(f"Step {step.name!r}: {error}") from error


def _solve(step: SupportVectors, table: pd.DataFrame, results: Results) -> None:
    for each in solves_in_matlab(step):
        results.add(Key(each.name, "tolerance"), each.tol)
        for quantity, parts in describe_optimum(each, table).items():
            for part, values in parts.items():
                results.add(Key(each.name, quantity, part), values)


def _train(
    step: Networks, table: pd.DataFrame, rng: MatlabRandom, results: Results, n_jobs: int
) -> None:
    for name in (*step.inputs, *step.targets):
        require_choice("column", name, list(table.columns))
    x, y = table[step.inputs], table[step.targets]
    net = FitNet(**step.design.model_dump(exclude_none=True), skip_missing=True, random_state=rng)
    restarts = train_restarts(net, x, y, step.count, n_jobs=n_jobs)

    results.add(Key(step.name, "rows", "roles"), [outcome.roles for outcome in restarts.outcomes])
    results.add(Key(step.name, "start"), [outcome.initial_weights for outcome in restarts.outcomes])
    for number, trained in enumerate(restarts, start=1):
        steps = steps_of(trained.record_, perform(trained, y, trained.predict(x)))
        results.add(Key(step.name, "steps", str(number)), steps)


def steps_of(record: Any, error: float) -> Floats:
    """A `tr`'s errors and damping, epoch by epoch, and then the returned network's `error`."""
    series = record.perf, record.vperf, record.tperf, record.mu
    return np.append(np.column_stack([np.ravel(values) for values in series]), error)
