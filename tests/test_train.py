"""The options of train that R cannot check: own models and scores, gaps, and refusals."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from pyref.caret import CaretSplitter, TrainControl, train
from pyref.caret.methods import METHODS
from pyref.caret.methods.nearest import nearest_of_kind
from pyref.caret.partitions import create_time_slices
from pyref.caret.preprocessing import Recipe
from pyref.caret.summaries import post_resample, weighted_summary
from pyref.core.errors import InputError, PyrefWarning
from pyref.models import GBM, LinearModel, RandomForest

CV = TrainControl("cv", number=4, save_predictions="final")
METRICS = ["RMSE", "Rsquared", "MAE"]


def fit(table, method="lm", formula="Cu ~ .", **keywords):
    return train(formula, table, method, **{"control": CV, "rng": 3} | keywords)


@pytest.fixture
def holed(soil):
    return soil.assign(wn=soil["wn"].mask(soil.index % 10 == 0))


@given(st.integers(1, 20), st.integers(1, 5), st.booleans(), st.integers(0, 4), st.integers(0, 30))
def test_a_time_slice_is_tested_on_the_rows_after_it(window, horizon, is_fixed, skip, spare):
    slices = create_time_slices(range(window + horizon + spare), window, horizon, is_fixed, skip)
    assert len(slices.train) == spare // (skip + 1) + 1
    for number, (past, future) in enumerate(zip(*(s.values() for s in slices), strict=True)):
        end = window + number * (skip + 1)
        assert [*past, *future] == list(range(end - window if is_fixed else 0, end + horizon))
        assert len(future) == horizon


def test_post_resample_leaves_out_rows_without_a_prediction():
    scores = post_resample([1, 2, np.nan, 5], pd.Series([2, 2, 9, 2 + 6], list("abcd")))
    assert scores.to_dict() == pytest.approx(
        {"RMSE": (10 / 3) ** 0.5, "Rsquared": 49 / 52, "MAE": 4 / 3}
    )
    with pytest.raises(InputError, match="2 predictions but 3 observations"):
        post_resample([1, 2], [1, 2, 3])


@pytest.mark.parametrize("method", ["cv", "boot632", "LOOCV"])
def test_post_resample_as_the_summary_changes_nothing(soil, method):
    control = TrainControl(method, number=3)
    own = replace(control, summary_function=lambda data: post_resample(data.pred, data.obs))
    grid = {"intercept": [True, False]}
    pd.testing.assert_frame_equal(
        fit(soil, control=own, tune_grid=grid).results,
        fit(soil, control=control, tune_grid=grid).results,
    )


def test_a_summary_function_sees_the_weights_of_its_rows(soil):
    weights = np.arange(80.0) + 1

    def summary(data):
        assert list(data) == ["pred", "obs", "weights", "rowIndex"]
        assert data.obs.tolist() == soil["Cu"].iloc[data.rowIndex].tolist()
        return {"gap": (data.weights - data.rowIndex).mean()}

    control = replace(CV, summary_function=summary)
    found = fit(soil, control=control, weights=weights, metric="gap", maximize=True)
    assert found.resample["gap"].tolist() == [1.0] * 4


@pytest.mark.parametrize("maximize", [True, False])
def test_an_own_metric_is_chosen_in_the_direction_given(soil, maximize):
    control = replace(CV, summary_function=lambda d: {"worst": (d.pred - d.obs).abs().max()})
    grid = {"alpha": [1e-3, 1e6]}
    found = fit(soil, Ridge(), control=control, tune_grid=grid, metric="worst", maximize=maximize)
    assert found.best_tune == {"alpha": grid["alpha"][maximize]}


def test_bounds_limit_predictions(soil):
    free = fit(soil).predict(soil)
    bounded = fit(soil, control=replace(CV, prediction_bounds=(60, None))).predict(soil)
    assert free.min() < 60
    assert np.array_equal(bounded, np.maximum(free, 60))


def test_an_own_model_scores_as_in_a_grid_search_on_the_same_folds(soil):
    x, y = soil[["N60", "wn"]], soil["Cu"]
    model = Pipeline([("scale", StandardScaler()), ("near", KNeighborsRegressor())])
    grid = {"near__weights": ["uniform", "distance"], "near__n_neighbors": [9, 2]}
    found = train(x, y, model, tune_grid=grid, control=CV, rng=3)
    search = GridSearchCV(
        model, grid, scoring="neg_root_mean_squared_error", cv=CaretSplitter(CV, rng=3)
    ).fit(x, y)
    assert found.best_tune == search.best_params_
    assert found.results["near__n_neighbors"].tolist() == [9, 9, 2, 2]
    assert found.results["RMSE"].tolist() == pytest.approx(-search.cv_results_["mean_test_score"])
    assert np.array_equal(found.predict(soil), search.predict(x))
    assert not hasattr(model["near"], "n_features_in_")


@pytest.mark.parametrize("model", [LinearRegression(), make_pipeline(LinearRegression())])
def test_an_own_model_takes_weights_as_lm_does(soil, model):
    weights = np.arange(80) % 5
    ours, theirs = fit(soil, weights=weights), fit(soil, model, weights=weights)
    assert np.allclose(theirs.pred["pred"], ours.pred["pred"], rtol=1e-10)
    assert not np.allclose(fit(soil, model).pred["pred"], ours.pred["pred"])


def test_a_grid_keeps_values_of_any_kind(soil):
    grid = {"max_features": [1, 1.0, "sqrt", None], "max_depth": None}
    control = replace(CV, return_resamp="all")
    found = fit(soil, DecisionTreeRegressor(), tune_grid=grid, control=control, n_jobs=2)
    assert list(map(repr, found.results["max_features"])) == ["1", "1.0", "'sqrt'", "None"]
    assert found.best_tune["max_depth"] is None
    assert found.results["RMSE"][0] > found.results["RMSE"][1]


def test_a_grid_may_swap_a_step_and_tune_it(soil):
    ridge, model = Ridge(), Pipeline([("last", LinearRegression())])
    found = fit(soil, model, tune_grid={"last": ridge, "last__alpha": [1e4, 0.5]})
    assert found.final_model.estimator_["last"].alpha == 0.5
    assert ridge.alpha == 1


def test_an_unset_random_state_takes_carets_seed(soil):
    # pyref's own forest, as a scikit-learn model, must then grow the trees of the method "rf".
    grid = {"mtry": [1, 2]}
    ours = fit(soil, "rf", tune_grid=grid, ntree=5)
    grid = {"randomforest__mtry": [1, 2]}
    theirs = fit(soil, make_pipeline(RandomForest(ntree=5)), tune_grid=grid, n_jobs=2)
    assert np.array_equal(theirs.results[METRICS], ours.results[METRICS])
    assert np.array_equal(pickle.loads(pickle.dumps(theirs)).predict(soil), ours.predict(soil))


@pytest.mark.parametrize("control", [CV, TrainControl("none")])
def test_a_random_state_is_repeatable_and_one_that_is_set_is_kept(soil, control):
    def state(given, rng):
        model = RandomForestRegressor(2, random_state=given)
        return fit(soil, model, control=control, rng=rng).final_model.estimator_.random_state

    assert state(None, 1) == state(None, 1) != state(None, 2)
    assert state(7, 1) == 7


class Vandal(RegressorMixin, BaseEstimator):
    """Notes what it is given, and then spoils it."""

    def fit(self, X, y):
        self.seen_ = X.copy()
        X.iloc[:, 0], y[:] = 0.0, 0.0
        return self

    def predict(self, X):
        return X.iloc[:, 0]


def test_an_own_model_gets_named_copies(soil):
    x = soil.drop(columns="Cu")
    found = train(x, soil["Cu"], Vandal(), control=CV, rng=1)
    expected = x.astype({"kind": "category"}).reset_index(drop=True)
    pd.testing.assert_frame_equal(found.final_model.estimator_.seen_, expected)
    assert found.target.tolist() == soil["Cu"].tolist()
    assert found.design.values[:, 0].tolist() == soil["N60"].tolist()
    assert list(fit(soil, Vandal()).final_model.estimator_.seen_)[2:] == ["kindpeat", "kindsilt"]


def test_a_candidate_that_scikit_learn_refuses_is_a_failed_fit(soil):
    with pytest.warns(PyrefWarning, match="4 of 8 fits failed.*alpha"):
        assert fit(soil, Ridge(), tune_grid={"alpha": [-1, 2]}).best_tune == {"alpha": 2}


def test_omit_drops_rows_with_their_weights_and_says_so(holed):
    holed.loc[101, "Cu"] = np.nan
    weights = pd.Series(np.arange(80.0), holed.index)
    with pytest.warns(PyrefWarning, match="Dropped 9 of 80 rows"):
        found = fit(holed, na_action="omit", weights=weights)
    complete = holed.dropna()
    assert found.results.equals(fit(complete, weights=weights[complete.index]).results)
    assert found.omitted.tolist() == [0, 1, *range(10, 80, 10)]
    assert np.array_equal(np.isnan(found.predict(holed)), holed["wn"].isna())


def test_gaps_pass_on_request_to_a_pipeline_that_imputes(holed):
    model = make_pipeline(SimpleImputer(), Ridge())
    assert np.isfinite(fit(holed, model, na_action="pass").predict(holed)).all()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "'wn' has 8 missing.*row 100.*na_action=\"omit\""),
        ({"method": "gbm"}, 'also takes na_action="pass"'),
        ({"na_action": "pass"}, "'wn' has 8 missing"),
        ({"na_action": "na.omit"}, "Did you mean 'omit'"),
    ],
)
def test_gaps_that_nothing_takes(holed, keywords, message):
    with pytest.raises(InputError, match=message):
        fit(holed, **keywords)


def test_preprocessing_that_fails_on_a_resample_is_a_failed_fit(soil, monkeypatch):
    learn, calls = Recipe.learn, iter(range(9))

    def failing_once(recipe, design):
        if next(calls) == 1:
            raise InputError("No columns are left.")
        return learn(recipe, design)

    monkeypatch.setattr(Recipe, "learn", failing_once)
    with pytest.warns(PyrefWarning, match="1 of 4 fits failed.*preprocessing Fold2: No columns"):
        found = fit(soil)
    assert found.resample["RMSE"].isna().tolist() == [False, True, False, False]


def test_equal_weights_change_no_model(soil):
    for model in (LinearModel(), GBM(interaction_depth=3, n_minobsinnode=4, random_state=1)):
        plain = model.fit("Cu ~ .", soil).predict(soil)
        assert np.array_equal(model.fit("Cu ~ .", soil, np.full(80, 4)).predict(soil), plain)


def test_a_leaf_without_weight_is_refused(holed):
    model = GBM(n_minobsinnode=2, bag_fraction=1, random_state=1)
    with pytest.raises(InputError, match="all have the weight 0"):
        model.fit("Cu ~ wn", holed, holed["wn"].notna().astype(float))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"method": "ranger"}, "method 'ranger'. The nearest that it has is 'rf'"),
        ({"method": "svmRadialWeights"}, "is 'svmRadial'"),
        ({"method": "gam"}, "is 'earth'"),
        ({"method": "GBM"}, "Did you mean 'gbm'"),
        ({"method": Ridge}, r"such as Ridge\(\), not <class"),
        ({"method": LogisticRegression()}, "scikit-learn regressor"),
        ({"method": Ridge(), "tune_grid": {"alhpa": 1}}, "Did you mean 'alpha'"),
        ({"method": Ridge(), "tune_grid": {"alpha": []}}, "no candidates"),
        ({"method": Ridge(), "tune_length": 4}, "give tune_grid"),
        ({"method": Ridge(), "solvr": "svd"}, "Did you mean 'solver'"),
        ({"method": KNeighborsRegressor(), "weights": [1] * 80}, "takes no case weights"),
        ({"method": "earth", "weights": [1] * 80}, "earth takes no case weights.* lm"),
        ({"weights": [1] * 79}, "80 rows but 79 weights"),
        ({"trControl": CV}, "Did you mean 'control'"),
        ({"tuneGrid": {}}, "Did you mean 'tune_grid'"),
        ({"preProc": "center"}, "Did you mean 'pre_process'"),
        ({"na.action": "omit"}, "Did you mean 'na_action'"),
        ({"method": "gbm", "bag.fraction": 1}, "Did you mean 'bag_fraction'"),
        ({"method": "gbm", "n.trees": 1}, "belongs in tune_grid"),
        ({"method": "gbm", "verbose": False}, "Remove the argument verbose"),
        ({"control": TrainControl("oob")}, "lm has no out-of-bag scores"),
        ({"control": TrainControl("timeslice", initial_window=80)}, "need 81, and there are 80"),
        ({"control": TrainControl(summary_function=weighted_summary)}, "needs train's weights"),
        ({"control": TrainControl(summary_function=lambda d: 1.0)}, "must return named numbers"),
        ({"control": TrainControl(summary_function=lambda d: {"a": 1})}, "Unknown metric 'RMSE'"),
        (
            {"control": TrainControl(summary_function=lambda d: {"a": 1}), "metric": "a"},
            "whether a larger a is better",
        ),
    ],
)
def test_refusals(soil, keywords, message):
    with pytest.raises(InputError, match=message):
        fit(soil, **keywords)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"method": "adaptive_cv"}, "nearest that it has is 'repeatedcv'"),
        ({"method": "loocv"}, "Did you mean 'LOOCV'"),
        ({"savePredictions": True}, "Did you mean 'save_predictions'"),
        ({"allowParallel": True}, "n_jobs"),
        ({"method": "timeslice"}, "needs initial_window"),
        ({"horizon": 3}, "horizon needs the method 'timeslice'"),
        ({"method": "oob", "summary_function": weighted_summary}, "has no effect"),
        ({"summary_function": "defaultSummary"}, "must be a function"),
        ({"prediction_bounds": 0}, "a lower and an upper"),
        ({"prediction_bounds": (2, 1)}, "must rise"),
    ],
)
def test_refused_controls(keywords, message):
    with pytest.raises(InputError, match=message):
        TrainControl(**keywords)


@pytest.mark.parametrize("method", METHODS)
def test_a_result_of_any_method_can_be_pickled(soil, method):
    found = replace(fit(soil), method=method, record=METHODS[method])
    assert pickle.loads(pickle.dumps(found)).record is METHODS[method]


def test_out_of_bag_scores_lack_mae(soil):
    with pytest.raises(InputError, match="out-of-bag metric 'MAE'"):
        fit(soil, "rf", control=TrainControl("oob"), metric="MAE", ntree=5)


def test_a_suggestion_falls_back_on_what_is_there():
    assert nearest_of_kind("M5", {"rpart", "earth"}) == "rpart"
    assert nearest_of_kind("M5", METHODS) in METHODS
