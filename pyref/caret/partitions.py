"""caret's functions for splitting rows. Each returns zero-based positions under caret's names."""

import math
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from pyref.caret.strata import as_outcome, strata
from pyref.core.arrays import Ints
from pyref.core.errors import InputError, require_count, require_positive
from pyref.core.labels import numbered
from pyref.random import RRandom, Seed, as_stream

NamedRows = dict[str, Ints]


@overload
def create_data_partition(
    y: Any, *, times: Literal[1] = 1, p: float = 0.5, groups: int | None = None, rng: Seed = None
) -> Ints: ...
@overload
def create_data_partition(
    y: Any, *, times: int, p: float = 0.5, groups: int | None = None, rng: Seed = None
) -> Ints | NamedRows: ...
def create_data_partition(
    y: Any, *, times: int = 1, p: float = 0.5, groups: int | None = None, rng: Seed = None
) -> Ints | NamedRows:
    """`createDataPartition`: a share `p` of each stratum. Several `times` give a dictionary."""
    partitions = create_data_partitions(y, times, p, groups, as_stream(rng))
    return partitions["Resample1"] if times == 1 else partitions


def create_data_partitions(
    y: Any, times: int, p: float, groups: int | None, rng: RRandom
) -> NamedRows:
    outcome, p = as_outcome(y), require_positive("p", p, maximum=1)
    n_breaks = min(5, len(outcome)) if groups is None else max(require_count("groups", groups), 2)
    layers = strata(outcome, n_breaks, by_label=False)

    def draw(rows: Ints) -> Ints:
        return rows if len(rows) == 1 else rng.sample(rows, math.ceil(len(rows) * p))

    return {
        name: np.sort(np.concatenate([draw(rows) for rows in layers]))
        for name in numbered("Resample", require_count("times", times))
    }


def create_folds(y: Any, k: int = 10, *, return_train: bool = False, rng: Seed = None) -> NamedRows:
    """`createFolds`: the rows held out in each fold or, with `return_train`, the other rows."""
    return next(_draw_folds(y, k, return_train, as_stream(rng)))


def create_multi_folds(y: Any, k: int = 10, times: int = 5, *, rng: Seed = None) -> NamedRows:
    """`createMultiFolds`: the training rows of each fold in each repeat."""
    repeats = _draw_folds(y, k, True, as_stream(rng))
    return {
        f"{fold}.{repeat}": rows
        for repeat in numbered("Rep", require_count("times", times))
        for fold, rows in next(repeats).items()
    }


def _draw_folds(y: Any, k: int, return_train: bool, rng: RRandom) -> Iterator[NamedRows]:
    """One division after another, from the same strata."""
    outcome, k = as_outcome(y), require_count("k", k, minimum=2)
    n_breaks, fold_of_row = min(max(len(outcome) // k, 2), 5), np.arange(len(outcome))
    layers = strata(outcome, n_breaks, by_label=True) if k < len(outcome) else []
    while True:
        for rows in layers:
            rounds, spare = divmod(len(rows), k)
            folds = rng.sample_positions(k, spare)
            if rounds:
                folds = rng.sample(np.append(np.tile(np.arange(k), rounds), folds))
            fold_of_row[rows] = folds
        yield _named_folds(fold_of_row, return_train)


def create_resample(y: Any, times: int = 10, *, rng: Seed = None) -> NamedRows:
    """`createResample`: sorted bootstrap samples."""
    n_rows, stream = len(as_outcome(y)), as_stream(rng)
    return {
        name: np.sort(stream.sample_positions(n_rows, replace=True))
        for name in numbered("Resample", require_count("times", times))
    }


def group_k_fold(group: Any, k: int | None = None, *, rng: Seed = None) -> NamedRows:
    """`groupKFold`: the training rows of folds that keep groups whole.

    Each group draws its fold on its own, so there may be fewer than `k` folds.
    """
    group_of_row, groups = pd.factorize(as_outcome(group, "group"))
    k = len(groups) if k is None else require_count("k", k)
    if k > len(groups):
        raise InputError(f"k = {k} folds need as many groups, and there are {len(groups)}.")
    fold_of_group = as_stream(rng).sample_positions(k, len(groups), replace=True)
    return _named_folds(fold_of_group[group_of_row], return_train=True)


class TimeSlices(NamedTuple):
    train: NamedRows
    test: NamedRows


def create_time_slices(
    y: Any, initial_window: int, horizon: int = 1, fixed_window: bool = True, skip: int = 0
) -> TimeSlices:
    """`createTimeSlices`: windows of rows to train on, each tested on the `horizon` rows after it.

    The window moves on by `skip + 1` rows at a time, and grows unless it is fixed.
    """
    window = require_count("initial_window", initial_window)
    horizon, step = require_count("horizon", horizon), require_count("skip", skip, 0) + 1
    if window + horizon > len(y):
        raise InputError(
            f"Too few rows: a window of {window} and a horizon of {horizon} need "
            f"{window + horizon}, and there are {len(y)}."
        )
    # The slices are views of one array, so that growing windows take no quadratic memory.
    rows, stops = np.arange(len(y)), range(window, len(y) - horizon + 1, step)
    rows.flags.writeable = False
    slices = TimeSlices({}, {})
    for stop in stops:
        number = str(stop).zfill(len(str(stops[-1])))
        slices.train[f"Training{number}"] = rows[stop - window if fixed_window else 0 : stop]
        slices.test[f"Testing{number}"] = rows[stop : stop + horizon]
    return slices


def all_but(rows: Ints, n_rows: int) -> Ints:
    return np.flatnonzero(np.bincount(rows, minlength=n_rows) == 0)


def _named_folds(fold_of_row: Ints, return_train: bool) -> NamedRows:
    by_fold = np.argsort(fold_of_row, kind="stable")
    folds = np.split(by_fold, np.flatnonzero(np.diff(fold_of_row[by_fold])) + 1)
    if return_train:
        folds = [all_but(rows, len(fold_of_row)) for rows in folds]
    return dict(zip(numbered("Fold", len(folds)), folds, strict=True))
