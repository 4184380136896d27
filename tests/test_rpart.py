import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyref.caret import train
from pyref.core.errors import InputError, PyrefWarning
from pyref.models.rpart import BaggedTrees, RPart
from pyref.models.rpart.sorting import sorted_rows

# Synthetic. The figures below are from rpart 4.1.27 and ipred 0.9-15 on this table.
ROW = np.arange(1, 61)
X = pd.DataFrame({"a": ROW * 7 % 23, "b": ROW * 5 % 11})
Y = X["a"] * X["b"] + ROW % 4


@parametrize_with_checks(
    [RPart(random_state=1), BaggedTrees(nbagg=3, random_state=1)],
    expected_failed_checks=lambda model: {
        "check_sample_weight_equivalence_on_dense_data": "minsplit counts rows, not weight"
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_costs_and_given_folds_give_rs_table():
    table = RPart(cost=[3, 1], xval=ROW % 3 + 1).fit(X, Y).cptable_
    assert table["nsplit"].tolist() == [0, 1, 2, 4]
    expected = [1.010793960883632, 0.929999108252395, 0.737811292680563, 0.669816077969074]
    np.testing.assert_allclose(table["xerror"], expected, rtol=1e-12)


def test_out_of_bag_predictions_are_ipreds():
    bag = BaggedTrees(random_state=3).fit(X, Y)
    expected = [31.2479093158684, 26.4539682539683, 120.0122943722944, 90.9852522205463]
    np.testing.assert_allclose([bag.err_, *bag.oob_prediction_[:3]], expected, rtol=1e-12)
    subsampled = BaggedTrees(nbagg=10, ns=40, random_state=3).fit(X, Y)
    assert subsampled.err_ == pytest.approx(44.0385126168991, rel=1e-12)


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=200))
def test_rows_are_sorted(values):
    x = np.array([values], float)
    order = sorted_rows(x, np.zeros(1, int))[0]
    assert sorted(order) == list(range(len(values)))
    assert x[0, order].tolist() == sorted(values)


@given(st.integers(0, 10**6))
def test_each_row_of_the_table_describes_its_pruning(seed):
    source = np.random.RandomState(seed)
    x, y = source.randint(0, 8, (40, 3)), source.normal(size=40)
    tree = RPart(minsplit=6, cp=0, xval=0).fit(x, y)
    for cp, n_splits, error in tree.cptable_.to_numpy():
        pruned = tree.prune(cp)
        assert (pruned.frame_["var"] != "<leaf>").sum() == n_splits
        assert 1 - pruned.score(x, y) == pytest.approx(error)
    assert len(tree.frame_) == 2 * n_splits + 1


def test_a_surrogate_places_a_row_that_lacks_the_variable():
    table = pd.DataFrame({"a": ROW, "mirror": -ROW, "y": (ROW > 20) * 6.0})
    lacking = pd.DataFrame({"a": np.nan, "mirror": [-1, np.nan]})
    predicted = [
        RPart(usesurrogate=use).fit("y ~ .", table).predict(lacking).tolist() for use in range(3)
    ]
    assert predicted == [[4, 4], [0, 4], [0, 6]]


def test_a_row_with_no_predictor_is_left_out_with_a_warning():
    with pytest.warns(PyrefWarning, match="every predictor is missing"):
        tree = RPart().fit(X.mask(X["a"] == 0), Y)
    assert tree.frame_.loc[1, "n"] == 58


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"maxdepth": 31}, "maxdepth must be a whole number from 1 to 30"),
        ({"minsplit": 1}, "makes minbucket 0"),
        ({"usesurrogate": 3}, "usesurrogate"),
        ({"cp": np.nan}, "cp must be a number"),
        ({"cost": [1]}, "each of 2 columns"),
        ({"xval": [1, 2]}, "each of 60 rows"),
    ],
)
def test_bad_settings_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        RPart(**arguments).fit(X, Y)


def test_what_r_cannot_do_is_refused():
    with pytest.raises(InputError, match="interaction"):
        RPart().fit("y ~ a * b", X.assign(y=Y))
    with pytest.raises(InputError, match="treebag takes no case weights"):
        train(X, Y, "treebag", weights=ROW)
    with pytest.raises(InputError, match="Give a tune_grid"):
        train(X[:10], Y[:10], "rpart2")
