"""Models that live R saves, from synthetic data, against R's own predictions."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rbridge
from pyref import load, save
from pyref.caret import caret_ensemble, var_imp
from pyref.caret.methods import METHODS
from pyref.caret.preprocessing.recipe import STEPS
from pyref.core.errors import InputError
from pyref.store.r_files import import_model, read_model, read_objects, read_raw
from pyref.store.r_files.importers import final_model_importer

SCRIPT = Path(__file__).with_name("scripts") / "saved_methods.R"
BOOSTERS = Path(rbridge.__file__).with_name("R") / "xgboost.R"
MORE_STEPS = ["median-of-neighbours", "one-component", "all", "by-column", "matrix"]
FITTED = [
    *("knn", "glm", "glmnet", "ridge", "lasso", "enet", "pls", "pcr", "rpart", "rpart2"),
    *("treebag", "nnet", "avNNet", "cubist", "xgbTree", "xgbLinear"),
]
BARE = [
    *("knnreg", "knnreg-matrix", "glm", "glm-absent-level", "glmnet", "cv.glmnet", "plsr", "pcr"),
    *("rpart-0", "rpart-1", "rpart-2", "stump", "root", "bagging", "cubist", "cubist-sample"),
    *("nnet", "nnet-matrix", "nnet-no-units", "avNNet", "avNNet-matrix"),
    *("booster", "booster-stopped"),
]
PREDICTING = [
    *(f"{method}-{way}" for method in FITTED for way in ("formula", "xy", "prepared")),
    *(f"{method}-mixed" for method in ("glm", "rpart", "nnet", "glmnet", "pls")),
    *(f"bare-{name}" for name in BARE),
    *("avNNet-no-data", "list", "stack", "ensemble"),
]
REFUSALS = {
    "expoTrans": "step 'expoTrans'",
    "knnSummary": "knnSummary other than",
    "knn-factor": "the factor 'f' as text",
    "poisson-glmnet": "not a fishnet",
    "gblinear": "gblinear",
    "binomial": "binomial",
    "glm-offset": "offset",
    "glm-contrasts": "contr.sum",
    "two-targets": "one target",
    "class-tree": "not 'class'",
    "class-network": "not a classifier",
    "cubist-weights": "case weights",
}


@pytest.fixture(scope="module")
def folder(r_engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    command = ["Rscript", SCRIPT, folder, BOOSTERS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stderr
    return folder


def case(folder, name):
    saved = read_objects(folder / f"{name}.expected")[""]
    return read_model(folder / f"{name}.rds"), saved["data"], saved["expected"]


@pytest.mark.parametrize("name", [*STEPS, *MORE_STEPS])
def test_preprocessing_gives_the_table_that_r_gives(folder, name):
    steps, data, expected = case(folder, f"steps-{name}")
    pd.testing.assert_frame_equal(steps.predict(data), expected, rtol=0, atol=1e-9)


def test_an_array_is_refused_since_r_saves_no_order_of_columns(folder):
    steps, data, _ = case(folder, "steps-corr")
    with pytest.raises(InputError, match="order of the columns"):
        steps.predict(data.select_dtypes("number").to_numpy())


@pytest.mark.parametrize("name", REFUSALS)
def test_what_cannot_be_reproduced_is_refused_by_name(folder, name):
    with pytest.raises(InputError, match=REFUSALS[name]):
        read_model(folder / f"refused-{name}.rds")


@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_an_importer(method):
    assert callable(final_model_importer(method))


@pytest.mark.parametrize("name", PREDICTING)
def test_a_saved_model_predicts_as_in_r_and_again_from_our_file(folder, name, tmp_path):
    model, data, expected = case(folder, name)
    predicted = np.squeeze(model.predict(data))
    assert np.isfinite(np.asarray(predicted)).all()
    np.testing.assert_allclose(predicted, np.squeeze(expected), rtol=0, atol=1e-9)
    save(model, tmp_path / "model.pyref")
    np.testing.assert_array_equal(
        np.squeeze(load(tmp_path / "model.pyref").predict(data)), predicted
    )


@pytest.mark.parametrize("method", ["glm", "glmnet", "pls", "rpart", "treebag", "nnet", "cubist"])
def test_a_saved_fit_has_the_importance_that_r_gives(folder, method):
    found = var_imp(read_model(folder / f"{method}-prepared.rds"), scale=False)
    expected = read_objects(folder / f"{method}.importance")[""]
    np.testing.assert_allclose(np.sort(np.ravel(found)), np.sort(expected), rtol=1e-9, atol=1e-9)


def test_a_saved_list_can_be_stacked_again(folder):
    members, data, _ = case(folder, "list")
    expected = case(folder, "ensemble")[2]
    np.testing.assert_allclose(caret_ensemble(members, rng=1).predict(data), expected, atol=1e-9)


def test_a_saved_glm_has_its_summary(folder):
    expected = read_objects(folder / "bare-glm.summary")[""]
    pd.testing.assert_frame_equal(
        read_model(folder / "bare-glm.rds").summary(), expected, rtol=1e-9
    )


def test_a_saved_cubist_fit_lists_its_rules_in_r_s_words(folder):
    saved = read_raw(folder / "bare-cubist.rds")[""]
    rules = import_model(saved).summary()
    assert {"x1", "soil"} <= set(rules.split())
    assert rules in saved["output"].item()


def with_value(place, value):
    def change(data):
        changed = np.array(data)
        changed[place] = value
        return changed

    return change


def with_text(old, new):
    return lambda data: [data[0].replace(old, new, 1)]


def shortened(data):
    return data[:-1]


def stray_child(data):
    content = bytearray(data.tobytes())
    first = content.index(b"left_children") + len(b"left_children[$l#L") + 8
    content[first : first + 4] = (10**6).to_bytes(4)
    return np.frombuffer(content, np.uint8)


@pytest.mark.parametrize(
    ("name", "path", "change", "message"),
    [
        ("rpart-2", ["frame", "nsurrogate"], with_value(0, 99), "account for its splits"),
        ("rpart-2", ["frame", "ncompete"], with_value(0, -1), "account for its splits"),
        ("rpart-2", ["frame", "@row.names"], with_value(1, 3), "out of place"),
        ("rpart-2", ["csplit"], with_value(0, 7), "divides no levels"),
        ("stump", ["splits"], np.negative, "no direction|divides no levels"),
        ("nnet", ["wts"], shortened, "weights are not"),
        ("nnet", ["conn"], with_value(1, 2), "not connected"),
        ("knnreg-matrix", ["learn", "y"], shortened, "training rows are not"),
        ("knnreg-matrix", ["k"], with_value(0, 0), "k must be"),
        ("glmnet", ["beta", "i"], with_value(0, 4), "outside their matrix"),
        ("plsr", ["ncomp"], with_value(0, 5), "ncomp must be"),
        (
            "cubist",
            ["model"],
            with_text('entries="5"', 'entries="6"'),
            "out of place among the rules",
        ),
        ("cubist", ["model"], with_text('type="2"', 'type="3"'), "out of place among the rules"),
        ("cubist", ["data"], with_text("silt", "peat"), "no level"),
        ("booster", [0], stray_child, "out of range|cannot read"),
        ("booster", [0], with_value(0, 0), "before 1.6"),
    ],
)
def test_damage_is_refused_before_a_kernel_sees_it(folder, name, path, change, message):
    saved = part = read_raw(folder / f"bare-{name}.rds")[""]
    for key in path:
        part = part.attr(key[1:]) if str(key).startswith("@") else part[key]
    part.data = change(part.data)
    with pytest.raises(InputError, match=message):
        import_model(saved)
