"""Every caret method, tuned on a small and a large table, in R and in pyref."""

import json
import os
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import command_cost, publish, seconds_text, timed
from pyref.caret import TrainControl, train
from pyref.caret.methods import METHODS
from pyref.protocol import open_engine

METHOD = """`train` on one core, warm, on a synthetic table of 8 inputs that no kernel was tuned on.
The small job is 10-fold cross-validation of caret's default grid, and the large one 2-fold. Slow
methods get a shorter grid or fewer trees, the same on both sides: see `benchmarks/methods.py`.
A time is reported only if the two tables of RMSE agree. Memory is each process's peak, start-up
included."""

_SMALL, _LARGE = 200, 20_000
_FOLDS = {_SMALL: 10, _LARGE: 2}
_FORESTS = {_LARGE: {"ntree": 10}}
_ONE_CANDIDATE = {_LARGE: {"tune_length": 1}}
_TWO_EACH = {_SMALL: {"tune_length": 2}, _LARGE: {"tune_length": 1}}
_ARGUMENTS = {
    "rf": _FORESTS,
    "parRF": _FORESTS,
    "treebag": {_LARGE: {"nbagg": 10}},
    "nnet": {_SMALL: {"linout": True}, _LARGE: {"linout": True, "tune_length": 2}},
    "avNNet": {_SMALL: {"linout": True}, _LARGE: {"linout": True, "tune_length": 1}},
    "xgbTree": _TWO_EACH,
    "xgbLinear": _TWO_EACH,
    "cubist": {_LARGE: {"tune_grid": {"committees": 1, "neighbors": [0, 5]}}},
    **{name: _ONE_CANDIDATE for name in METHODS if name.startswith("svm")},
}
# kernlab and pyref each stop short of the optimum.
_AGREEMENT = {"rounding": 1e-8, "same optimum": 1e-2}


def table(n_rows):
    source = np.random.RandomState(2027)
    x = source.uniform(size=(n_rows, 8)).round(4)
    y = 10 * np.sin(3 * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    noisy = (y + source.normal(size=n_rows)).round(3)
    return pd.DataFrame(x).add_prefix("x").assign(y=noisy)


def _tuning(method, data):
    control = TrainControl("cv", number=_FOLDS[len(data)])
    arguments = _ARGUMENTS.get(method, {}).get(len(data), {})
    return partial(train, "y ~ .", data, method, control=control, rng=1, **arguments)


def tune_in_python(method, folder):
    """Runs in a process of its own, as R's side does."""
    _tuning(method, table(_SMALL))()
    for n_rows in _FOLDS:
        seconds, fit = timed(_tuning(method, table(n_rows)), most_runs=3)
        np.savetxt(folder / f"python-{n_rows}.txt", [seconds, *np.sort(fit.results["RMSE"])])


def _row(method, folder):
    jobs = {n: {"folds": k} | _ARGUMENTS.get(method, {}).get(n, {}) for n, k in _FOLDS.items()}
    in_r = ["Rscript", Path(__file__).with_suffix(".R"), method, folder, json.dumps(jobs)]
    in_python = [sys.executable, "-m", "benchmarks.methods", method, folder]
    _tuning(method, table(_SMALL))()  # compiling is left out of the peak
    peaks = [command_cost(command)[1] for command in (in_r, in_python)]
    row = {"Method": method}
    for n_rows in _FOLDS:
        theirs, ours = (np.loadtxt(folder / f"{side}-{n_rows}.txt") for side in ("r", "python"))
        np.testing.assert_allclose(ours[1:], theirs[1:], _AGREEMENT[METHODS[method].level])
        row[f"{n_rows:,} rows: caret"] = seconds_text(theirs[0])
        row[f"{n_rows:,}: pyref"] = seconds_text(ours[0])
        row[f"{n_rows:,}: ratio"] = f"{theirs[0] / ours[0]:.1f}"
    return row | {"Peak MB, R and pyref": "{:.0f}, {:.0f}".format(*peaks)}


def measure(methods):
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    with TemporaryDirectory() as scratch:
        for n_rows in _FOLDS:
            table(n_rows).to_numpy().tofile(Path(scratch, f"{n_rows}.bin"))
        for method in methods:
            row = _row(method, Path(scratch))
            print(*row.values(), sep="  ", flush=True)
            yield row


def main():
    rows = list(measure(METHODS))
    with open_engine("r") as r:
        publish("methods", "Tuning speed of every method", METHOD, rows, r.versions())


if __name__ == "__main__":
    tune_in_python(sys.argv[1], Path(sys.argv[2]))
