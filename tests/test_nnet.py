import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyref import RRandom
from pyref.caret import TrainControl, train, var_imp
from pyref.core.design import Design
from pyref.core.errors import InputError, PyrefWarning
from pyref.models import LinearModel
from pyref.models.nnet import AvNNet, NNet

SETTINGS = {"size": 2, "decay": 0.1, "linout": True, "random_state": 1}


@parametrize_with_checks([NNet(**SETTINGS), AvNNet(repeats=2, **SETTINGS)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def logistic(x):
    return float(x > 0) if abs(x) > 15 else 1 / (1 + math.exp(-x))


def test_the_logistic_function_has_the_c_librarys_bits():
    source = np.random.RandomState(1)
    edges = np.array([0, 15, np.nextafter(15, 16), np.nextafter(15, 0), 1e-300, 1e100])
    tiny = source.normal(size=10_000) * 10 ** source.uniform(-18, 0, 10_000)
    x = np.concatenate([source.uniform(-16, 16, 1_000_000), tiny, edges, -edges])
    model = NNet(0, skip=True, maxit=0).fit([[0], [1]], [0, 1])
    model.wts_ = np.array([0.0, 1.0])
    assert np.array_equal(model.predict(x[:, None]), list(map(logistic, x.tolist())))


@given(st.integers(0, 10**6), st.integers(2, 70), st.integers(1, 18), st.integers(1, 9))
def test_training_lowers_the_objective_that_it_reports(seed, n, p, size):
    source = np.random.RandomState(seed)
    x, y, weights = source.normal(size=(n, p)), source.uniform(size=n), source.uniform(size=n)
    shared = {"skip": seed % 2, "linout": seed % 3 > 0, "random_state": seed}
    start, end = (NNet(size, 0.1, maxit=k, **shared).fit(x, y, weights) for k in (0, 20))
    assert np.array_equal(start.wts_, RRandom(seed).runif(len(start.wts_), -0.7, 0.7))
    assert end.value_ < start.value_
    objective = weights @ (end.predict(x) - y) ** 2 + 0.1 * end.wts_ @ end.wts_
    assert end.value_ == pytest.approx(objective)


def test_a_skip_layer_alone_is_weighted_least_squares(soil):
    counts = np.arange(len(soil)) % 3
    model = NNet(0, skip=True, linout=True, reltol=0, random_state=1).fit("Cu ~ .", soil, counts)
    repeated = soil.iloc[np.repeat(np.arange(len(soil)), counts)]
    expected = LinearModel().fit("Cu ~ .", repeated).coefficients_
    assert model.wts_ == pytest.approx(expected.to_numpy(), rel=1e-5)


def test_an_average_is_the_mean_of_networks_from_its_seeds(soil):
    model = AvNNet(**SETTINGS).fit("Cu ~ .", soil)
    members = [NNet(**SETTINGS | {"random_state": seed}) for seed in model.seeds_]
    predictions = [member.fit("Cu ~ .", soil).predict(soil) for member in members]
    assert model.predict(soil) == pytest.approx(np.mean(predictions, axis=0))


def test_workers_change_nothing(soil):
    tuning = {"control": TrainControl("cv", number=3), "linout": True, "rng": 1}
    one, two = (train("Cu ~ .", soil, "avNNet", n_jobs=n, **tuning) for n in (1, 2))
    assert one.results.equals(two.results)


def test_importance_lists_a_factors_dummies(soil):
    tuning = {"control": TrainControl("none"), "linout": True, "rng": 1}
    scores = var_imp(train(soil.iloc[:, :3], soil["Cu"], "nnet", **tuning), scale=False)
    assert sorted(scores.index) == ["N60", "kindpeat", "kindsilt", "wn"]
    assert scores.sum() == pytest.approx(100)


def test_a_logistic_output_that_cannot_reach_the_target_warns(soil):
    with pytest.warns(PyrefWarning, match="Pass linout=True"):
        assert NNet(random_state=1).fit("Cu ~ .", soil).predict(soil).max() <= 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": 0}, "size above 0 or skip=True"),
        ({"size": 2.5}, "size must be a whole number"),
        ({"size": 200}, "1201 weights, and max_nwts is 1000"),
        ({"decay": -1}, "decay must be a number of at least 0"),
        ({"decay": [0.1, 0.2]}, "decay must be a number"),
        ({"linout": "no"}, "linout must be True or False"),
        ({"rang": 1e200}, "overflows"),
    ],
)
@pytest.mark.parametrize("kind", [NNet, AvNNet])
def test_bad_settings_are_named(kind, settings, message, soil):
    with pytest.raises(InputError, match=message):
        kind(**SETTINGS | settings).fit("Cu ~ .", soil)


@pytest.mark.parametrize("name", ["Wts", "mask", "entropy", "softmax", "Hess", "lineout"])
def test_other_arguments_are_refused(name, soil):
    with pytest.raises(InputError, match=f"Unknown argument '{name}'"):
        train("Cu ~ .", soil, "nnet", **{name: True})


def test_a_changed_shape_needs_a_new_fit(soil):
    with pytest.raises(InputError, match="Fit the model again"):
        NNet(**SETTINGS).fit("Cu ~ .", soil).set_params(size=9).predict(soil)


def test_an_infinite_gradient_ends_the_search():
    # The objective is about 1e280, and its slope by the input's weight 1e330.
    model = NNet(0, skip=True, linout=True, rang=0)
    design = Design.of_numbers(np.array([[1e100], [-1e100]]), ["x"])
    model.fit_design(design, np.array([1e50, -1e50]), np.full(2, 1e180))
    assert model.wts_.tolist() == [0, 0]
