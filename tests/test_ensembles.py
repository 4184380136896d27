import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyref import RRandom
from pyref.caret import TrainControl, create_folds, create_resample, train
from pyref.caret.comparing import Resamples, resamples
from pyref.caret.lists import caret_list
from pyref.caret.stacks import caret_ensemble, caret_stack
from pyref.core.errors import InputError, PyrefWarning
from pyref.models.greedy import GreedyMSE

FOREST = {"method": "rf", "ntree": 10, "tune_grid": {"mtry": [1, 2]}}
SAVING = TrainControl("cv", number=4, save_predictions="all", return_resamp="all")
seeds = st.integers(0, 2**32 - 1)


@pytest.fixture
def models(soil):
    return caret_list("Cu ~ .", soil, method_list=["lm"], tune_list={"forest": FOREST}, rng=1)


@parametrize_with_checks([GreedyMSE(max_iter=10)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@given(seeds, st.integers(1, 5), st.integers(1, 30))
def test_each_vote_goes_where_it_leaves_the_least_error(seed, n_columns, n_votes):
    source = np.random.default_rng(seed)
    target = source.normal(1000, 1, 30)
    columns = target[:, None] + source.normal(0, 1, (30, n_columns))
    votes = []
    for _ in range(n_votes):
        errors = [columns[:, [*votes, j]].mean(axis=1) - target for j in range(n_columns)]
        votes.append(np.argmin(np.square(errors).sum(axis=1)))
    model = GreedyMSE(n_votes).fit(columns, target)
    assert model.model_weights_.tolist() == list(np.bincount(votes, minlength=n_columns) / n_votes)
    assert model.rmse_ == pytest.approx(np.sqrt(np.mean((model.predict(columns) - target) ** 2)))


def test_a_list_is_folds_and_then_each_training_from_one_stream(soil):
    ours, by_hand = RRandom(4), RRandom(4)
    models = caret_list("Cu ~ .", soil, method_list=["lm"], tune_list=[FOREST], rng=ours)
    control = TrainControl("cv", index=create_folds(soil["Cu"], 5, return_train=True, rng=by_hand))
    for name, own in {"rf": FOREST, "lm": {"method": "lm"}}.items():
        alone = train("Cu ~ .", soil, **own, control=control, rng=by_hand)
        pd.testing.assert_frame_equal(models[name].results, alone.results)
    assert np.array_equal(ours.random_seed, by_hand.random_seed)


def test_members_are_named_after_their_methods_and_numbered(soil):
    shares = []
    with pytest.warns(PyrefWarning, match="trained once"):
        models = caret_list(
            "Cu ~ N60",
            soil,
            method_list=["lm", "lm", Ridge()],
            tune_list=[{"method": "lm"}] * 2,
            progress=shares.append,
        )
    assert list(models) == ["lm", "lm.1", "lm.2", "Ridge"]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_member_that_fails_is_named_or_left_out(soil):
    members = {"broken": {"method": "rf", "ntree": 0}, "line": {"method": "lm"}}
    with pytest.raises(InputError, match=r"^broken: .*ntree"):
        caret_list("Cu ~ .", soil, tune_list=members)
    with pytest.warns(PyrefWarning, match="broken is left out"):
        models = caret_list("Cu ~ .", soil, tune_list=members, continue_on_fail=True)
    assert list(models) == ["line"]


def test_default_folds_cover_the_rows_that_omitting_leaves(soil):
    holed = soil.assign(wn=soil["wn"].mask(soil.index < 110))
    with pytest.warns(PyrefWarning, match="Dropped 10"):
        models = caret_list("Cu ~ .", holed, method_list=["lm"], na_action="omit", rng=1)
    complete = caret_list("Cu ~ .", soil[10:], method_list=["lm"], rng=1)
    pd.testing.assert_frame_equal(models.predict(), complete.predict())


def test_a_stack_learns_from_mean_held_out_predictions_of_the_chosen_tuning(soil):
    control = TrainControl(index=create_resample(soil["Cu"], 3, rng=1), save_predictions="all")
    fit = train("Cu ~ .", soil, **FOREST, control=control, rng=1)
    means = fit.pred[fit.pred["mtry"] == fit.best_tune["mtry"]].groupby("rowIndex")["pred"].mean()
    on_top = caret_stack({"forest": fit}, "lm", rng=1).ens_model
    assert len(means) < len(soil)
    assert on_top.design.values[:, 0] == pytest.approx(means.to_numpy())
    assert np.array_equal(on_top.target, soil["Cu"].iloc[means.index])


def test_an_ensemble_is_a_weighted_mean(models, soil):
    ensemble = pickle.loads(pickle.dumps(caret_ensemble(models, rng=1)))
    assert ensemble.weights.sum() == pytest.approx(1)
    assert ensemble.predict(soil) == pytest.approx(models.predict(soil) @ ensemble.weights)
    assert list(ensemble.summary().index) == ["ensemble", "forest", "lm"]
    assert ensemble.summary().loc["forest", "value"] == models["forest"].results["RMSE"].min()


def test_a_row_that_a_member_cannot_predict_gets_nan(models, soil):
    stack = caret_stack(models, "gbm", tune_length=1, n_jobs=1, rng=1)
    predicted = stack.predict(soil.assign(wn=soil["wn"].mask(soil.index == 101)))
    assert np.flatnonzero(np.isnan(predicted)).tolist() == [1]


def test_a_stack_refuses_members_that_held_out_other_rows(soil):
    control = TrainControl("boot", number=2)
    models = caret_list("Cu ~ .", soil, tune_list=[{"method": "lm"}] * 2, control=control, rng=1)
    with pytest.raises(InputError, match=r"lm and lm\.1 did not hold out the same rows"):
        caret_stack(models, "lm")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda soil, _: caret_list("Cu ~ .", soil), "method_list or a tune_list"),
        (lambda soil, _: caret_list("Cu ~ .", soil, method_list=["erth"]), "'earth'"),
        (lambda soil, _: caret_list("Cu ~ .", soil, tune_list=["lm"]), "must be a dictionary"),
        (lambda soil, _: caret_stack({"a": train("Cu ~ .", soil, "lm")}), "a has no held-out"),
        (lambda soil, models: caret_stack(models, new_x=soil), "go together"),
        (lambda _, models: caret_ensemble(models, method="lm"), "takes no method"),
        (lambda _, models: caret_stack(models["lm"]), "by name"),
        (lambda _, models: resamples([models["lm"]]), "at least two"),
        (lambda _, models: resamples(models).summary("rmse"), "Did you mean 'RMSE'"),
        (lambda _, models: resamples(models).diff("lm"), "at least two"),
        (lambda _, models: resamples(models).diff(adjustment="Holm"), "Did you mean 'holm'"),
    ],
)
def test_bad_input_is_named(call, message, soil, models):
    with pytest.raises(InputError, match=message):
        call(soil, models)


def test_resamples_holds_the_chosen_tuning_under_carets_names(soil):
    forest = train("Cu ~ .", soil, **FOREST, control=SAVING, rng=2)
    found = resamples([forest, train("Cu ~ .", soil, "lm", control=SAVING, rng=2)])
    assert list(found.values)[:4] == ["Resample", "Model1~MAE", "Model1~RMSE", "Model1~Rsquared"]
    mean = found.summary()["RMSE"].loc["Model1", "Mean"]
    assert mean == pytest.approx(forest.results["RMSE"].min())


@pytest.mark.parametrize(
    ("control", "seed", "message"),
    [
        (SAVING, 3, "Fold1 has other rows"),
        (TrainControl("cv", number=5), 2, "there are 4 and 5"),
        (TrainControl("boot", number=4), 2, "only the first has one named Fold1"),
        (TrainControl("LOOCV"), 2, "b has no scores by resample, as 'LOOCV'"),
        (TrainControl("cv", number=4, return_resamp="none"), 2, "return_resamp is 'none'"),
    ],
)
def test_fits_whose_resamples_differ_are_refused(control, seed, message, soil):
    first = train("Cu ~ .", soil, "lm", control=SAVING, rng=2)
    with pytest.raises(InputError, match=message):
        resamples({"a": first, "b": train("Cu ~ .", soil, "lm", control=control, rng=seed)})


@given(seeds, st.integers(2, 5))
def test_differences_are_paired_t_tests_with_bonferronis_adjustment(seed, n_models):
    scores = pd.DataFrame(np.random.default_rng(seed).normal(size=(8, n_models))).add_prefix("m")
    scores.iloc[0, 0], last, n_pairs = np.nan, f"m{n_models - 1}", n_models * (n_models - 1) / 2
    found = Resamples({"RMSE": scores}).diff()
    expected = stats.ttest_rel(scores["m0"][1:], scores[last][1:])
    interval = found.statistics["RMSE"].loc[f"m0.diff.{last}", ["lower", "upper"]]
    square = found.summary()["RMSE"]
    assert square.loc["m0", last] == pytest.approx((scores["m0"] - scores[last]).mean())
    assert square.loc[last, "m0"] == pytest.approx(min(1, expected.pvalue * n_pairs))
    assert tuple(interval) == pytest.approx(expected.confidence_interval(1 - 0.05 / n_pairs))


def test_equal_models_have_no_p_value_and_do_not_count_in_the_adjustment():
    scores = pd.DataFrame({"a": [1.0, 2, 4], "b": [1.0, 2, 4], "c": [3.0, 5, 7]})
    tests = Resamples({"RMSE": scores}).diff().statistics["RMSE"]
    assert np.isnan(tests.loc["a.diff.b", "p.adjusted"])
    assert tests.loc["a.diff.c", "p.adjusted"] == 2 * tests.loc["a.diff.c", "p.value"]
