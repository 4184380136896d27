import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from pyref.caret import strata
from pyref.models import GBM
from pyref.parity import r_calls
from pyref.parity.quantities import Stage
from pyref.parity.replaying import replay_script
from pyref.parity.verification import Verdict, Verification
from pyref.protocol.scripts import Script
from pyref.tables import synthetic

SCRIPTS = Path(__file__).with_name("scripts")
ODD_FOLDER = 'l\'été "2019" `x` $HOME данные'


@pytest.fixture
def verified(r_engine, tmp_path):
    def run(source, name="fit.R", **options):
        path = source if isinstance(source, Path) else tmp_path / name
        if isinstance(source, str):
            path.write_text(source, encoding="utf-8")
        found = Verification(path.name)
        replay_script(Script(path, **options), r_engine, r_calls.replay, found)
        return found

    return run


def verdicts(found):
    return {(each.place.line, each.function): each.verdict for each in found.findings}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_kind_of_call_agrees_and_the_script_draws_as_it_does_alone(verified, tmp_path):
    script = SCRIPTS / "every_call.R"
    found = verified(script)
    assert found.tally == {Verdict.AGREES: 50}, [each.detail for each in found.findings]
    assert found.passed

    lines = script.read_text().splitlines()
    for each in found.findings:  # each is reported where its statement starts
        statement = lines[each.place.line - 1]
        assert each.function in statement or re.match("update|.*caret::train", statement)
    alone = subprocess.run(["Rscript", script], cwd=tmp_path, capture_output=True, text=True)
    assert re.search("stream: .*", alone.stdout)[0] in found.output


def test_an_old_script_runs_unedited_and_changes_no_file(verified, tmp_path, monkeypatch):
    lab = tmp_path / ODD_FOLDER
    for folder in ("code/helpers", "data"):
        (lab / folder).mkdir(parents=True)
    synthetic("spt").to_csv(lab / "data/soil.csv", index=False)
    (lab / "code/helpers/fitting.R").write_text("fit_line <- function(d) {\n  lm(Cu ~ wn, d)\n}\n")
    script = Path(shutil.copy(SCRIPTS / "old_habits.R", lab / "code/old habits.R"))
    monkeypatch.setenv("LAB", str(lab))
    before = contents(lab)

    found = verified(script, data_dir=lab, sample_kind="Rounding")
    assert found.passed, (found.error, [each.detail for each in found.findings])
    assert contents(lab) == before
    assert [(str(each.place), each.tally.total()) for each in found.findings] == [
        ("helpers/fitting.R:2", 3),
        *((f"old habits.R:{line}", 1) for line in (21, 22, 32)),
    ]
    notes = {note.place.line: note.text for note in found.notes}
    for line, word in {
        3: "install",
        5: "notapackage",
        7: "DoMC",
        8: "Cluster",
        10: "setwd",
    }.items():
        assert word in notes[line]
        assert "switched off" in notes[line]
    assert str(lab / "data/soil.csv") in notes[12]
    assert "Attached randomForest" in notes[21]


def test_odd_names_missing_values_and_level_order_survive(verified):
    found = verified(
        r"""
        set.seed(1)
        odd <- data.frame(runif(60), c(NA, NA, rnorm(58) * 1e-300), gl(3, 20))
        levels(odd[[3]]) <- c("z", "Ä b", "a")
        names(odd) <- c("σ' \"v\" (kPa)", "a`); stop('ran'); (`", "种类")
        odd$y <- rnorm(60)
        predict(gbm::gbm.fit(odd[1:3], odd$y, distribution = "gaussian"), odd, 100)
        odd[5, 1] <- NaN
        predict(lm(y ~ `σ' "v" (kPa)` * 种类, odd), odd[60:1, ])
        names(odd)[1] <- "two\nlines \\ `quoted`"
        predict(lm(y ~ ., odd[-2]), odd)
        """
    )
    assert found.tally == {Verdict.AGREES: 6}, [each.detail for each in found.findings]


def test_what_cannot_be_replayed_is_listed_and_a_failure_keeps_the_calls_so_far(verified):
    found = verified(
        """fit <- lm(mpg ~ wt, mtcars)
        predict(fit, mtcars, interval = "prediction")
        smooth <- loess(mpg ~ wt, mtcars)
        predict(smooth, mtcars)
        lm(mpg ~ wt + offset(hp), mtcars)
        fit$coefficients[1] <- 0; predict(fit, mtcars)
        randomForest::randomForest(mpg ~ ., mtcars, ntree = 3, corr.bias = TRUE)
        randomForest::randomForest(Species ~ ., iris, ntree = 3)
        try(lm(mpg ~ absent, mtcars), silent = TRUE)
        for (i in 1:4) {
          lm(mpg ~ wt, mtcars[-i, ], method = "qr", tol = if (i == 2) 0.5 else stop("no tol"))
        }
        """
    )
    details = {each.place.line: each.detail for each in found.findings}
    assert [line for (line, _), said in verdicts(found).items() if said == "agrees"] == [1]
    reasons = {
        3: "loess",
        4: "loess",
        5: "offset",
        6: "did not come",
        7: "corr.bias",
        8: "regression",
    }
    assert set(details) == {1, 2, *reasons}
    assert all(reason in details[line] for line, reason in reasons.items()), details
    assert (found.error.place.line, found.error.text) == (11, "no tol")
    assert not found.passed


def test_a_fault_in_python_is_reported_at_its_line_and_stage(verified, monkeypatch):
    predict = GBM.predict_stages
    monkeypatch.setattr(GBM, "predict_stages", lambda *given: predict(*given) + 1e-6)
    monkeypatch.setattr(strata, "interval_labels", lambda breaks: list("dcba"))
    found = verified(
        """Text, with a chunk that is not run.
```{r eval=FALSE}
stop()
```
```{r}
caret::createFolds(quakes$depth, 5)
boosted <- gbm::gbm(mag ~ ., data = quakes, n.trees = 5)
for (n in 4:5) {
  predict(boosted, quakes, n.trees = n)
}
```""",
        "notes.Rmd",
        seed=1,
    )
    stages = {
        each.place.line: getattr(each.comparison.first_divergence, "stage", None)
        for each in found.findings
    }
    assert stages == {6: Stage.FOLDS, 7: None, 9: Stage.PREDICTION}
    assert found.tally == {Verdict.AGREES: 1, Verdict.DIFFERS: 3}


def test_the_deadline_stops_a_script_and_its_calls_are_still_checked(
    verified, r_engine, monkeypatch
):
    r_engine.versions()
    monkeypatch.setattr(r_engine, "deadline", 4)
    found = verified("lm(mpg ~ wt, mtcars)\nrepeat Sys.sleep(1)")
    assert found.tally == {Verdict.AGREES: 1}
    assert "4 seconds" in found.error.text


@pytest.mark.parametrize(
    ("source", "options", "status"),
    [
        ("lm(mpg ~ wt, mtcars); loess(mpg ~ wt, mtcars)", [], 1),
        ("lm(mpg ~ wt, mtcars); loess(mpg ~ wt, mtcars)", ["--allow-unchecked"], 0),
        ("1 + 1", ["--allow-unchecked"], 1),
        ("stop('<b>broken</b>')", [], 2),
    ],
)
def test_the_exit_status(r_engine, tmp_path, source, options, status):
    from pyref.cli import main

    (tmp_path / "fit.R").write_text(source)
    with pytest.raises(SystemExit) as stop:
        main(["verify", str(tmp_path / "fit.R"), "--out", str(tmp_path / "out"), *options])
    assert stop.value.code == status
    assert json.loads((tmp_path / "out/results.json").read_text())["passed"] is (status == 0)
    assert "<b>" not in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_leaves_no_process_and_no_file(r_engine, tmp_path, ending):
    (tmp_path / "fit.R").write_text('system("sleep 600")')
    (temporary := tmp_path / ".temporary").mkdir()
    command = psutil.Popen(
        [sys.executable, "-m", "pyref", "verify", "fit.R"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def is_sleeping(process):
        return process.as_dict(["name"])["name"] == "sleep"

    while True:
        assert command.poll() is None
        started = command.children(recursive=True)
        if any(is_sleeping(process) for process in started if process.is_running()):
            break
        time.sleep(0.3)
    command.send_signal(ending)
    _, alive = psutil.wait_procs([command, *started], timeout=10)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    assert sorted(path.name for path in tmp_path.rglob("*")) == [".temporary", "fit.R"]


@pytest.mark.parametrize(
    ("name", "count"), [("every_method.R", 61), ("preparing.R", 61), ("ensembles.R", 42)]
)
def test_the_rest_of_carets_workflow_agrees(verified, name, count):
    found = verified(SCRIPTS / name)
    faults = [f"{f.place}: {f.detail}" for f in found.findings if f.verdict != "agrees"]
    assert (faults, found.error) == ([], None)
    assert found.tally == {Verdict.AGREES: count}
