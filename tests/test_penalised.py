"""GLM, GLMNet and ENet against the conditions that define them, and on bad input."""

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyref.caret import TrainControl, train
from pyref.core.errors import InputError, PyrefWarning
from pyref.models.glm import GLM
from pyref.models.penalised import ENet, GLMNet


def synthetic(seed=0, n=50, p=5):
    source = np.random.RandomState(seed)
    x = source.normal(size=(n, p)) + 2 * source.normal(size=(n, 1))
    return x, 30 + x[:, 0] - x[:, 1] + source.normal(size=n)


X, Y = synthetic()


@parametrize_with_checks([GLM(), GLMNet(), ENet()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def assert_lasso_conditions(pull, slopes, level, tolerance):
    used = slopes != 0
    np.testing.assert_allclose(pull[used], level * np.sign(slopes[used]), atol=tolerance)
    assert np.abs(pull).max() <= level + tolerance


@pytest.mark.parametrize("seed", range(6))
def test_a_tight_glmnet_path_is_optimal(seed):
    (x, y), alpha = synthetic(seed, p=[5, 500][seed % 2]), [1, 0.5, 0.1][seed % 3]
    model = GLMNet(alpha, thresh=1e-20, nlambda=8, lambda_min_ratio=0.1).fit(x, y)
    for penalty, (intercept, *slopes) in zip(model.lambda_, model.path_.to_numpy(), strict=True):
        slopes = np.array(slopes)
        pull = x.T @ (y - intercept - x @ slopes) / len(y) / x.std(axis=0)
        pull -= penalty * (1 - alpha) * slopes * x.std(axis=0) / y.std()
        assert_lasso_conditions(pull, slopes, penalty * alpha, 1e-7)


@pytest.mark.parametrize("seed", range(24))
def test_enet_is_optimal_at_every_fraction(seed):
    (x, y), ridge = synthetic(seed, n=20, p=[6, 30][seed % 2]), [0, 0.01, 3][seed % 3]
    if seed % 4 < 2:
        x = np.column_stack([x, x[:, 0], x[:, 1] + x[:, 2]])
    model = ENet(ridge).fit(x, y)
    lengths = np.linalg.norm(x - x.mean(axis=0), axis=0)
    unit = (x - x.mean(axis=0)) / lengths
    products = (unit.T @ unit + ridge * np.eye(len(lengths))) / (1 + ridge)
    for fraction in np.linspace(0, 1, 12):
        slopes = model.coefficients_at(fraction).to_numpy()[1:] * lengths
        pull = unit.T @ y - products @ slopes
        assert_lasso_conditions(pull, slopes, np.abs(pull).max() if fraction < 1 else 0, 1e-9)
        assert np.abs(slopes).sum() == pytest.approx(fraction * model.l1_norm_[-1])


@pytest.mark.parametrize("model", [GLM("Gamma"), GLMNet(), ENet(normalize=False)], ids=repr)
def test_fitting_leaves_the_data_alone(model):
    x, y = np.asfortranarray(X), Y.copy()
    model.fit(x, y)
    assert np.array_equal(x, X)
    assert np.array_equal(y, Y)


def test_whole_numbers_serve_as_a_target():
    counts = Y.astype(int)
    for model in [GLM("Gamma"), GLMNet(), ENet()]:
        assert np.array_equal(
            model.fit(X, counts).predict(X), model.fit(X, counts * 1.0).predict(X)
        )


def test_poisson_fits_each_groups_mean():
    table = pd.DataFrame({"group": list("aaabbb"), "count": [0, 1, 5, 7, 8, 12]})
    model = GLM("poisson").fit("count ~ group", table)
    np.testing.assert_allclose(model.predict(table), [2, 2, 2, 9, 9, 9])
    np.testing.assert_allclose(model.summary()["Std. Error"] ** 2, [1 / 6, 1 / 6 + 1 / 27], 1e-4)


@pytest.mark.parametrize("model", [GLM("Gamma", maxit=1), GLMNet(maxit=100)], ids=repr)
def test_an_unfinished_fit_warns(model):
    with pytest.warns(PyrefWarning, match=f"in {model.maxit} "):
        model.fit(X, Y)


@pytest.mark.parametrize(
    ("model", "x", "y", "message"),
    [
        (GLM("gamma"), X, Y, "Did you mean 'Gamma'"),
        (GLM(link="logit"), X, Y, "Unknown link 'logit'"),
        (GLM("Gamma"), X, Y - Y.min(), "needs a target above 0, not 0"),
        (GLM("poisson"), X, -Y, "needs a target of at least 0"),
        (GLM(link="log"), X, Y - Y.min(), "The link cannot take"),
        (GLM("poisson", "identity"), np.c_[:5.0], [0, 0, 0, 9, 90], "within the family's range"),
        (GLMNet(family="poisson"), X, Y, "Unknown family 'poisson'"),
        (GLMNet(alpha=1.5), X, Y, "alpha must be a number from 0 to 1"),
        (GLMNet(lam=-1), X, Y, "lambda must be a number of at least 0"),
        (GLMNet(lambda_min_ratio=1), X, Y, "below 1"),
        (GLMNet(maxit=1), X, Y, "Raise maxit"),
        (GLMNet(), X, Y * 0 + 0.1, "target is constant"),
        (GLMNet(), X * 0 + 0.1, Y, "Every predictor is constant"),
        (ENet(fraction=2), X, Y, "fraction must be a number from 0 to 1"),
        (ENet(), pd.DataFrame({"a": X[:, 0], "flat": 7.3}), Y, "'flat' is constant"),
    ],
)
def test_bad_input_is_named(model, x, y, message):
    with pytest.raises(InputError, match=message):
        model.fit(x, y)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("glmnet", {"penalty_factor": [1] * 5}, "Unknown argument 'penalty_factor'"),
        ("glmnet", {"lambda": 1}, "belongs in tune_grid"),
        ("lasso", {"lam": 1}, "Unknown argument 'lam'"),
        ("enet", {"normalize": False}, "Unknown argument 'normalize'"),
        ("ridge", {"weights": Y}, "no case weights"),
    ],
)
def test_train_ignores_no_argument(method, arguments, message):
    with pytest.raises(InputError, match=message):
        train(X, Y, method, control=TrainControl("cv", number=2), rng=1, **arguments)
