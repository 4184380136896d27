import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pyref import RRandom
from pyref.caret import TrainControl, pre_process, train
from pyref.caret.preprocessing import Recipe, statistics
from pyref.core.arithmetic import r_mean, r_sd
from pyref.core.errors import InputError, PyrefWarning
from pyref.core.formula import Formula
from pyref.models import LinearModel

SEEDS = st.integers(0, 10**6)


def skewed(seed, n=40):
    return pd.DataFrame(np.random.default_rng(seed).gamma(2, size=(n, 3)), columns=list("abc"))


def test_only_numbers_are_transformed_and_gaps_stay():
    table = pd.DataFrame(
        {
            "x": [1, 2, None, 6],
            "kind": list("abab"),
            "flag": [True, False, True, True],
            "day": pd.date_range("2020-01-01", periods=4),
        }
    )
    scaler = pre_process(table, ["scale", "center"])
    assert scaler.method == ["center", "scale"]
    expected = table.assign(x=(table["x"] - 3) / np.sqrt(7), extra=1)
    pd.testing.assert_frame_equal(scaler.predict(table.assign(extra=1)), expected)
    assert table["x"][0] == 1


def test_a_range_leaves_a_constant_column_alone():
    with pytest.warns(PyrefWarning, match="'V2'"):
        scaler = pre_process(np.array([[2.0, 7], [6, 7]]), "range", range_bounds=(-1, 1))
    assert scaler.predict(np.array([[4.0, 8], [10, 7]])).tolist() == [[0, 8], [3, 7]]


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("centre", {}, "Did you mean 'center'"),
        (["range", "scale"], {}, "cannot go with 'scale'"),
        ("range", {"range_bounds": (1, 1)}, "the lower first"),
        ("range", {"rangeBounds": (0, 2)}, "Did you mean 'range_bounds'"),
        ({"center": ["wn"]}, {}, "a list of steps"),
        ("bagImpute", {}, "Unknown preprocessing step 'bagImpute'"),
        (["knnImpute", "medianImpute"], {}, "cannot go with 'knnImpute'"),
        (["BoxCox", "range"], {}, "cannot go with 'BoxCox'"),
        ("pca", {"thresh": 95}, "thresh must be a number from 0 to 1"),
        ("pca", {"pca_comp": 0}, "pca_comp must be a whole number"),
    ],
)
def test_mistakes_are_named(soil, method, options, message):
    with pytest.raises(InputError, match=message):
        pre_process(soil, method, **options)


@pytest.mark.parametrize(
    ("steps", "new", "message"),
    [
        ("BoxCox", {"a": -1.0}, "no finite value for -1, which column 'a'"),
        ("knnImpute", dict.fromkeys("abc", np.nan), "all its numbers are missing"),
        ("pca", {"PC1": "text"}, "has one already"),
    ],
)
def test_rows_that_cannot_be_transformed_are_named(steps, new, message):
    with pytest.raises(InputError, match=message):
        pre_process(skewed(1), steps).predict(skewed(2).assign(**new))


@pytest.mark.filterwarnings("ignore:These columns do not vary")
@pytest.mark.parametrize(
    ("table", "steps", "message"),
    [
        (skewed(1).assign(b=1.0), "pca", "'b', which is constant"),
        (skewed(1) * 0, "zv", "dropped every column"),
        (skewed(1)[["a"]], "corr", "at least two numeric columns"),
        (skewed(1, 5).replace(skewed(1)["a"][0], np.nan), "knnImpute", "but there are 4"),
    ],
)
def test_tables_that_a_step_cannot_learn_from_are_named(table, steps, message):
    with pytest.raises(InputError, match=message):
        pre_process(table, steps)


def test_components_follow_the_columns_that_are_left():
    table = skewed(1).assign(kind="x", flat=2.0).set_axis([7] * 40)
    learned = pre_process(table, ["pca", "zv"], pca_comp=2)
    assert (learned.method, learned.removed) == (["zv", "center", "scale", "pca"], ["flat"])
    found = learned.predict(table.assign(extra=1).iloc[:, ::-1])
    assert (list(found), list(found.index)) == (["extra", "kind", "PC1", "PC2"], [7] * 40)
    assert list(learned.predict(table[:0])) == ["kind", "PC1", "PC2"]


def test_steps_learned_from_an_array_keep_the_names_of_a_table():
    table = skewed(1).assign(b=0.0)
    assert list(pre_process(table.to_numpy(), "zv").predict(table)) == ["a", "c"]


def test_a_single_column_has_no_components():
    with pytest.warns(PyrefWarning, match="pca needs at least two"):
        assert pre_process(skewed(1)[["a"]], "pca").method == []


def test_a_recipe_bends_as_it_does_in_caret_s_train():
    recipe = Recipe.of(["pca", "YeoJohnson"], {"thresh": 0.5, "pca_comp": 2})
    assert (recipe.for_grid().options.thresh, recipe.for_grid().options.pca_comp) == (0.5, None)
    with pytest.warns(PyrefWarning, match="YeoJohnson changes nothing"):
        assert recipe.for_formula().steps == ("pca",)


@given(SEEDS, st.integers(2, 300))
def test_statistics_of_many_columns_have_the_bits_of_one(seed, n):
    rows = skewed(seed, n).to_numpy().T ** 9
    gapped = np.insert(rows, 1, np.nan, axis=1)
    assert statistics.means(gapped).tolist() == list(map(r_mean, rows))
    assert np.sqrt(statistics.variances(gapped)).tolist() == list(map(r_sd, rows))


@given(SEEDS)
def test_powers_are_the_likeliest(seed):
    table, grid = skewed(seed), np.linspace(-2, 2, 41)
    for name, power in pre_process(table, "BoxCox").learned["bc"].items():
        likelihoods = [stats.boxcox_llf(each, table[name]) for each in grid]
        assert power == pytest.approx(grid[np.argmax(likelihoods)])
    found = pre_process(table - 1, "YeoJohnson").learned["yj"]
    assert list(found) == pytest.approx(list((table - 1).apply(stats.yeojohnson_normmax)), abs=1e-3)


@given(SEEDS, st.integers(1, 6))
def test_a_gap_takes_the_mean_of_the_nearest_rows(seed, k):
    table, new = skewed(seed), skewed(seed + 1, 1).assign(b=np.nan)
    learned = pre_process(table, "knnImpute", k=k)
    donors, filled = learned.predict(table), learned.predict(new).iloc[0]
    nearest = ((donors - filled)[["a", "c"]] ** 2).sum(axis=1).nsmallest(k).index
    assert filled["b"] == pytest.approx(donors["b"][nearest].mean())


@given(SEEDS)
def test_components_are_uncorrelated_and_signs_have_length_one(seed):
    table = skewed(seed)
    scores = pre_process(table, "pca", thresh=1).predict(table)
    np.testing.assert_allclose(scores.corr(), np.eye(3), atol=1e-9)
    signs = pre_process(table, "spatialSign").predict(table)
    np.testing.assert_allclose(np.linalg.norm(signs, axis=1), 1)


def test_predict_applies_what_train_learned(soil):
    control = TrainControl("cv", number=3)
    plain, scaled = (
        train("Cu ~ .", soil, "lm", pre_process=steps, control=control, rng=1)
        for steps in (None, ["center", "scale"])
    )
    assert plain.pre_process is None
    assert scaled.pre_process.learned["mean"]["kindsilt"] == (soil["kind"] == "silt").mean()
    assert scaled.final_model.coefficients_.iloc[0] == pytest.approx(soil["Cu"].mean())
    assert scaled.predict(soil[:5]) == pytest.approx(plain.predict(soil[:5]))


def test_a_ready_formula_serves_as_its_text(soil):
    text, none = "Cu ~ wn * kind", TrainControl("none")
    formula, expected = Formula.parse(text, list(soil)), LinearModel().fit(text, soil).predict(soil)
    assert LinearModel().fit(formula, soil).predict(soil).tolist() == expected.tolist()
    fit = train(formula, data=soil, method="lm", control=none)
    assert fit.predict(soil) == pytest.approx(expected)


@given(st.integers(0, 10**9), st.integers(0, 1300), st.sampled_from(["Rejection", "Rounding"]))
def test_a_stream_goes_on_from_its_random_seed(seed, spent, kind):
    stream = RRandom(seed, kind)
    stream.runif(spent)
    copy = RRandom.from_random_seed(stream.random_seed)
    assert copy.sample(1000).tolist() == stream.sample(1000).tolist()


@pytest.mark.parametrize(
    ("place", "value"), [(0, 10407), (0, 10203), (1, 625), (5, 0.5), (5, 2**31)]
)
def test_other_generators_and_damaged_states_are_refused(place, value):
    state = RRandom(1).random_seed.astype(float)
    state[place] = value
    with pytest.raises(InputError, match=r"Random\.seed"):
        RRandom.from_random_seed(state)
