"""The comparison can fail: one small change is caught, at the stage where it begins."""

import shutil
import subprocess
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

from parity_tests import tables
from parity_tests.cases import CASES
from pyref import caret
from pyref.caret import scores, strata, training
from pyref.core.metrics import CARET_METRICS, mse, r2
from pyref.models import GBM, Earth, RandomForest
from pyref.parity import Cause, compare, descriptions, diagnose, r_steps, read_reference
from pyref.parity.diagnosis import rerun_of
from pyref.protocol import Control, Draw, Fit, Key, Partition, Split, Study, Train, open_engine
from pyref.random import RRandom

CASE = next(case for case in CASES if case.name == "tied")


@pytest.fixture
def divergence(python_engine):
    """Where a run first departs from stored R, as (step, stage)."""
    reference = read_reference(CASE.reference_path, CASE.study)

    def find(study=CASE.study, table=None, results=None):
        results = results or python_engine.run(study, tables.tied() if table is None else table)
        first = compare(results, reference).first_divergence
        return first and (first.key.step, first.stage)

    return find


def with_step(name, **changes):
    steps = [s.model_copy(update=changes) if s.name == name else s for s in CASE.study.steps]
    return CASE.study.model_copy(update={"steps": steps})


def step(name):
    return next(each for each in CASE.study.steps if each.name == name)


def test_no_fault_no_alarm(divergence):
    assert divergence() is None


def test_one_value_changed_in_its_last_bit(divergence):
    table = tables.tied()
    table.loc[40, "y"] = np.nextafter(table.loc[40, "y"], np.inf)
    assert divergence(table=table) == ("data", "data")


def test_one_row_dropped(divergence):
    assert divergence(table=tables.tied().iloc[1:]) == ("data", "data")


@pytest.mark.parametrize("change", [{"seed": 35}, {"sample_kind": "Rounding"}])
def test_another_stream(divergence, change):
    assert divergence(CASE.study.model_copy(update=change)) == ("split", "split")


@pytest.mark.parametrize(("before", "stage"), [("rf", "folds"), ("gbm 1", "fit")])
def test_one_extra_draw(divergence, before, stage):
    steps = list(CASE.study.steps)
    steps.insert(
        steps.index(step(before)), Draw(name="extra", function="runif", arguments={"n": 1})
    )
    assert divergence(CASE.study.model_copy(update={"steps": steps})) == (before, stage)


@pytest.mark.parametrize(
    ("name", "changes", "stage"),
    [
        ("rf", {"control": step("rf").control.model_copy(update={"number": 5})}, "folds"),
        ("rf", {"tune_grid": {"mtry": [2, 4, 5]}}, "grid"),
        ("rf", {"arguments": {"ntree": 61}}, "resampling"),
        ("gbm", {"arguments": {"bag_fraction": 0.52}}, "resampling"),
        ("Fit 0", {"arguments": {"ntree": 150, "nodesize": 4}}, "fit"),
        ("gbm 0", {"arguments": {"n_minobsinnode": 2, "shrinkage": 0.1 + 1e-7}}, "fit"),
        ("stack", {"weighting": "paper"}, "fit"),
    ],
)
def test_one_changed_parameter(divergence, name, changes, stage):
    assert divergence(with_step(name, **changes)) == (name, stage)


def test_another_choice_of_tuning(divergence, monkeypatch):
    monkeypatch.setitem(scores.SELECTION_RULES, "best", lambda losses, _: int(np.argmax(losses)))
    assert divergence() == ("rf", "tuning")


def test_a_prediction_off_by_a_millionth(divergence, monkeypatch):
    honest = RandomForest.predict
    monkeypatch.setattr(RandomForest, "predict", lambda self, X: honest(self, X) + 1e-6)
    assert divergence() == ("Fit 0", "prediction")


def test_a_draw_spent_after_a_fit(divergence, monkeypatch):
    honest = RandomForest.predict

    def wasteful(self, X):
        assert isinstance(self.random_state, RRandom)
        self.random_state.runif(1)
        return honest(self, X)

    monkeypatch.setattr(RandomForest, "predict", wasteful)
    assert divergence() == ("Fit 0", "stream")


def test_every_record_is_checked(divergence, python_engine):
    honest = python_engine.run(CASE.study, tables.tied())
    reference = read_reference(CASE.reference_path, CASE.study)
    for key, values in honest.records.items():
        spoilt = deepcopy(values)
        spoilt[0] = "?" if values.dtype.kind == "U" else np.nan_to_num(values[0]) * 1.001 + 1
        honest.records[key] = spoilt
        assert compare(honest, reference).first_divergence.key == key
        honest.records[key] = values

    del honest.records[Key("lm", "metric", "R2")]
    assert divergence(results=honest) == ("lm", "metric")


# Faults in Python's own behaviour, against live R, with the cause that the diagnosis must name.

CV = Control(method="cv", number=3)
TUNED = {"formula": "y ~ .", "control": CV}
LIVE_STEPS = [
    Split(stratify_by="y"),
    Train(name="lm", method="lm", pre_process=["center", "scale"], **TUNED),
    Train(name="rf", method="rf", tune_length=2, arguments={"ntree": 10}, **TUNED),
    Fit(name="gbm", formula="y ~ .", method="gbm", arguments={"n_trees": 20, "n_minobsinnode": 3}),
    Fit(name="earth", formula="y ~ .", method="earth"),
    Train(name="svm", method="svmRadial", tune_length=2, **TUNED),
]
LIVE = Study(seed=5, steps=LIVE_STEPS)


@pytest.fixture(scope="module")
def from_r(r_engine):
    return r_engine.run(LIVE, tables.smooth())


def diagnosed(reference, study=LIVE, table=None):
    rerun = rerun_of(open_engine("python"), study, tables.smooth() if table is None else table)
    return diagnose(rerun(None), reference, rerun=rerun)


def verdict(comparison):
    first = comparison.first_divergence
    return first.key.step, first.stage, comparison.cause


def spoil(owner, name, change):
    """Passes what a function returns through `change`."""

    def plant(monkeypatch):
        honest = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: change(honest(*a, **k)))

    return plant


def swap(table, name, replacement):
    return lambda monkeypatch: monkeypatch.setitem(table, name, replacement)


def setting(name, **changes):
    steps = [s.model_copy(update=changes) if s.name == name else s for s in LIVE_STEPS]
    return lambda _: {"study": LIVE.model_copy(update={"steps": steps})}


def reading(change):
    return lambda _: {"table": change(tables.smooth())}


def stream(**changes):
    return lambda _: {"study": LIVE.model_copy(update=changes)}


def scoring(**metrics):
    """Changes the scores of the test rows alone."""
    return lambda monkeypatch: monkeypatch.setattr(
        r_steps, "CARET_METRICS", CARET_METRICS | metrics
    )


def worst(losses, _):
    return int(np.argmax(losses))


def from_one(folds):
    return folds | {"rows": folds["rows"] + 1}


FAULTS = {
    "single precision": (reading(lambda t: t.astype("float32")), "data", "data", None),
    "sorted rows": (reading(lambda t: t.sort_values("y")), "data", "data", None),
    "the old sampler": (stream(sample_kind="Rounding"), "split", "split", Cause.SAMPLER),
    "another seed": (stream(seed=6), "split", "split", None),
    "no strata": (setting("split", stratify_by=None), "split", "split", None),
    "a row lost": (spoil(caret, "create_data_partition", lambda r: r[1:]), "split", "split", None),
    "folds from 1": (
        spoil(descriptions.tuning, "describe_folds", from_one),
        "lm",
        "folds",
        Cause.INDEX_BASE,
    ),
    "strata reversed": (spoil(strata, "interval_labels", lambda s: s[::-1]), "lm", "folds", None),
    "a bootstrap": (setting("rf", control=Control(number=3)), "rf", "folds", None),
    "no scaling": (setting("lm", pre_process=["center"]), "lm", "preprocessing", None),
    "a range": (setting("lm", pre_process=["range"]), "lm", "preprocessing", None),
    "a longer grid": (setting("rf", tune_length=3), "rf", "grid", None),
    "seeds shifted": (
        spoil(training, "draw_seeds", lambda s: (s[0] + 1, s[1])),
        "lm",
        "grid",
        None,
    ),
    "a loose solver": (setting("svm", arguments={"tol": 0.01}), "svm", "grid", Cause.SOLVER),
    "R² by errors": (swap(CARET_METRICS, "Rsquared", r2), "lm", "resampling", Cause.R_SQUARED),
    "MAE for R²": (swap(CARET_METRICS, "Rsquared", CARET_METRICS["MAE"]), "lm", "resampling", None),
    "a wider tube": (
        setting("svm", arguments={"epsilon": 0.101}),
        "svm (tight)",
        "resampling",
        None,
    ),
    "the worst tuning": (swap(scores.SELECTION_RULES, "best", worst), "rf", "tuning", None),
    "larger leaves": (setting("gbm", arguments={"n_trees": 20}), "gbm", "fit", None),
    "interactions": (setting("earth", arguments={"degree": 2}), "earth", "fit", None),
    "a bias": (spoil(Earth, "predict", lambda p: p + 1e-6), "earth", "prediction", None),
    "rows reversed": (spoil(GBM, "predict", lambda p: p[::-1]), "gbm", "prediction", None),
    "MSE for RMSE": (scoring(RMSE=mse), "lm", "metric", None),
    "test R² by errors": (scoring(Rsquared=r2), "lm", "metric", Cause.R_SQUARED),
}


def test_the_live_study_is_clean(from_r):
    assert diagnosed(from_r).passed


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught_at_its_stage_with_its_cause_or_none(from_r, monkeypatch, fault):
    plant, *expected = FAULTS[fault]
    assert verdict(diagnosed(from_r, **plant(monkeypatch) or {})) == tuple(expected)


def test_a_wrong_choice_among_solvers_is_not_blamed_on_their_tolerance(from_r):
    ours = deepcopy(from_r)
    costs = from_r.values("svm", "grid", "C")
    ours.add(Key("svm", "tuning", "C"), costs[costs != from_r.number("svm", "tuning", "C")])
    assert verdict(diagnose(ours, from_r)) == ("svm", "tuning", None)


def test_costs_that_tie_are_put_down_to_the_solver(r_engine):
    table, step = tables.smooth(n=50), Train(name="svm", method="svmLinear", **TUNED)
    steps = [step.model_copy(update={"tune_grid": {"C": [20, 40]}})]
    studies = [Study(seed=seed, steps=steps) for seed in range(4)]
    found = [diagnosed(r_engine.run(study, table), study, table) for study in studies]
    assert {verdict(each)[1:] for each in found if not each.passed} == {("tuning", Cause.SOLVER)}


def test_r_under_glibcs_collation(tmp_path, monkeypatch, r_engine):
    built = [shutil.which("localedef") or "false", "-i", "en_US", "-f", "UTF-8"]
    if subprocess.run([*built, tmp_path / "en_US.UTF-8"], capture_output=True).returncode:
        pytest.skip("glibc's en_US locale cannot be built here")
    (tmp_path / "profile.R").write_text(
        'invisible(sort(letters)); icuSetCollate(locale = "none")\n'
    )
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")
    monkeypatch.setenv("R_PROFILE", str(tmp_path / "profile.R"))
    table = tables.targets().drop(columns="constant")
    steps = [Partition(name=name, function="create_folds", column=name) for name in table]
    study = Study(seed=1, steps=steps)
    with open_engine("r") as collating:
        reference = collating.run(study, table)
    assert verdict(diagnosed(reference, study, table))[1:] == ("folds", Cause.COLLATION)
    with strata.collation("en_US"):
        assert diagnosed(reference, study, table).passed


@pytest.mark.parametrize(
    ("fault", "package", "version", "said"),
    [
        ("larger leaves", "gbm", "2.1.1", "not tested: a package version. R used gbm 2.1.1"),
        ("larger leaves", "randomForest", "4.6-12", ""),
        ("sorted rows", "caret", "6.0-70", ""),
        ("more trees", "randomForest", "4.6-12", "spends no draws on tied splits"),
    ],
)
def test_only_a_package_that_the_step_used_is_suspected(from_r, fault, package, version, said):
    plant = FAULTS[fault][0] if fault in FAULTS else setting("rf", arguments={"ntree": 11})
    relabelled = replace(from_r, versions=from_r.versions | {package: version})
    comparison = diagnosed(relabelled, **plant(None))
    assert comparison.cause is (Cause.VERSION if said else None)
    assert said in str(comparison)


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=[pytest.mark.full] * (n >= 3)) for n in range(100)]
)
def test_no_false_alarm(r_engine, seed):
    table = tables.smooth(seed, n=60)
    study = Study(seed=seed, sample_kind=["Rejection", "Rounding"][seed % 2], steps=LIVE_STEPS)
    comparison = diagnosed(r_engine.run(study, table), study, table)
    assert comparison.passed, str(comparison)
