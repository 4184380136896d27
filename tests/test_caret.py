import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV, cross_val_score

from pyref import RRandom
from pyref.caret import (
    CaretSplitter,
    GroupSplitter,
    TrainControl,
    create_data_partition,
    create_folds,
    group_k_fold,
    train,
)
from pyref.core.errors import InputError, PyrefWarning
from pyref.models import GBM, LinearModel

CV = TrainControl("cv", number=4)
outcomes = st.lists(st.integers(-5, 40).map(lambda value: value / 3), min_size=2, max_size=80)


@given(outcomes, st.integers(2, 12), st.integers(0, 99))
def test_folds_hold_out_every_row_once(y, k, seed):
    folds = create_folds(y, k, rng=seed)
    assert sorted(np.concatenate(list(folds.values()))) == list(range(len(y)))
    for name, rows in create_folds(y, k, return_train=True, rng=seed).items():
        assert sorted([*rows, *folds[name]]) == list(range(len(y)))


@given(outcomes, st.floats(0.05, 1), st.integers(0, 99))
def test_a_partition_has_at_least_its_share(y, p, seed):
    rows = create_data_partition(y, p=p, rng=seed)
    assert len(set(rows)) == len(rows)
    assert p * len(y) - 1e-9 <= len(rows) <= p * len(y) + 4


@given(st.lists(st.sampled_from("abcdefg"), min_size=2, max_size=50), st.integers(0, 99))
def test_groups_stay_whole(groups, seed):
    for rows in group_k_fold(groups, rng=seed).values():
        assert not {groups[i] for i in rows} & {g for i, g in enumerate(groups) if i not in rows}


@pytest.mark.parametrize(("method", "arguments"), [("rf", {"ntree": 20}), ("gbm", {}), ("lm", {})])
def test_results_do_not_depend_on_the_workers(soil, method, arguments):
    control = TrainControl("boot", number=3, save_predictions=True, return_resamp="all")
    streams = {jobs: RRandom(5) for jobs in (1, 2, 7)}
    first, *others = (
        train("Cu ~ .", soil, method, control=control, rng=rng, n_jobs=jobs, **arguments)
        for jobs, rng in streams.items()
    )
    for other in others:
        for table in ("results", "pred", "resample"):
            assert getattr(other, table).equals(getattr(first, table))
        assert np.array_equal(other.predict(soil), first.predict(soil))
    assert len({tuple(rng.random_seed) for rng in streams.values()}) == 1


def test_one_fit_scores_every_number_of_trees(soil, monkeypatch):
    fits, honest = [], GBM.fit_design
    monkeypatch.setattr(GBM, "fit_design", lambda *call: fits.append(call) or honest(*call))
    fit = train("Cu ~ .", soil, "gbm", control=CV, rng=1)
    assert (len(fit.results), len(fits)) == (9, 4 * 3 + 1)


def test_saved_predictions_name_their_rows(soil):
    control = TrainControl("cv", number=4, save_predictions="final")
    fit = train("Cu ~ .", data=soil, method="lm", control=control, rng=1)
    assert list(fit.pred) == ["pred", "obs", "rowIndex", "intercept", "Resample"]
    assert fit.pred["obs"].tolist() == soil["Cu"].iloc[fit.pred["rowIndex"]].tolist()
    assert "Tuning parameter 'intercept' was held constant" in repr(fit)


@pytest.mark.parametrize("method", ["lm", "rf", "gbm"])
def test_an_incomplete_row_is_kept_as_nan(soil, method):
    fit = train("Cu ~ .", soil, method, control=TrainControl("none"), rng=1)
    holed = soil.copy()
    holed.loc[101, "wn"], holed.loc[103, "kind"] = np.nan, None
    expected = fit.predict(soil)
    expected[[1, 3]] = np.nan
    assert fit.predict(holed) == pytest.approx(expected, nan_ok=True)
    assert np.isnan(fit.predict(holed.iloc[[1]])).all()


def test_a_fit_that_fails_on_one_fold_warns(soil):
    soil.loc[100, "kind"] = "rock"
    with pytest.warns(PyrefWarning, match="1 of 4 fits failed.*'rock'"):
        fit = train(soil.iloc[:, :3], soil["Cu"], "lm", control=CV, rng=1)
    assert fit.resample["RMSE"].isna().sum() == 1


def test_splitters_give_trains_folds_to_scikit_learn(soil):
    x, y = soil[["N60", "wn"]], soil["Cu"]
    control = TrainControl("repeatedcv", number=4, repeats=2)
    splitter, scoring = CaretSplitter(control, rng=9), "neg_root_mean_squared_error"
    expected = train(x, y, "lm", control=control, rng=9).resample["RMSE"].to_numpy()
    assert -cross_val_score(LinearModel(), x, y, cv=splitter, scoring=scoring) == pytest.approx(
        expected
    )

    search = GridSearchCV(LinearModel(), {"intercept": [False, True]}, cv=GroupSplitter(3, rng=1))
    assert search.fit(x, y, groups=np.arange(80) % 9).best_params_ == {"intercept": True}


def with_cell(column, value):
    def change(table):
        return table.assign(
            **{column: table[column].astype(object).mask(table.index == 107, value)}
        )

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (with_cell("wn", np.nan), r"'wn' has 1 missing \(NaN\) value\(s\), the first in row 107"),
        (with_cell("Cu", None), r"'Cu' has 1 missing .* row 107"),
        (with_cell("N60", ">50"), "'N60' should be numeric, but row 107 holds the text '>50'"),
        (with_cell("Cu", "n/a"), "'Cu' should be numeric, but row 107 holds the text 'n/a'"),
        (with_cell("wn", np.inf), "'wn' holds inf in row 107"),
        (lambda t: t.assign(wn="3,5"), "'wn' should be numeric, but row 100 holds the text '3,5'"),
        (lambda t: t.assign(wn=pd.Timestamp(2020, 1, 1)), "'wn' should be numeric, but its type"),
        (lambda t: t.assign(Cu=t["kind"]), "'Cu' is categorical. pyref does regression only"),
        (lambda t: t.assign(Cu=t["N60"].astype("category")), "'Cu' is categorical"),
        (lambda t: t.assign(kind="clay"), "'kind' needs at least two levels"),
        (lambda t: t.iloc[:0], "no rows"),
        (lambda t: t.iloc[:1, [0, 3]], "Too few rows"),
        (lambda t: t.rename(columns={"wn": "N60"}), "more than one column named 'N60'"),
    ],
)
def test_bad_data(soil, change, message):
    with pytest.raises(InputError, match=message):
        train("Cu ~ .", change(soil), "lm")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "RF"}, "Unknown method 'RF'. Did you mean 'rf'"),
        ({"metric": "Accuracy"}, "Unknown metric"),
        ({"tune_grid": {"mtrys": [1]}}, "Unknown tuning parameter 'mtrys'. Did you mean 'mtry'"),
        ({"method": "gbm", "tune_grid": {"n_trees": [5]}}, "Did you mean 'n.trees'"),
        ({"method": "gbm", "tune_grid": {"n.trees": [5]}}, "lacks interaction.depth, shrinkage"),
        ({"tune_grid": {"mtry": []}}, "no candidates"),
        ({"tune_grid": {"mtry": ["two"]}}, "'mtry' should be numeric"),
        ({"ntrees": 5}, "Unknown argument 'ntrees'. Did you mean 'ntree'"),
        ({"tuneGrid": {}}, "Did you mean 'tune_grid'"),
        ({"mtry": 2}, "belongs in tune_grid"),
        ({"random_state": 2}, "pass rng"),
        ({"ntree": 0}, "Every fit failed.*ntree must be a whole number of at least 1"),
        ({"method": "gbm", "bag_fraction": 0.1}, "Too few rows for gbm"),
        ({"control": TrainControl("none"), "tune_length": 2}, "one candidate only"),
        ({"control": TrainControl(index=[range(1, 81)])}, "Subtract 1"),
        ({"control": TrainControl(index=[[0.5]])}, "row positions"),
        ({"control": TrainControl(index=[range(80)])}, "no resample holds any row out"),
        ({"control": TrainControl(number=2, seeds=[[1], [2], 3])}, "seeds needs 3 entries"),
    ],
)
def test_bad_arguments(soil, arguments, message):
    with pytest.raises(InputError, match=message):
        train("Cu ~ .", soil, **arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "loocv"}, "Did you mean 'LOOCV'"),
        ({"method": "cv", "number": 1}, "number must be a whole number of at least 2"),
        ({"method": "cv", "repeats": 3}, "needs the method 'repeatedcv'"),
        ({"method": "LOOCV", "selection_function": "oneSE"}, "LOOCV gives none"),
        ({"p": 80}, "at most 1"),
    ],
)
def test_bad_controls(arguments, message):
    with pytest.raises(InputError, match=message):
        TrainControl(**arguments)
