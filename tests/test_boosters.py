import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyref import RRandom
from pyref.caret import TrainControl, train, var_imp
from pyref.core.errors import InputError, require_extra
from pyref.models.cubist import Cubist
from pyref.models.forest import RandomForest, ReseededForest
from pyref.models.xgboost import XGBoost

MODELS = [XGBoost(nrounds=10, random_state=1), Cubist(committees=2, neighbors=2)]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
CV = TrainControl("cv", number=3)


@pytest.fixture(autouse=True)
def _libraries(if_available):
    with if_available():
        require_extra("xgboost", "xgboost")
        require_extra("cubist", "cubist")


@parametrize_with_checks([*MODELS, ReseededForest(ntree=20, random_state=1)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@each_model
def test_any_name_is_only_a_name(model, soil):
    x, y = soil.drop(columns="Cu"), soil["Cu"]
    odd = x.set_axis(["sample: a|b.", "f[0]<x1", "outcome"], axis="columns")
    odd["outcome"] = pd.Categorical(odd["outcome"]).rename_categories(["?", "N/A", "a,\nnan"])
    fitted = pickle.loads(pickle.dumps(clone(model).fit(odd, y)))
    assert np.array_equal(fitted.predict(odd), clone(model).fit(x, y).predict(x))


@each_model
def test_values_beyond_single_precision_are_refused(model, soil):
    with pytest.raises(InputError, match="The target has a value beyond"):
        clone(model).fit("Cu ~ .", soil.assign(Cu=1e39))
    with pytest.raises(InputError, match="Column 'wn' has a value beyond"):
        clone(model).fit("Cu ~ .", soil).predict(soil.assign(wn=-1e39))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (XGBoost(subsample=1.5), "subsample must be a number from 0 to 1"),
        (XGBoost(eta=-1), "eta must be a number of at least 0"),
        (XGBoost(nrounds=0), "nrounds must be a whole number"),
        (XGBoost(tree_method="hst"), "Did you mean 'hist'"),
        (XGBoost(tree_method="exact", max_depth=0), "max_depth cannot be 0"),
        (Cubist(neighbors=10), "neighbors must be a whole number from 0 to 9"),
        (Cubist(committees=101), "committees must be a whole number from 1 to 100"),
        (Cubist(extrapolation=101), "extrapolation must be from 0 to 100"),
    ],
)
def test_bad_settings_are_named(model, message, soil):
    with pytest.raises(InputError, match=message):
        model.fit("Cu ~ .", soil)


@pytest.mark.parametrize("method", ["cubist", "rf", "parRF"])
def test_weights_that_caret_drops_are_refused(method, soil):
    with pytest.raises(InputError, match=f"{method} takes no case weights"):
        train("Cu ~ .", soil, method, weights=np.ones(len(soil)))


@pytest.mark.parametrize(("method", "name"), [("xgbLinear", "reg_lambda"), ("cubist", "sample")])
def test_arguments_that_would_be_lost_are_refused(method, name, soil):
    with pytest.raises(InputError, match=f"Unknown argument '{name}'"):
        train("Cu ~ .", soil, method, **{name: 1})


@pytest.mark.parametrize("method", ["xgbTree", "cubist", "parRF"])
def test_workers_change_nothing(method, soil):
    one, two = (
        train("Cu ~ .", soil, method, control=CV, tune_length=1, rng=4, n_jobs=n) for n in (1, 2)
    )
    assert one.results.equals(two.results)
    assert np.array_equal(one.predict(soil), two.predict(soil))
    assert var_imp(one).max() == 100


@given(st.integers(0, 10**6), st.integers(1, 12))
def test_the_first_rounds_are_a_shorter_fit(seed, nrounds):
    source = np.random.RandomState(seed)
    x, y = source.randint(0, 9, (40, 3)).astype(float), source.normal(size=40)
    x[source.uniform(size=x.shape) < 0.2] = np.nan
    long, short = (XGBoost(nrounds=n, subsample=0.6, random_state=seed) for n in (12, nrounds))
    assert np.array_equal(long.fit(x, y).predict(x, nrounds), short.fit(x, y).predict(x))


@given(st.integers(0, 10**6))
def test_cubist_forgets_the_fits_before(seed):
    source = np.random.RandomState(seed)
    x, y = source.normal(size=(25, 4)), source.normal(size=25)
    first, second = (Cubist(neighbors=9).fit(x, y) for _ in range(2))
    assert first.maxd_ == second.maxd_
    assert np.array_equal(first.predict(2 * x), second.predict(2 * x))


def test_cubist_lists_its_rules_and_usage_under_the_tables_names():
    table = pd.DataFrame({"soil": ["clay", "silt"] * 30, "x0": np.arange(60.0), "idle": 1.0})
    model = Cubist().fit(table, np.where(table["soil"] == "clay", 2, -3) * table["x0"])
    assert "soil = clay\n    then\n\toutcome = 0 + 2 x0" in model.summary()
    assert model.usage_.T.to_dict("list") == {"soil": [100, 0], "x0": [0, 100], "idle": [0, 0]}


def test_cubist_names_a_factor_with_one_level(soil):
    with pytest.raises(InputError, match="'kind' has one level"):
        Cubist().fit("Cu ~ .", soil.assign(kind="clay"))


def test_a_reseeded_forest_is_the_forest_of_the_seed_that_it_draws(soil):
    plain = RandomForest(ntree=5, random_state=int(RRandom(3).sample(10_000, 1)[0]))
    reseeded = ReseededForest(ntree=5, random_state=3)
    assert reseeded.fit("Cu ~ .", soil).splits().equals(plain.fit("Cu ~ .", soil).splits())
