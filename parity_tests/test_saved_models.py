"""Files that live R writes, opened here. The data is synthetic."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyref import load, save
from pyref.caret import var_imp
from pyref.core.errors import InputError
from pyref.store.r_files import Placeholder, read_model, read_objects, read_raw

# kernlab mangles the names of one matrix, so that is given as an array.
pytestmark = pytest.mark.filterwarnings("ignore:X does not have valid feature names")

SCRIPT = Path(__file__).with_name("saved_models.R")
KEPT = re.findall(r'^keep\("(.+?)"', SCRIPT.read_text(encoding="utf-8"), re.MULTILINE)
REFUSED = {
    "poly": "function 'poly'",
    "splines": "function 'splines::ns'",
    "comparison": "function '>'",
    "log-base": "'log' more than the one argument",
    "offset-term": "offset",
    "offset-argument": "offset",
    "sum-contrasts": "'o' has the contrasts contr.sum",
    "own-contrasts": "'o' has the contrasts of its own",
    "matrix": "'m' is a matrix",
    "two-responses": "class mlm",
    "rf-classes": "classification",
    "rf-no-trees": "keep.forest",
    "rf-ordered": "ordered predictor 'o'",
    "gbm-poisson": "poisson",
    "earth-glm": "glm",
    "earth-factors": "column 'funused'",
    "ksvm-classes": "C-svc",
    "ksvm-laplace": "laplacekernel",
    "ksvm-two-factors": "levels of the factor 'f'",
    "train-classes": "classification",
    "train-text": "'s' is neither numbers nor a factor",
    "train-custom": "method 'custom'",
    "text": "saved as text",
}


@pytest.fixture(scope="module")
def folder(r_engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    run = subprocess.run(["Rscript", SCRIPT, folder], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return folder


def opened(folder, name):
    return read_model(folder / f"{name}.rds"), read_objects(folder / f"{name}.expected")[""]


@pytest.mark.parametrize("name", KEPT)
def test_a_saved_model_predicts_as_in_r(folder, name):
    model, expected = opened(folder, name)
    assert np.ptp(expected["predictions"]) > 0
    assert_allclose(model.predict(expected["rows"]), expected["predictions"], rtol=0, atol=1e-9)


PRINTS_OTHERWISE = {
    "train-omitted": "caret counts the rows that it omitted",
    "train-subset": "caret counts the rows outside the subset",
    "train-no-data": "caret prints no counts",
    "train-lm-xy": "caret counts the weights as a predictor",
    "train-optimism": "pyref lacks the scheme, and so its name",
    "train-powers": "caret lists YeoJohnson, which changed nothing",
    "train-components": "caret lists implied steps last",
    "train-imputed": "caret lists implied steps last",
}


@pytest.mark.parametrize("name", [n for n in KEPT if "train" in n and n not in PRINTS_OTHERWISE])
def test_a_saved_fit_prints_as_in_r(folder, name):
    fit, expected = opened(folder, name)
    # caret loses the plural when the count is padded.
    printed = re.sub(r"(?<! 1) predictor\n", " predictors ", "\n".join(expected["printed"]))
    assert str(fit).split() == printed.split()


@pytest.mark.parametrize(
    "name", ["train-lm", "train-lm-xy", "train-rf", "train-gbm", "train-earth"]
)
def test_a_saved_fit_has_rs_importance(folder, name):
    fit, expected = opened(folder, name)
    theirs = expected["importance"]["Overall"].rename(lambda label: re.sub(r"[`\\]", "", label))
    assert_allclose(var_imp(fit, scale=False)[theirs.index], theirs, atol=1e-8)


@pytest.mark.parametrize("name", ["train-lm", "train-lm-xy", "train-omitted"])
def test_the_training_rows_give_the_saved_coefficients_again(folder, name):
    fit = read_model(folder / f"{name}.rds")
    again = type(fit.final_model)(**fit.final_model.get_params())
    again.fit_design(fit.design, fit.target, fit.weights)
    pd.testing.assert_series_equal(again.coefficients_, fit.final_model.coefficients_)


@pytest.mark.parametrize("name", KEPT)
def test_an_imported_model_survives_a_pyref_file(folder, name, tmp_path):
    model, expected = opened(folder, name)
    save(model, tmp_path / "model.pyref")
    again = load(tmp_path / "model.pyref").predict(expected["rows"])
    assert_array_equal(again, model.predict(expected["rows"]))


@pytest.mark.parametrize("name", ["lm", "gbm-xy", "train-lm", "train-bounded", "train-parRF"])
def test_the_training_ranges_are_kept(folder, name):
    model, table = read_model(folder / f"{name}.rds"), read_objects(folder / "one.RData")["d"]
    encoder = getattr(model, "encoder", None) or model.encoder_
    for span in (*encoder.spans[:2], *encoder.target_spans):
        assert span[1:] == (table[span.name].min(), table[span.name].max())
    assert [span.name for span in (*encoder.spans[:2], *encoder.target_spans)] == ["a", "b", "y"]


def test_positions_count_from_zero(folder):
    fit = read_model(folder / "train-lm.rds")
    assert_array_equal(fit.target[fit.pred["rowIndex"]], fit.pred["obs"])
    first = fit.pred.query("Resample == 'Fold1'")["rowIndex"]
    assert_array_equal(fit.index_out["Fold1"], first)
    assert_array_equal(read_model(folder / "train-omitted.rds").omitted, [2, 4, 8])


def test_a_fit_without_its_rows_knows_what_its_predictions_record(folder):
    fit, whole = (read_model(folder / f"train-{name}.rds") for name in ("no-data", "lm"))
    assert len(fit.design) == 0
    assert_array_equal(fit.target, whole.target)
    assert len(read_model(folder / "train-subset.rds").design) == 0


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_what_cannot_be_reproduced_is_refused_by_name(folder, name, cause):
    with pytest.raises(InputError, match=cause):
        read_model(folder / f"{name}.rds")


def test_a_refused_model_leaves_a_placeholder_with_the_reason(folder):
    placeholder = read_objects(folder / "poly.rds")[""]
    assert (placeholder.kind, "'poly'" in placeholder.reason) == ("lm", True)


def test_earth_keeps_its_names_and_refuses_subsets_that_r_did_not_save(folder):
    model, expected = opened(folder, "earth-xy")
    saved = read_raw(folder / "earth-xy.rds")[""]
    names = [name.replace("`", "") for name in saved["coefficients"].dimnames(0)]
    assert list(model.coefficients_.index) == names
    assert model.grsq_ == pytest.approx(saved["grsq"].item())
    with pytest.raises(InputError, match="chosen subset"):
        model.predict_stages(model.encoder_.encode(expected["rows"], allow_missing=False), [2])


def test_a_model_is_chosen_among_a_workspaces_objects(folder):
    assert list(read_model(folder / "one.RData").coefficients_.index) == ["(Intercept)", "a"]
    assert read_model(folder / "two.RData", "fits$second").coefficients_.index[1] == "b"
    with pytest.raises(InputError, match=r"first, fits\$second; choose one"):
        read_model(folder / "two.RData")
    with pytest.raises(InputError, match="Did you mean 'first'"):
        read_model(folder / "two.RData", "frist")
    with pytest.raises(InputError, match="no model"):
        read_model(folder / "vectors-3-gzip.RData")


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("compression", ["FALSE", "gzip", "bzip2", "xz"])
def test_every_kind_of_object_is_read(folder, version, compression):
    found = read_objects(folder / f"vectors-{version}-{compression}.RData")
    arrays = {
        "sequence": [3, 4, 5, 6, 7],
        "falling": [2.0, 1.0, 0.0, -1.0],
        "deferred": ["1e+05", "0.3", None, "NaN", "-Inf"],
        "sorted": [1.0, 2.0, 3.0],
        "gaps": [1, np.nan],
        "text": ["é", "é", None],
        "grid": [[1, 3, 5], [2, 4, 6]],
        "cube": [[[1, 5], [3, 7]], [[2, 6], [4, 8]]],
        "imaginary": [1 + 2j],
        "bytes": [255],
        "last": ["end"],
    }
    for name, values in arrays.items():
        assert_array_equal(found[name], values, name)
    assert list(found["flags"].isna()) == [False, True]
    assert found["named"].dropna().to_dict() == {"x": 1.5}
    assert found["labelled"].to_dict() == {"p": {"r": 1}, "q": {"r": 2}}
    assert found["day"][0] == pd.Timestamp("2020-02-29")
    assert found["nothing"] is None
    assert found["nested"][1]["a"] == ["b"]
    assert found["cars"].loc["two"].to_dict() == {"n": 2, "m.1": 2, "m.2": 4}

    table = found["table"]
    assert list(table.index) == [4, 8, 0]
    assert list(table["f"].cat.categories) == ["w", "unused", "u", "v"]
    assert list(table["f"].isna()) == [True, False, False]
    assert (table["o"].cat.ordered, table["l"].dtype) == (True, bool)
    kinds = {name: value.kind for name, value in found.items() if isinstance(value, Placeholder)}
    assert kinds == {
        "compiled": "closure",
        "place": "environment",
        "pointer": "externalptr",
        "namespace": "environment",
        "call": "formula",
        "s4": "classRepresentation",
    }
