import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyref import RRandom
from pyref.core.errors import InputError, PyrefWarning
from pyref.models import GBM, KSVM, LinearModel, RandomForest, WeightedStack
from pyref.models.boosting import estimator as boosting
from pyref.models.forest import estimator as forest
from pyref.models.stacking import least_squares_weights, paper_weights

# gbm refuses a bag smaller than two leaves, as R does, and the checks' tables are tiny.
MODELS = [
    LinearModel(),
    RandomForest(ntree=20, importance=True, random_state=1),
    GBM(n_minobsinnode=1, interaction_depth=2, random_state=1),
]
STACK = WeightedStack([("lm", MODELS[0]), ("rf", MODELS[1])])
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


def expected_failures(model):
    reason = "gbm draws its bags by rows, whatever their weights"
    return {"check_sample_weight_equivalence_on_dense_data": reason} if type(model) is GBM else {}


@parametrize_with_checks(
    [*MODELS, STACK, KSVM(random_state=1)], expected_failed_checks=expected_failures
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@each_model
def test_a_formula_and_predictors_give_the_same_model(model, soil):
    by_formula = clone(model).fit("Cu ~ .", soil).predict(soil)
    assert np.array_equal(by_formula, clone(model).fit(soil.iloc[:, :3], soil["Cu"]).predict(soil))


@each_model
def test_columns_and_levels_are_found_by_name(model, soil):
    fitted = pickle.loads(pickle.dumps(clone(model).fit(soil.iloc[:, :3], soil["Cu"])))
    shuffled = soil.iloc[:, ::-1].astype(
        {"kind": pd.CategoricalDtype(["silt", "x", "peat", "clay"])}
    )
    assert np.array_equal(fitted.predict(shuffled), fitted.predict(soil))
    with pytest.raises(InputError, match="Unknown column 'wn'"):
        fitted.predict(soil.drop(columns="wn"))
    with pytest.raises(InputError, match=r"'kind' in row 100: 'Clay'. Did you mean 'clay'"):
        fitted.predict(soil.assign(kind="Clay"))


@each_model
def test_a_refit_forgets_the_formula(model, soil):
    x = soil[["N60", "wn"]].to_numpy()
    refitted = clone(model).fit("Cu ~ kind", soil).fit(x, soil["Cu"])
    assert np.array_equal(refitted.predict(x), clone(model).fit(x, soil["Cu"]).predict(x))


@pytest.mark.parametrize(
    ("model", "module", "limit"),
    [(MODELS[1], forest, "_NODES_PER_BATCH"), (MODELS[2], boosting, "_CELLS_PER_BATCH")],
)
def test_batches_change_nothing(model, module, limit, soil, monkeypatch):
    whole = clone(model).fit("Cu ~ .", soil)
    monkeypatch.setattr(module, limit, 700)
    batched = clone(model).fit("Cu ~ .", soil)
    assert batched.splits().equals(whole.splits())
    assert np.array_equal(batched.predict(soil), whole.predict(soil))
    assert np.array_equal(batched.feature_importances_, whole.feature_importances_)


def test_a_stream_moves_on_and_a_seed_does_not(soil):
    def twice(random_state):
        model = RandomForest(ntree=5, random_state=random_state)
        return [model.fit("Cu ~ .", soil).predict(soil).tolist() for _ in range(2)]

    seeded, streamed = twice(3), twice(RRandom(3))
    assert seeded[0] == seeded[1] == streamed[0] != streamed[1]


def test_skipping_the_out_of_bag_results_changes_no_tree(soil):
    fits = [
        RandomForest(ntree=30, oob_score=on, random_state=1).fit("Cu ~ .", soil) for on in (1, 0)
    ]
    assert fits[0].splits().equals(fits[1].splits())


def test_too_large_an_mtry_is_reset_with_a_warning(soil):
    with pytest.warns(PyrefWarning, match="mtry = 9 is outside 1 to 3"):
        assert RandomForest(ntree=2, mtry=9).fit("Cu ~ .", soil).mtry_ == 3


@given(st.integers(0, 10**6), st.integers(1, 60), st.integers(1, 9))
def test_a_forest_stays_within_its_targets(seed, n, distinct):
    source = np.random.RandomState(seed)
    x, y = source.randint(0, distinct, (n, 3)), source.randint(0, distinct, n) * 0.1
    predicted = RandomForest(ntree=10, nodesize=1, random_state=seed).fit(x, y).predict(x)
    assert y.min() - 1e-12 <= predicted.min() <= predicted.max() <= y.max() + 1e-12


@given(st.integers(0, 10**6), st.integers(1, 8))
def test_boosting_predicts_its_own_fit_and_never_gets_worse(seed, depth):
    source = np.random.RandomState(seed)
    x, y = source.randint(0, 6, (50, 3)).astype(float), source.normal(size=50)
    x[source.uniform(size=x.shape) < 0.2] = np.nan
    model = GBM(n_trees=20, interaction_depth=depth, n_minobsinnode=1, bag_fraction=1).fit(x, y)
    assert np.array_equal(model.predict(x), model.fit_)
    assert (np.diff(model.train_error_) <= 1e-12).all()
    assert np.mean((model.predict(x, n_trees=7) - y) ** 2) == pytest.approx(model.train_error_[6])
    assert model.relative_influence_.sum() == pytest.approx(100)


def test_the_last_collinear_column_is_aliased(soil):
    table = soil.assign(total=soil["N60"] + soil["wn"], flat=2.0)
    model = LinearModel().fit("Cu ~ N60 + total + wn + flat + kind", table)
    assert model.coefficients_.isna().tolist() == [False, False, False, True, True, False, False]
    assert model.predict(table) == pytest.approx(LinearModel().fit("Cu ~ .", soil).predict(soil))
    assert "singularities: wn, flat" in repr(model.summary())


def test_more_columns_than_rows(soil):
    model = LinearModel().fit("Cu ~ N60 * wn + I(wn^2)", soil.iloc[:3])
    assert model.coefficients_.notna().tolist() == [True, True, True, False, False]
    with pytest.raises(InputError, match="more rows than coefficients"):
        model.summary()


@given(st.integers(0, 10**6))
def test_no_other_weights_beat_the_least_squares_ones(seed):
    source = np.random.RandomState(seed)
    observed = source.normal(size=30)
    predictions = observed + source.normal(size=(4, 30)) * source.uniform(0.1, 3, (4, 1))
    weights, rivals = least_squares_weights(predictions, observed), source.dirichlet([0.3] * 4, 200)
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    errors = np.linalg.norm(np.vstack([weights, rivals]) @ predictions - observed, axis=1)
    assert errors[0] <= errors[1:].min() + 1e-12


def test_the_papers_weights():
    off_by = np.array([[2.0], [1.0], [5.0]]) * np.ones(4)
    assert paper_weights(off_by, np.zeros(4)) == pytest.approx(np.array([1, 2, 4]) / 7)


def test_a_stack_is_not_fooled_by_a_model_that_memorises(soil):
    x, y = soil.iloc[:, :3], soil["Cu"]
    memoriser = RandomForest(
        ntree=1, mtry=3, nodesize=1, replace=False, sampsize=60, random_state=1
    )
    stack = WeightedStack([("lm", LinearModel()), ("tree", memoriser)])
    honest = clone(stack).fit(x, y).weights_["tree"]
    assert honest < 0.2 < clone(stack).fit(x, y, holdout=(x, y)).weights_["tree"]
