"""The .pyref file, on synthetic rows."""

import dataclasses
import json
import random
import tracemalloc
import warnings
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge

import pyref
from pyref import caret, geotech, matlab, models
from pyref.core.errors import InputError, MissingExtraError
from pyref.store import container, describe, kinds
from pyref.store.container import packed, read_parts
from tests import model_samples
from tests.model_samples import (
    FORMULA,
    KEPT,
    MIXED,
    NEW_ROWS,
    NUMBERS,
    ROWS,
    SAMPLES,
    Y,
    nodes_in,
    predictions,
    stored_fields,
)

fitted = cache(model_samples.fitted)
KEPT_FILES = sorted(KEPT.glob("*.pyref"))
MIGRATE = "Stored fields have changed. See 'When a class changes' in docs/saved-models.md."
UNTUNED = caret.TrainControl("none")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.pyref"


@pytest.fixture
def sample(if_available):
    def fit(name):
        with if_available():
            return fitted(name)

    return fit


@pytest.mark.parametrize("name", SAMPLES)
def test_a_model_opens_to_identical_predictions_and_saves_to_the_same_bytes(name, sample, path):
    model, rows = sample(name), model_samples.synthetic_rows(300, 3)
    pyref.save(model, path)
    content, opened = path.read_bytes(), pyref.load(path)
    assert type(opened) is type(model)
    assert np.isfinite(predictions(model, rows)).all()
    assert np.array_equal(predictions(opened, rows), predictions(model, rows))
    pyref.save(opened, path)
    assert path.read_bytes() == content
    assert stored_fields(path) <= set().union(*map(stored_fields, KEPT_FILES)), MIGRATE


def test_every_public_model_has_a_kind():
    public = [getattr(home, n) for home in (models, matlab, caret, geotech) for n in home.__all__]
    predicting = {cls for cls in public if isinstance(cls, type) and hasattr(cls, "predict")}
    assert len(predicting) > 25
    assert predicting <= kinds.BY_CLASS.keys()
    sampled = {getattr(models, name) for name in SAMPLES if hasattr(models, name)}
    assert {cls for cls in predicting if cls.__name__ in models.__all__} == sampled


def test_the_kept_files_hold_every_kind_and_field():
    listed = {(kind.name, field) for kind in kinds.KINDS for field in kind.required}
    assert listed <= set().union(*map(stored_fields, KEPT_FILES)), MIGRATE
    assert len(kinds.BY_NAME) == len(kinds.KINDS)


@pytest.mark.parametrize("kept", KEPT_FILES, ids=lambda path: path.name)
def test_a_file_of_an_earlier_release_predicts_as_it_did(kept):
    record, opened = json.loads(kept.with_suffix(".json").read_text()), pyref.load(kept)
    assert opened.keys() == record["predictions"].keys()
    for name, expected in record["predictions"].items():
        with suppress(MissingExtraError):  # the round trips above list what is left out
            found = predictions(opened[name], pd.DataFrame(record["synthetic rows"]))
            np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-12, err_msg=name)


def test_a_changed_class_is_noticed_and_a_migration_mends_it(path, monkeypatch):
    pyref.save(geotech.Proportional(0.3), path)
    old = kinds.BY_NAME["proportional"]
    monkeypatch.setitem(
        kinds.BY_NAME, old.name, new := dataclasses.replace(old, fields="alpha beta")
    )
    with pytest.raises(InputError, match="in its proportional, it lacks the field 'beta'"):
        pyref.load(path)
    migrated = dataclasses.replace(new, upgrade=lambda fields: {"beta": 1.0} | fields)
    monkeypatch.setitem(kinds.BY_NAME, old.name, migrated)
    assert vars(pyref.load(path)) == {"alpha": 0.3, "beta": 1.0}

    model = models.LinearModel().fit(NUMBERS, Y)
    model._novelty = 1
    with pytest.raises(InputError, match=r"LinearModel has the attribute '_novelty'.*migration"):
        pyref.save(model, path)


def test_a_fit_keeps_its_tables_and_its_stream(sample, path):
    fit = sample("resampled")
    pyref.save(fit, path)
    opened = pyref.load(path)
    for table in ("results", "resample", "pred"):
        pd.testing.assert_frame_equal(getattr(opened, table), getattr(fit, table), check_exact=True)
    assert str(opened) == str(fit)
    assert caret.var_imp(opened).equals(caret.var_imp(fit))
    streams = (each.final_model.random_state.random_seed for each in (fit, opened))
    assert np.array_equal(*streams)


@pytest.mark.parametrize("name", ["BaggedTrees", "Cubist", "GBM", "RPart", "XGBoost"])
def test_gaps_and_every_sort_of_column_survive(name, path, if_available):
    rows = model_samples.synthetic_rows(120, 4)
    rows["rank"] = pd.Categorical(rows["a"].round().astype(int) // 3, ordered=True)
    rows["is wet"] = rows["c"] > 0.5
    rows["g"] = pd.Categorical(rows["g"], ["peat", "clay", "silt", "sand"])
    rows.loc[::7, "a"], rows.loc[::5, "g"] = np.nan, None
    with if_available():
        model = getattr(models, name)(**model_samples.ESTIMATORS[name]).fit("y ~ .", rows)
    pyref.save(model, path)
    assert np.array_equal(pyref.load(path).predict(rows), model.predict(rows))


def test_a_file_tells_its_inputs_ranges_and_provenance(path):
    notes = {"site": "Çorlu", "tests": [1, 2.5]}
    pyref.save(caret.train(FORMULA, ROWS, "lm", control=UNTUNED), path, provenance=notes)
    about = describe(path)
    a, b, g = about.inputs
    assert (a.name, a.low, a.high, b.name) == ("a", ROWS["a"].min(), ROWS["a"].max(), "b")
    assert (g.kind, g.levels, g.low) == ("factor", ("clay", "sand", "silt"), None)
    assert [(y.name, y.low, y.high) for y in about.targets] == [("y", Y.min(), Y.max())]
    assert (about.kind, about.provenance, about.by_position) == ("train", notes, False)
    pyref.save(models.Earth().fit(NUMBERS.to_numpy(), Y.to_numpy()), path)
    assert (describe(path).by_position, describe(path).inputs[2].high) == (True, ROWS["c"].max())


def test_an_omitted_row_does_not_widen_a_range(path):
    rows = pd.concat([ROWS, ROWS.head(1).assign(a=99.0, b=np.nan, y=999.0)], ignore_index=True)
    with pytest.warns(UserWarning, match="Dropped 1"):
        pyref.save(caret.train(FORMULA, rows, "lm", control=UNTUNED, na_action="omit"), path)
    assert (describe(path).inputs[0].high, describe(path).targets[0].high) == (
        ROWS["a"].max(),
        Y.max(),
    )


@pytest.mark.parametrize("name", [name for name in SAMPLES if not name.startswith("train")])
def test_a_file_that_claims_no_training_rows_has_none(name, sample, path):
    pyref.save(sample(name), path)
    arrays = bytes(read_parts(path).arrays)
    found = [np.mean([value.tobytes() in arrays for value in ROWS[c].to_numpy()]) for c in "aby"]
    assert describe(path).holds_training_rows or max(found) < 0.7


def test_what_is_not_ours_is_refused_by_name_and_nothing_is_lost(path):
    class Mine(models.LinearModel):
        pass

    refused = {
        "sklearn's Ridge, at model\\.": Ridge().fit(NUMBERS, Y),
        "sklearn's Ridge, at model.record": caret.train(NUMBERS, Y, Ridge(), control=UNTUNED),
        "Ridge, at model.estimators": models.WeightedStack([("r", Ridge())]).fit(NUMBERS, Y),
        "Python function _worst": model_samples._worst,
        "Mine": Mine().fit(NUMBERS, Y),
        "GBM is not fitted": models.GBM(),
        "Expected a fitted model, not DataFrame": ROWS,
    }
    path.write_text("earlier")
    for message, model in refused.items():
        with pytest.raises(InputError, match=message):
            pyref.save(model, path)
    with pytest.raises(InputError, match=r"provenance\.when"):
        pyref.save(geotech.Shansep(), path, provenance={"when": object()})
    with pytest.raises(InputError, match=r"must end in \.pyref"):
        pyref.save(geotech.Shansep(), path.with_suffix(".csv"))
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]


def test_code_with_no_part_in_predicting_is_left_out_but_not_forgotten(sample, path):
    pyref.save({"fit": sample("resampled"), "stack": sample("WeightedStack")}, path)
    with pytest.raises(InputError, match="_worst was not saved"):
        caret.train(MIXED, Y, "lm", control=pyref.load(path, "fit").control)
    with pytest.raises(InputError, match="KFold was not saved"):
        clone(pyref.load(path, "stack")).fit(NUMBERS, Y)
    with pytest.raises(InputError, match="Unknown model 'other'"):
        pyref.load(path, "other")


def test_any_changed_or_missing_byte_is_noticed(sample, path):
    pyref.save(sample("GBM"), path)
    whole = path.read_bytes()
    for place in range(0, len(whole), 23):
        for content in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :],
        ):
            path.write_bytes(content)
            for read in (pyref.load, describe):
                with pytest.raises(InputError, match=r"model\.pyref: .*(checksum|not a pyref)"):
                    read(path)


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("RandomForest", lambda m: m.trees_.child.put(0, 10**6), "children"),
        ("RandomForest", lambda m: m.trees_.child.put(0, 0), "children"),
        ("RandomForest", lambda m: m.trees_.variable.put(0, 3), "variables"),
        ("RandomForest", lambda m: m.trees_.level_counts.put(0, 3), "levels"),
        ("RandomForest", lambda m: m.trees_.start.put(1, -1), "roots"),
        ("GBM", lambda m: m._recoding[2].put(1, 65), "levels"),
        ("GBM", lambda m: setattr(m, "train_error_", np.zeros(4)), "errors"),
        ("RPart", lambda m: m.tree_.nodes["right"].put(0, 0), "child"),
        ("RPart", lambda m: m.tree_.nodes["n_surrogates"].put(0, 2**62), "splits"),
        ("BaggedTrees", lambda m: m.trees_[1].splits["ncat"].fill(2), "levels"),
        ("SVR", lambda m: setattr(m, "dual_coef_", m.dual_coef_[1:]), "support vectors"),
        ("KSVM", lambda m: setattr(m, "svr_", fitted("SVR")), "other columns"),
        ("KNN", lambda m: setattr(m, "k_", 25), "k is out"),
        ("NNet", lambda m: m.coefnames_.pop(), "inputs"),
        ("FitNet", lambda m: m.network_.shape.sizes.put(1, 3), "weights"),
        (
            "Cubist",
            lambda m: setattr(m, "model_", m.model_.replace('rules="', 'rules="9')),
            "rules",
        ),
        ("step knnImpute", lambda m: m.transforms["knnImpute"].positions.put(0, 3), "columns"),
        ("train rf", lambda m: vars(m).update(final_model=fitted("GBM")), "other columns"),
    ],
)
def test_parts_that_do_not_fit_never_reach_a_kernel(
    name, spoil, message, sample, path, monkeypatch
):
    pyref.save(sample(name), path)
    spoil(model := pyref.load(path))
    with pytest.raises(InputError, match=f"not saved.*{message}"):
        pyref.save(model, path)
    with monkeypatch.context() as careless:
        careless.setattr("pyref.store.model_file._model_in", lambda parts: None)
        pyref.save(model, path)
    with pytest.raises(InputError, match=f"damaged: in its .*{message}"):
        pyref.load(path)


def test_a_boosters_own_indices_are_checked(sample, path):
    pyref.save(sample("XGBoost"), path)
    parts = read_parts(path)
    arrays = bytes(parts.arrays).replace(b'"left_children":[1,', b'"left_children":[0,')
    path.write_bytes(packed(parts._replace(arrays=arrays)))
    with pytest.raises(InputError, match="in its xgboost, the children are out of range"):
        pyref.load(path)


@pytest.mark.parametrize(
    ("structure", "message"),
    [
        ('{"kind":"os.system","fields":{"command":"true"}}', "kind 'os.system', which"),
        ('{"kind":"shansep","fields":{"s":1,"m":1,"predict":1}}', "field 'predict'"),
        ('{"kind":"method","fields":{"name":"os.system"}}', "Unknown method"),
        ('{"array":"object","shape":[1],"by_column":false}', "unknown type"),
        ('{"array":"float64","shape":[99999,99999],"by_column":false}', "past the end"),
        ('{"array":"float64","shape":[9999999999,0],"by_column":false}', "shape"),
        ('{"positions":9999999999}', "shape"),
        ("[" * 300 + "]" * 300, "nests more than 200"),
        ("[" * 10**6, "nests more than 200"),
        ("1", "Expected a fitted model"),
    ],
    ids=lambda text: text[:30],
)
def test_a_file_can_neither_name_code_nor_ask_for_memory(structure, message, path):
    pyref.save(geotech.Shansep(), path)
    path.write_bytes(packed(read_parts(path)._replace(structure=structure.encode())))
    tracemalloc.start()
    with pytest.raises(InputError, match=message):
        pyref.load(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2e7


def test_a_newer_or_larger_file_is_refused(path, monkeypatch):
    pyref.save(geotech.Shansep(), path)
    for limit in ("MOST_BYTES", "MOST_LINE_BYTES"):
        with monkeypatch.context() as small:
            small.setattr(container, limit, 100)
            for act in (pyref.load, lambda path: pyref.save(geotech.Shansep(), path)):
                with pytest.raises(InputError, match="which is the limit"):
                    act(path)
    path.write_bytes(path.read_bytes().replace(b"model 1", b"model 2"))
    with pytest.raises(InputError, match=r"format version 2.*Upgrade pyref"):
        pyref.load(path)


def mutated(parts, draw):
    """With a right checksum, so that the checks behind it are what is tried."""
    structure, arrays = json.loads(parts.structure), bytearray(parts.arrays)
    nodes = [node for node in nodes_in(structure) if node]
    if arrays and draw.random() < 0.5:
        for _ in range(draw.choice([1, 4])):
            arrays[draw.randrange(len(arrays))] = draw.choice([0, 1, 2, 57, 127, 255])
    else:
        node = draw.choice(nodes)
        key = draw.choice(list(node)) if isinstance(node, dict) else draw.randrange(len(node))
        other = json.loads(json.dumps(draw.choice(nodes)))
        node[key] = draw.choice([None, -1, 0, 1, 2, 3, 2**40, 0.5, "a", "factor", True, [], other])
    return packed(parts._replace(structure=json.dumps(structure).encode(), arrays=arrays))


@pytest.mark.parametrize("name", ["BaggedTrees", "GBM", "KSVM", "two outputs", "train rf"])
def test_a_mutated_file_is_refused_or_predicts_without_a_crash(name, sample, path):
    pyref.save(sample(name), path)
    parts, draw, n_refused = read_parts(path), random.Random(name), 0
    for _ in range(100):
        path.write_bytes(mutated(parts, draw))
        try:
            model = pyref.load(path)
        except InputError:
            n_refused += 1
            continue
        with warnings.catch_warnings(action="ignore"), suppress(InputError):
            assert len(predictions(model)) == len(NEW_ROWS)
    assert 20 < n_refused < 100
