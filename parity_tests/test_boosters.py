"""xgboost, Cubist and parRF against live R, and what the bridge's mending rests on."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import rbridge
from parity_tests import tables
from parity_tests.cases.boosters import CV, FEW_TREES, random_boosters
from pyref.models.cubist import Cubist
from pyref.parity import compare
from pyref.protocol import Study, Train, open_engine


def printed_by_r(code):
    """The numbers that `code` prints in a new session, where the bridge's files are at hand."""
    folder = Path(rbridge.__file__).parent / "R"
    done = subprocess.run(["Rscript", "-e", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return np.array(done.stdout.split(), float)


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(10), id="quick"),
        pytest.param(range(10, 210), id="200-tables", marks=pytest.mark.full),
    ],
)
def test_random_models_against_live_r(seeds, python_engine, r_engine):
    for seed in seeds:
        table, study = random_boosters(seed)
        comparison = compare(python_engine.run(study, table), r_engine.run(study, table))
        assert comparison.passed, f"seed {seed}: {comparison}"


def test_cubist_is_the_first_fit_of_an_untouched_session(r_engine):
    first, second, rewound = printed_by_r("""
        show_fit <- function() {
          fit <- Cubist::cubist(mtcars[-1], mtcars$mpg, committees = 3)
          cat(sprintf("%.17g", c(fit$maxd, predict(fit, mtcars[-1] * 1.2, neighbors = 9))), "")
        }
        show_fit(); show_fit(); source("cubist.R"); rewind_cubist(); show_fit()
    """).reshape(3, -1)
    cars = r_engine.dataset("mtcars", "datasets")
    model = Cubist(committees=3, neighbors=9).fit("mpg ~ .", cars)
    assert [model.maxd_, *model.predict(cars * 1.2)] == first.tolist() == rewound.tolist()
    # R does not repeat itself. Once it does, the rewinding can go.
    assert (first[1:] != second[1:]).any()


def test_the_supplied_method_stands_alone_and_its_model_is_still_a_booster(r_engine):
    before, after = printed_by_r("""
        source("xgboost.R")
        stopifnot(is.null(working_method("rf")$mended), nzchar(working_method("xgbTree")$mended))
        fit <- caret::train(mpg ~ ., mtcars, method = working_method("xgbTree"), nthread = 1,
                            trControl = caret::trainControl("none"), tuneGrid = data.frame(
                              nrounds = 5, max_depth = 2, eta = 0.3, gamma = 0,
                              colsample_bytree = 1, min_child_weight = 1, subsample = 1))
        restored <- unserialize(serialize(fit, NULL))
        cat(predict(fit$finalModel, as.matrix(mtcars[-1])), "")
        cat(max(xgboost::xgb.importance(fit$finalModel)$Gain), "")
        cat(predict(restored, mtcars), max(caret::varImp(restored, scale = FALSE)$importance))
    """).reshape(2, -1)
    assert len(before) == 33
    assert before.tolist() == after.tolist()


@pytest.mark.full
def test_the_bridges_workers_do_not_change_parrf(python_engine, r_engine):
    step = Train(name="parRF", formula="y ~ .", method="parRF", control=CV, arguments=FEW_TREES)
    study, table = Study(seed=1, steps=[step]), tables.smooth()
    with open_engine("r", n_jobs=2) as parallel:
        comparison = compare(python_engine.run(study, table), parallel.run(study, table))
    assert comparison.passed, str(comparison)
