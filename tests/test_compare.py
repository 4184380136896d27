"""`pyref.compare` on a user's own values."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.linear_model import Ridge

from pyref import RRandom, compare
from pyref.caret import TrainControl, create_folds, train
from pyref.caret.strata import collation
from pyref.core.errors import InputError
from pyref.core.metrics import r2, squared_correlation
from pyref.models import KSVM, LinearModel, RandomForest
from pyref.parity import Cause


def tuned(soil, seed=1, **arguments):
    control = TrainControl("cv", number=4, save_predictions="all")
    grid, arguments = {"mtry": [1, 2, 3]}, {"ntree": 10} | arguments
    return train("Cu ~ .", soil, "rf", control=control, tune_grid=grid, rng=seed, **arguments)


@pytest.fixture
def fit(soil):
    return tuned(soil)


def stage(outcome):
    return outcome.first_divergence.stage


@given(arrays(float, array_shapes(min_dims=0), elements=st.floats(-1e9, 1e9)), st.data())
def test_any_one_changed_value_is_found(values, data):
    assert compare(values, values.tolist(), tolerance=0)
    changed = values.copy()
    changed.flat[data.draw(st.integers(0, values.size - 1))] += 5
    assert not compare(changed, values)


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        ([[1.5, 2], [3, 4]], np.array([[1.5, 2], [3.5, 4]]), "row 1, column 0 is 3 against 3.5"),
        (np.ones((2, 3)), np.ones((3, 2)), "'2 × 3' against '3 × 2'"),
        ([1, 2], [1, 2, 3], "[1, 2] against [1, 2, 3]"),
        ([1.0, np.nan], [1.0, 0.0], "position 1 is nan against 0"),
        ([1e-20, 2e-20], [1e-20, 3e-20], "2e-20 against 3e-20"),
        ([1 + 2j], [1 + 3j], "2 against 3"),
        ({"a": {"b": 1.5}}, {"a": {"b": 2}}, "differ at a / b: 1.5 against 2"),
        ({"a": 1}, {"a": 1, "b": 2}, "differ at b: ours has no such result"),
        ({"a": "x.csv"}, {"a": "y.csv"}, "'x.csv' against 'y.csv'"),
        (pd.Series({"a": 1, "b": 2}), {"b": 2.5, "a": 1}, "row 'b' is 2 against 2.5"),
        (pd.Series({"a": 1, "b": 2}), pd.Series({"a": 1, "c": 2}), "'b' against 'c'"),
        (pd.DataFrame({"k": ["p", None]}), pd.DataFrame({"k": ["p", "q"]}), "'<NA>' against 'q'"),
        (pd.DataFrame({"k": [1, 2]}), pd.DataFrame({"k": [1]}), "number of rows: 2 against 1"),
    ],
)
def test_a_difference_has_its_place_and_both_values(ours, theirs, said):
    outcome = compare(ours, theirs)
    assert not outcome
    assert said in str(outcome)
    assert outcome.cause is None


def test_forms_that_mean_the_same_agree(soil):
    assert compare(soil, soil[soil.columns[::-1]].reset_index(drop=True))
    assert compare(soil, soil.astype({"kind": "category", "N60": "Int64"}))
    assert compare(soil, soil.to_dict("list"))
    assert compare(soil[["wn", "Cu"]], soil[["wn", "Cu"]].to_numpy())
    assert compare(soil["Cu"], soil[["Cu"]].to_numpy().T)
    assert compare(soil, soil[::-1], by=["kind", "wn"])
    assert not compare(soil, soil[::-1])
    means = soil.groupby("kind").mean()
    assert compare(means, means.reset_index())


def test_the_tolerance_is_a_share_of_the_largest_value():
    assert compare([100.0, 1.09], [100.0, 1.0], tolerance=1e-3)
    assert not compare([100.0, 1.11], [100.0, 1.0], tolerance=1e-3)


@pytest.mark.parametrize(
    "text",
    [
        '"","x","kind","ok"\n"1",1.5,"a, b",TRUE\n"2",NA,NA,FALSE\n"3",-Inf,"c",NA\n',
        '"";"x";"kind";"ok"\n"1";1,5;"a, b";TRUE\n"2";NA;NA;FALSE\n"3";-Inf;"c";NA\n',
        '"x" "kind" "ok"\n"1" 1.5 "a, b" TRUE\n"2" NA NA FALSE\n"3" -Inf "c" NA\n',
        '"x","kind","ok"\r\n15e-001,"a, b",TRUE\r\nNA,NA,FALSE\r\n-Inf,"c",NA\r\n',
    ],
)
def test_tables_as_r_writes_them(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    columns = {"x": [1.5, None, -np.inf], "kind": ["a, b", None, "c"], "ok": [True, False, None]}
    table = pd.DataFrame(columns)
    assert compare(table, str(tmp_path / "t.csv"))
    assert not compare(table.assign(x=[1.5, 0, -np.inf]), tmp_path / "t.csv")


def test_a_named_vector_in_a_file(soil, tmp_path):
    coefficients = LinearModel().fit("Cu ~ .", soil).coefficients_
    coefficients[::-1].rename("x").to_csv(tmp_path / "c.csv", float_format="%.15g")
    assert compare(coefficients, tmp_path / "c.csv")
    assert "row 'N60'" in str(compare(coefficients * [1, 2, 1, 1, 1], tmp_path / "c.csv"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"x"\n1,5\n2,25\n', "decimal comma"),
        ('Results,,\n"","x","y"\n1,2,3\n', "line 1: a column has no name"),
        ("x,y\n1,2\n3\n4,5\n", "line 3: the row has 1 cell"),
    ],
)
def test_a_file_that_is_no_plain_table_is_refused(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        compare([1.5, 2.25], tmp_path / "t.csv")


def test_a_tuned_model_against_each_of_carets_tables(fit):
    for table in (fit.results, fit.resample, fit.pred, pd.DataFrame([fit.best_tune])):
        assert compare(fit, table.sample(frac=1, random_state=0).iloc[:, ::-1])
    assert compare(fit.index, fit)
    outcome = compare(fit, fit.results.assign(MAE=fit.results["MAE"] + [0, 1e-5, 0])[::-1])
    assert "resampling stage (results / MAE): the score at mtry = 2 is" in str(outcome)
    assert stage(compare(fit, fit.results.assign(mtry=[1, 2, 4]))) == "grid"
    assert (
        compare(fit, fit.pred.assign(rowIndex=fit.pred["rowIndex"] + 1)).cause == "the index base"
    )


def test_two_tuned_models(soil, fit):
    assert compare(fit, tuned(soil), data=soil)
    assert stage(compare(fit, tuned(soil, seed=2))) == "folds"
    assert stage(compare(fit, tuned(soil, ntree=11))) == "resampling"
    assert stage(compare(fit, replace(fit, best_tune={"mtry": 9}))) == "tuning"


def test_estimators(soil):
    def forest(seed):
        return RandomForest(ntree=5, random_state=seed).fit("Cu ~ .", soil)

    assert compare(forest(1), forest(1))
    assert stage(compare(forest(1), forest(2))) == "fit"
    assert compare(forest(1), forest(1).predict(soil), data=soil)
    x, y = soil[["N60", "wn"]], soil["Cu"]
    assert stage(compare(Ridge(1).fit(x, y), Ridge(2).fit(x, y), data=x)) == "prediction"


def test_a_model_whose_insides_say_too_little_needs_data(soil):
    models = [KSVM(C=cost, random_state=1).fit("Cu ~ wn", soil) for cost in (1, 2)]
    with pytest.raises(InputError, match="Pass data="):
        compare(*models)
    assert not compare(*models, data=soil)


def test_folds_counted_from_one(soil):
    folds = create_folds(soil["Cu"], 3, rng=1)
    from_r = {name: (rows + 1.0).tolist() for name, rows in reversed(folds.items())}
    assert compare(list(folds.values()), folds)
    outcome = compare(folds, from_r)
    assert (stage(outcome), outcome.cause) == ("folds", Cause.INDEX_BASE)
    assert "entry 0 of Fold3" in str(outcome)
    assert "in theirs is exactly 1 more than in ours" in str(outcome)
    from_r["Fold2"][3] += 1
    assert compare(folds, from_r).cause is None
    assert compare([5, 5, 5], [6, 6, 6]).cause is None


def test_the_sampler_and_the_collation_are_tested_by_a_rerun():
    y = np.arange(60.0) + 100

    def folds(kind=None):
        return create_folds(y, 4, rng=RRandom(1, kind or "Rejection"))

    with collation("en_US"):
        collated = folds()
    assert compare(folds(), folds("Rounding"), rerun=folds).cause is Cause.SAMPLER
    assert compare(folds(), collated, rerun=folds).cause is Cause.COLLATION
    assert compare(folds(), folds("Rounding")).cause is None
    assert compare(folds(), create_folds(y, 4, rng=2), rerun=folds).cause is None
    # A rerun that agrees even as it was shows nothing about the sampler.
    assert compare(create_folds(y, 4, rng=2), folds(), rerun=folds).cause is None


def test_the_two_meanings_of_r_squared(fit, soil):
    predicted, observed = fit.predict(soil), soil["Cu"].to_numpy()
    shared = {"p": predicted, "o": observed}
    theirs = shared | {"fit": squared_correlation(predicted, observed)}
    outcome = compare(shared | {"fit": r2(predicted, observed)}, theirs)
    assert "theirs has the squared correlation" in str(outcome)
    assert compare(shared | {"fit": 0.5}, theirs).cause is None

    by_fold = fit.pred.groupby(["mtry", "Resample"])[["pred", "obs"]]
    other = by_fold.apply(lambda rows: float(r2(*rows.to_numpy().T))).unstack()
    assert compare(fit, fit.results.assign(Rsquared=[*other.mean(axis=1)])).cause is Cause.R_SQUARED
    chosen = fit.resample.assign(Rsquared=[*other.loc[fit.best_tune["mtry"]]])
    assert compare(fit, chosen).cause is Cause.R_SQUARED
    assert compare(fit, fit.results.assign(Rsquared=0.5)).cause is None


def looped():
    value = {}
    value["self"] = value
    return value


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        ({}, {}, "nothing to compare"),
        ({"f": len}, {}, "f: A builtin_function_or_method is not a number"),
        ({1: 1, "1": 2}, {}, "Two values have the name '1'"),
        (looped(), {}, "nested over 20 deep"),
        (RandomForest(), {}, "has not been fitted"),
        ("absent.csv", {}, "does not exist"),
        (pd.DataFrame({"id": [1]}), {"by": "ID"}, "Did you mean 'id'"),
        (1, {"tolerance": float("nan")}, "tolerance must be"),
    ],
)
def test_what_cannot_be_compared_is_refused(value, options, message):
    with pytest.raises(InputError, match=message):
        compare(value, value, **options)
