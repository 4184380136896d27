"""The resamples and seeds of one call of `train`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyref.caret.control import RowSets, TrainControl
from pyref.caret.partitions import (
    NamedRows,
    TimeSlices,
    all_but,
    create_data_partitions,
    create_folds,
    create_multi_folds,
    create_resample,
    create_time_slices,
)
from pyref.core.arrays import Ints
from pyref.core.errors import InputError, require_count
from pyref.core.labels import numbered
from pyref.random import RRandom
from pyref.random.r import INTEGER_MAX


@dataclass(frozen=True)
class Resample:
    name: str
    held_out: Ints
    n_rows: int
    listed_training: Ints | None = None
    """None stands for all other rows, which spares leave-one-out a list for each row."""

    @property
    def training(self) -> Ints:
        if self.listed_training is None:
            return all_but(self.held_out, self.n_rows)
        return self.listed_training


def draw_resamples(control: TrainControl, y: Any, rng: RRandom) -> list[Resample]:
    """Spend one draw of `rng` on a seed, and make the resamples under that seed."""
    side_stream, n_rows = rng.with_seed(rng.sample(INTEGER_MAX, 1)[0]), len(y)
    if control.method in ("none", "oob"):
        return []
    if control.index is None and control.method == "LOOCV":
        folds = create_folds(y, max(n_rows, 2), rng=side_stream)
        return [Resample(name, rows, n_rows) for name, rows in folds.items()]

    if control.index is None:
        training = _draw_training_rows(control, y, side_stream)
    else:
        training = _checked_rows("index", control.index, n_rows)
    if control.index_out is not None:
        held_out = list(_checked_rows("index_out", control.index_out, n_rows).values())
    elif control.method == "timeslice":
        held_out = list(_time_slices(control, y).test.values())
    else:
        held_out = [all_but(rows, n_rows) for rows in training.values()]
    if len(held_out) != len(training):
        raise InputError(f"index has {len(training)} resamples but index_out {len(held_out)}.")
    if not any(map(len, held_out)):
        raise InputError(f"Too few rows: with {n_rows}, no resample holds any row out.")
    return [
        Resample(name, out, n_rows, rows)
        for (name, rows), out in zip(training.items(), held_out, strict=True)
    ]


def fitted_resamples(control: TrainControl, drawn: list[Resample], n_rows: int) -> list[Resample]:
    """Those that `train` seeds and fits. For boot632 and oob, the first is of all rows."""
    if control.method not in ("boot632", "oob"):
        return drawn
    return [Resample("AllData", np.arange(n_rows), n_rows, np.arange(n_rows)), *drawn]


def _time_slices(control: TrainControl, y: Any) -> TimeSlices:
    assert control.initial_window is not None
    return create_time_slices(
        y, control.initial_window, control.horizon, control.fixed_window, control.skip
    )


def _draw_training_rows(control: TrainControl, y: Any, rng: RRandom) -> NamedRows:
    match control.method:
        case "cv":
            return create_folds(y, control.count, return_train=True, rng=rng)
        case "repeatedcv":
            return create_multi_folds(y, control.count, control.repeats, rng=rng)
        case "LGOCV":
            return create_data_partitions(y, control.count, control.p, None, rng)
        case "timeslice":
            return _time_slices(control, y).train
        case _:
            return create_resample(y, control.count, rng=rng)


def _checked_rows(argument: str, row_sets: RowSets, n_rows: int) -> NamedRows:
    if not isinstance(row_sets, Mapping):
        row_sets = dict(zip(numbered("Resample", len(row_sets)), row_sets, strict=True))
    checked = {str(name): np.asarray(rows) for name, rows in row_sets.items()}
    for name, rows in checked.items():
        if rows.ndim != 1 or rows.size == 0 or rows.dtype.kind not in "iu":
            raise InputError(f"{argument}[{name!r}] must be a list of row positions, as integers.")
        if rows.min() < 0 or rows.max() >= n_rows:
            raise InputError(
                f"{argument}[{name!r}] runs from {rows.min()} to {rows.max()}, but positions run "
                f"from 0 to {n_rows - 1}. Subtract 1 from positions that came from R."
            )
    return {name: rows.astype(np.int64) for name, rows in checked.items()}


def draw_seeds(
    control: TrainControl, n_resamples: int, n_fits: int, n_rows: int, n_columns: int, rng: RRandom
) -> tuple[Ints, int | None]:
    """A seed for each resample and fit, and one for the final model if it is to be reseeded.

    `n_columns` counts those of the table that a summary function gets.
    """
    if control.seeds is not None:
        given = [np.atleast_1d(seeds) for seeds in control.seeds]
        too_short = any(len(seeds) < n_fits for seeds in given[:n_resamples])
        if len(given) <= n_resamples or too_short or given[-1].size == 0:
            raise InputError(
                f"seeds needs {n_resamples + 1} entries: {n_resamples} lists of {n_fits} "
                "seed(s), then one seed for the final model."
            )
        drawn = [seed for seeds in given[:n_resamples] for seed in seeds[:n_fits]] + [given[-1][0]]
        seeds = np.array([require_count("A seed", s, -INTEGER_MAX, INTEGER_MAX) for s in drawn])
    elif n_resamples:
        seeds = rng.sample(1_000_000, require_count("Fits", n_resamples * n_fits + 1, 1, 10**6))
    else:
        # caret tries its summary function on a sample of each column. Elsewhere reseeding hides it.
        for _ in range(n_columns):
            rng.sample_positions(n_rows, min(10, n_rows))
        return np.empty((0, n_fits), np.int64), None
    return seeds[:-1].reshape(n_resamples, n_fits), int(seeds[-1])
