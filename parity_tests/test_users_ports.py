"""`pyref.compare` against the files that a user's own R session writes."""

import subprocess

import pyref
from pyref.caret import TrainControl, train
from pyref.tables import synthetic

SCRIPT = """
soil <- read.csv("soil.csv")
set.seed(4)
grid <- expand.grid(n.trees = c(20, 10), interaction.depth = 2:1, shrinkage = 1 / 3,
                    n.minobsinnode = 5)
control <- caret::trainControl("cv", 3, savePredictions = "final")
fit <- caret::train(Cu ~ ., soil, method = "gbm", tuneGrid = grid, trControl = control,
                    verbose = FALSE)
write.csv(fit$results, "results.csv")
write.csv2(fit$resample, "resample.csv")
write.csv(fit$bestTune, "best.csv")
write.csv(fit$pred, "pred.csv")
write.csv(predict(fit, soil), "predicted.csv")
"""


def test_a_port_against_carets_own_files(r_engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soil = synthetic("spt")
    soil.to_csv("soil.csv", index=False)
    (tmp_path / "fit.R").write_text(SCRIPT)
    subprocess.run(["Rscript", "fit.R"], check=True, capture_output=True)
    grid = {"n.trees": [20, 10], "interaction.depth": [2, 1], "shrinkage": [1 / 3]}
    settings = {
        "tune_grid": grid | {"n.minobsinnode": [5]},
        "control": TrainControl("cv", number=3, save_predictions="final"),
    }
    fit = train("Cu ~ .", soil, "gbm", rng=4, **settings)

    for name in ("results.csv", "resample.csv", "best.csv"):
        assert pyref.compare(fit, name)
    assert pyref.compare(fit, "predicted.csv", data=soil)
    assert pyref.compare(fit, "pred.csv").cause == "the index base"
    assert not pyref.compare(train("Cu ~ .", soil, "gbm", rng=5, **settings), "results.csv")
