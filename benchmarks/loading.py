"""Opening a forest that R saved, and predicting from it."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import pyref
from benchmarks.timing import command_cost, publish, seconds_text, timed
from pyref.protocol import open_engine
from pyref.store.r_files import read_objects

METHOD = """Each forest has 500 trees and is saved by `saveRDS`. It is opened and predicts as many
synthetic rows of 10 columns as it was trained on, on one core. Warm times leave out starting up and
loading libraries; a whole process counts them, with pyref's kernels already on disk. Times are
medians, and are reported only if the predictions agree with R's within 1e-9."""

_FITS = {
    "randomForest": "randomForest::randomForest(x, y)",
    "caret": 'caret::train(x, y, "rf", trControl = caret::trainControl("none"))',
}
_JOBS = (("randomForest", 500), ("caret", 500), ("randomForest", 5000), ("caret", 5000))
_RUNS = 3
_SAVE = """set.seed(1); x <- as.data.frame(matrix(round(runif({n} * 10), 6), {n}))
y <- sin(6 * x$V1) + x$V2 * x$V3 + rnorm({n}) / 10; fit <- {fit}
saveRDS(fit, "{model}"); write.csv(x, "{rows}", row.names = FALSE)
job <- function() predict(readRDS("{model}"), x); saveRDS(unname(job()), "{expected}")
cat(median(replicate(5, system.time(job())[["elapsed"]])))"""
_IN_R = 'library({package}); invisible(predict(readRDS("{model}"), read.csv("{rows}")))'
_IN_PYTHON = 'import pandas, pyref; pyref.load("{model}").predict(pandas.read_csv("{rows}"))'


def _row(package, n, folder):
    paths = {name: Path(folder, f"{name}.rds") for name in ("model", "expected")}
    paths["rows"] = Path(folder, "rows.csv")
    script = _SAVE.format(n=n, fit=_FITS[package], **paths)
    warm_r = float(subprocess.check_output(["Rscript", "-e", script], stderr=subprocess.DEVNULL))
    rows = pd.read_csv(paths["rows"])

    def job():
        return pyref.load(paths["model"]).predict(rows)

    np.testing.assert_allclose(job(), read_objects(paths["expected"])[""], rtol=0, atol=1e-9)
    warm = timed(job)[0]
    commands = (
        ["Rscript", "-e", _IN_R.format(package=package, **paths)],
        [sys.executable, "-c", _IN_PYTHON.format(**paths)],
    )
    # An installed package has its byte code on disk.
    whole_r, whole = (
        median(command_cost(c, PYTHONDONTWRITEBYTECODE="")[0] for _ in range(_RUNS))
        for c in commands
    )
    return {
        "Saved by": f"{package}, {n:,} rows",
        "R, warm": seconds_text(warm_r),
        "pyref, warm": seconds_text(warm),
        "Times faster, warm": f"{warm_r / warm:.2g}",
        "R, whole": seconds_text(whole_r),
        "pyref, whole": seconds_text(whole),
        "Times faster, whole": f"{whole_r / whole:.2g}",
    }


def main():
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    with TemporaryDirectory() as folder, open_engine("r") as r:
        rows = [_row(package, n, folder) for package, n in _JOBS]
        versions = open_engine("python").versions() | r.versions()
    publish("loading", "Opening a forest that R saved", METHOD, rows, versions)
