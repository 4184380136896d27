"""How a saved `train` object was resampled."""

from typing import Any

import numpy as np

from pyref.caret.control import SCHEMES, TrainControl
from pyref.caret.partitions import all_but
from pyref.caret.resampling import Resample
from pyref.core.arrays import Ints
from pyref.core.errors import InputError
from pyref.core.labels import numbered
from pyref.store.r_files.objects import RObject

_MOST_ROWS_PER_LISTED_ROW = 100


def read_control(saved: RObject, limits: RObject) -> TrainControl:
    """Early versions of caret lack many of the settings, and fill others that have no effect."""
    scheme = saved["method"].item()
    if saved.get("selectionFunction").type == "closure":
        raise InputError("It has a selection function of its own, which pyref does not support.")
    settings: dict[str, Any] = {}
    if scheme not in ("LOOCV", "oob", "none", "timeslice"):
        settings["number"] = int(saved["number"].item())
    if scheme == "repeatedcv":
        settings["repeats"] = int(saved.get("repeats").item(1))
    if scheme == "timeslice":
        settings["initial_window"] = int(saved.get("initialWindow").item(len(saved["index"][0])))
        settings["horizon"] = int(saved.get("horizon").item(1))
        settings["fixed_window"] = bool(saved.get("fixedWindow").item(True))
        settings["skip"] = int(saved.get("skip").item(0))
    control = TrainControl(
        scheme if scheme in SCHEMES else "boot",
        p=saved.get("p").item(0.75) if scheme == "LGOCV" else 0.75,
        search=saved.get("search").item("grid"),
        save_predictions=saved.get("savePredictions").item(False),
        return_resamp=saved.get("returnResamp").item("final"),
        selection_function=saved.get("selectionFunction").item("best"),
        prediction_bounds=_bounds(saved.get("predictionBounds"), limits),
        **settings,
    )
    # A scheme that we cannot run, such as adaptive_cv, has no bearing on predictions.
    object.__setattr__(control, "method", scheme)
    return control


def _bounds(bounds: RObject, limits: RObject) -> list[float | None] | None:
    values = bounds.numbers()
    if bounds.type == "logical":
        values = (
            np.where(values == 1, limits.numbers(), np.nan) if (values == 1).any() else np.empty(0)
        )
    return [None if np.isnan(value) else value for value in values.tolist()] or None


def _row_sets(control: RObject, part: str) -> list[Ints]:
    return [rows.integers().ravel() - 1 for rows in control.get(part)]


def count_rows(control: RObject) -> int:
    """Up to the last that a resample uses, and at least 1, since a target cannot be empty."""
    listed = np.concatenate([[0], *_row_sets(control, "index"), *_row_sets(control, "indexOut")])
    if listed.min() < 0 or listed.max() >= _MOST_ROWS_PER_LISTED_ROW * len(listed):
        raise InputError("Its resamples are damaged.")
    return int(listed.max()) + 1


def read_resamples(control: RObject, n_rows: int) -> list[Resample]:
    if control["method"].item() in ("none", "oob"):
        return []
    if count_rows(control) > n_rows:
        raise InputError("Its resamples use rows that its training data does not have.")
    training = _row_sets(control, "index")
    held_out = _row_sets(control, "indexOut")
    if not held_out and n_rows * len(training) > _MOST_ROWS_PER_LISTED_ROW * sum(
        map(len, training)
    ):
        raise InputError("Its resamples are damaged.")
    held_out = held_out or [all_but(rows, n_rows) for rows in training]
    names = control.get("index").names or numbered("Resample", len(training))
    return [
        Resample(name, out, n_rows, rows)
        for name, rows, out in zip(names, training, held_out, strict=True)
    ]


def read_seeds(control: RObject) -> Ints:
    """Those of the resamples, without the final model's."""
    saved = control.get("seeds")
    seeds = [part.numbers() for part in saved][:-1] if saved.type == "list" else []
    n_fits = min(map(len, seeds), default=0)
    table = np.array([row[:n_fits] for row in seeds]).reshape(len(seeds), n_fits)
    return np.nan_to_num(table).astype(np.int64)
