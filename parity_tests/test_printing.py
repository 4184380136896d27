"""Printed fits and numbers against live R, word by word."""

import subprocess

import numpy as np
import pytest

from pyref.caret import TrainControl, train
from pyref.caret.display import formatted

CV = 'trControl = trainControl("cv", 3)'
FOLDS = TrainControl("cv", number=3)
CALLS = {
    '"lm"': {"method": "lm"},
    f'"rf", ntree = 10, {CV}': {"method": "rf", "ntree": 10, "control": FOLDS},
    f'"earth", metric = "Rsquared", {CV}': {
        "method": "earth",
        "metric": "Rsquared",
        "control": FOLDS,
    },
    '"gbm", verbose = FALSE, bag.fraction = 1, trControl = trainControl("boot", 2), tuneGrid = '
    "expand.grid(n.trees = c(5, 100), interaction.depth = 1:2, shrinkage = c(0.001, 0.1), "
    "n.minobsinnode = 3)": {
        "method": "gbm",
        "bag_fraction": 1,
        "control": TrainControl("boot", number=2),
        "tune_grid": {
            "n.trees": [5, 100],
            "interaction.depth": [1, 2],
            "shrinkage": [0.001, 0.1],
            "n.minobsinnode": 3,
        },
    },
    f'"lm", preProcess = c("center", "scale"), {CV}': {
        "method": "lm",
        "pre_process": ["center", "scale"],
        "control": FOLDS,
    },
    '"earth", trControl = trainControl("repeatedcv", 2, 4, selectionFunction = "oneSE")': {
        "method": "earth",
        "control": TrainControl("repeatedcv", number=2, repeats=4, selection_function="oneSE"),
    },
    '"earth", trControl = trainControl("LGOCV", 3, p = 0.625, selectionFunction = "tolerance")': {
        "method": "earth",
        "control": TrainControl("LGOCV", number=3, p=0.625, selection_function="tolerance"),
    },
    f'"glm", preProcess = c("center", "scale", "pca", "corr"), {CV}': {
        "method": "glm",
        "pre_process": ["center", "scale", "pca", "corr"],
        "control": FOLDS,
    },
    f'"glmnet", {CV}': {"method": "glmnet", "control": FOLDS},
    '"lm", trControl = trainControl("boot632", 3)': {
        "method": "lm",
        "control": TrainControl("boot632", number=3),
    },
    '"lm", trControl = trainControl("timeslice", initialWindow = 25, horizon = 5)': {
        "method": "lm",
        "control": TrainControl("timeslice", initial_window=25, horizon=5),
    },
    '"lm", trControl = trainControl("LOOCV")': {"method": "lm", "control": TrainControl("LOOCV")},
    '"lm", trControl = trainControl("none")': {"method": "lm", "control": TrainControl("none")},
    '"rf", ntree = 30, trControl = trainControl("oob")': {
        "method": "rf",
        "ntree": 30,
        "control": TrainControl("oob"),
    },
}
FORMULA = "mpg ~ wt + hp + qsec + factor(cyl)"


def outputs_of(statements):
    program = "".join(f"{statement}; cat('\\f')\n" for statement in statements)
    done = subprocess.run(
        ["Rscript", "-"], input=program, capture_output=True, text=True, check=True, timeout=300
    )
    return done.stdout.split("\f")[:-1]


@pytest.fixture(scope="module")
def printed_by_r(r_engine):
    start = f"library(caret); set.seed(1); print(train({FORMULA}, mtcars, method ="
    return dict(zip(CALLS, outputs_of(f"{start} {call}))" for call in CALLS), strict=True))


@pytest.mark.parametrize("call", CALLS, ids=range(len(CALLS)))
def test_a_fit_prints_as_in_r(call, printed_by_r, r_engine):
    fit = train(FORMULA, r_engine.dataset("mtcars", "datasets"), **CALLS[call], rng=1)
    # caret loses the plural when the count is padded.
    assert str(fit).split() == printed_by_r[call].replace("predictor\n", "predictors ").split()


def test_numbers_are_formatted_as_in_r(r_engine):
    source = np.random.default_rng(0)
    columns = [
        source.normal(size=3).round(source.integers(10)) * 10.0 ** source.integers(-7, 9) + 0.0
        for _ in range(300)
    ]
    statements = (f"cat(format(c({', '.join(map(float.hex, column))})))" for column in columns)
    assert list(map(formatted, columns)) == [text.split() for text in outputs_of(statements)]
