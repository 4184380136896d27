import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cross_decomposition import PLSRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyref.caret import TrainControl, train, var_imp
from pyref.caret.filters import filter_var_imp
from pyref.core.errors import InputError, PyrefWarning
from pyref.models import LinearModel
from pyref.models.neighbours import KNN, nearest
from pyref.models.neighbours import estimator as knn
from pyref.models.projections import PCR, PLS

NONE = TrainControl("none")
each_projection = pytest.mark.parametrize("kind", [PLS, PCR])


@pytest.fixture
def xy():
    source = np.random.default_rng(1)
    x = source.normal(size=(50, 4)) * [1, 10, 0.1, 3] + 5
    return x, x @ [1, 0.2, 4, 0] + source.normal(size=50)


@parametrize_with_checks([KNN(k=1), PLS(), PCR()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@given(st.integers(0, 999), st.integers(1, 2500), st.integers(1, 40))
def test_the_search_is_a_stable_sort_of_the_distances(seed, n, k):
    points, queries = np.split(np.random.default_rng(seed).integers(0, 6, (n + 3, 3)), [n])
    distances = ((queries[:, None] - points) ** 2).sum(axis=2)
    found = nearest(points, queries, k)
    assert np.array_equal(found.rows, distances.argsort(kind="stable")[:, :k])
    assert np.array_equal(found.squared_distances, np.sort(distances)[:, :k])


@pytest.mark.parametrize("k", [1, 2, 5, 25, 40, 300])
def test_a_shared_search_and_a_scan_give_the_same_bits(k, monkeypatch):
    source = np.random.default_rng(k)
    x = source.integers(0, 7, (400, 2)) / 10
    model = KNN(k).fit(x[:300], source.normal(size=300))
    searched = model.predict(x[300:] + 0.05)
    monkeypatch.setattr(knn, "_MOST_NEIGHBOURS_HELD", 0)
    assert np.array_equal(model.predict(x[300:] + 0.05), searched)


def test_one_search_serves_every_k_of_a_resample(xy, monkeypatch):
    searches = []
    monkeypatch.setattr(knn, "nearest", lambda *given: searches.append(1) or nearest(*given))
    train(*xy, "knn", tune_grid={"k": range(1, 21)}, pre_process="scale", rng=1)
    assert len(searches) == 25


def test_any_number_of_rows_may_tie():
    x, y = np.repeat([[0.0], [1.0]], 3000, axis=0), np.arange(6000.0)
    assert KNN(3).fit(x, y).predict([[0.1], [0.5], [0.9]]).tolist() == [1499.5, 2999.5, 4499.5]


def test_too_large_a_k_takes_every_row(xy):
    with pytest.warns(PyrefWarning, match="k = 60 exceeds"):
        assert KNN(60).fit(*xy).predict(xy[0]) == pytest.approx(xy[1].mean())


def test_neighbours_need_a_formula_for_factors(soil):
    with pytest.raises(InputError, match="'kind' has no distances"):
        KNN().fit(soil.drop(columns="Cu"), soil["Cu"])


@pytest.mark.parametrize("scale", [False, True])
def test_pls_agrees_with_scikit_learn(xy, scale):
    ours, theirs = PLS(2, scale=scale).fit(*xy), PLSRegression(2, scale=scale).fit(*xy)
    assert ours.predict(xy[0]) == pytest.approx(theirs.predict(xy[0]), abs=1e-10)
    assert xy[0] @ ours.coef_ + ours.intercept_ == pytest.approx(ours.predict(xy[0]), abs=1e-10)


@each_projection
def test_components_beyond_the_rank_add_nothing(kind, xy):
    x, y = xy
    padded = np.column_stack([x, x[:, 0] + x[:, 1], np.full(len(x), 0.1)])
    model = kind(6).fit(padded, y)
    assert model.coefficients_[6].equals(model.coefficients_[4])
    assert model.predict(padded) == pytest.approx(LinearModel().fit(x, y).predict(x), abs=1e-10)


@each_projection
def test_a_constant_target_is_predicted(kind, xy):
    assert kind().fit(xy[0], np.full(50, 0.1)).predict(xy[0]) == pytest.approx(0.1)


@each_projection
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ncomp": 6}, "allow 5"),
        ({"ncomp": 1.5}, "whole number"),
        ({"scale": True}, "'V5' is constant"),
        ({"scale": [1, 2, 3, 4, 5]}, "True or False"),
    ],
)
def test_bad_arguments_are_named(kind, xy, arguments, message):
    with pytest.raises(InputError, match=message):
        kind(**arguments).fit(np.column_stack([xy[0], np.ones(50)]), xy[1])


def test_train_caps_only_the_largest_ncomp_as_caret_does(xy):
    results = train(*xy, "pls", tune_grid={"ncomp": [4, 9]}, rng=1).results
    assert results["RMSE"][0] == results["RMSE"][1]
    with pytest.raises(InputError, match="from 1 to 4, not 5"):
        train(*xy, "pls", tune_grid={"ncomp": [5, 9]}, rng=1)
    with pytest.raises(InputError, match="validation"):
        train(*xy, "pls", validation="CV")


@pytest.mark.parametrize("formula", ["Cu ~ .", "Cu ~ .^2", "Cu ~ . - 1"])
def test_the_filter_scores_factors_whole(formula, soil):
    grade = pd.cut(soil["wn"], 4, labels=list("dcba"))
    table = soil.assign(grade=grade, wet=soil["wn"] > soil["wn"].median())
    expected = filter_var_imp(table.drop(columns="Cu"), table["Cu"], nonpara=True)
    scores = var_imp(train(formula, table, "knn", control=NONE), scale=False)
    assert scores.to_dict() == expected.to_dict()
    assert scores.is_monotonic_decreasing


def test_the_filter_asks_for_columns_that_a_formula_changed(soil):
    fit = train("Cu ~ I(N60^2) + wn", soil, "knn", control=NONE)
    with pytest.raises(InputError, match=r"I\(N60\^2\).*data="):
        var_imp(fit)
    assert var_imp(fit, data=soil).to_dict() == {"N60": 100, "wn": 0}
