import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyref.caret.dummies import dummy_vars
from pyref.caret.screening import find_correlation, find_linear_combos, near_zero_var
from pyref.core.errors import InputError

SEEDS = st.integers(0, 10**6)
MIXED = pd.DataFrame(
    {
        "soil": pd.Categorical(["silt", "clay", None], ["silt", "clay"]),
        "site": ["b", "a", "b"],
        "wet": [True, False, True],
        "y": [1.5, 2, 3],
    },
    index=[7, 8, 9],
)


@pytest.mark.parametrize(
    ("formula", "options", "names"),
    [
        ("~ .", {}, "soil.silt soil.clay sitea siteb wetFALSE wetTRUE y"),
        ("y ~ .", {"full_rank": True, "sep": "_"}, "soil_clay siteb wetTRUE"),
        ("~ soil * y", {"levels_only": True}, "silt clay y soilsilt:y soilclay:y"),
        ("~ soil - 1", {"full_rank": True, "sep": None}, "soilsilt soilclay"),
    ],
)
def test_dummy_columns_have_r_s_names(formula, options, names):
    assert list(dummy_vars(formula, MIXED, **options).predict(MIXED)) == names.split()


def test_dummies_keep_the_rows_the_gaps_and_the_training_levels():
    found = dummy_vars("y ~ soil + site", MIXED).predict(MIXED.loc[[9, 7], ["site", "soil"]])
    assert list(found.index) == [9, 7]
    np.testing.assert_array_equal(found, [[np.nan, np.nan, 0, 1], [1, 0, 0, 1]])


def test_near_zero_variance_needs_both_a_dominant_value_and_few_values():
    table = pd.DataFrame(
        {
            "at the cut": [0] * 38 + [1, 1],
            "rare": ["a"] * 39 + ["b"],
            "many": [0] * 35 + [1, 2, 3, 4, 5],
            "empty": np.nan,
            "rounded": [0.3] * 19 + [0.1 + 0.2] * 20 + [1],
        }
    )
    assert near_zero_var(table).tolist() == [1, 3, 4]
    assert near_zero_var(table, unique_cut=15, names=True) == list(table)[1:]
    assert near_zero_var(table, save_metrics=True).loc["many"].tolist() == [35, 15, False, False]


@given(SEEDS, st.floats(0.1, 0.95), st.booleans())
def test_no_large_correlation_is_left(seed, cutoff, exact):
    source = np.random.default_rng(seed)
    matrix = np.corrcoef(source.normal(size=(9, 3)) @ source.normal(size=(3, 30)))
    kept = np.delete(np.arange(9), find_correlation(matrix, cutoff, exact=exact))
    assert len(kept) > 0
    assert np.abs(np.triu(matrix[np.ix_(kept, kept)], 1)).max() <= cutoff


def test_the_quick_search_takes_a_single_column():
    assert find_correlation([[1.0]], exact=False).tolist() == []


@given(SEEDS, st.integers(1, 9))
def test_removing_linear_combinations_keeps_the_rank(seed, n_rows):
    source = np.random.default_rng(seed)
    x = source.normal(size=(n_rows, 4)) @ source.integers(-1, 2, (4, 7))
    combos, remove = find_linear_combos(x)
    assert 7 - len(remove) == np.linalg.matrix_rank(x)
    for combo in combos:
        assert np.linalg.matrix_rank(x[:, combo]) == len(combo) - 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dummy_vars("soil", MIXED), "'~ predictors'"),
        (lambda: dummy_vars(MIXED, "~ ."), "must be a formula"),
        (lambda: dummy_vars("~ .", MIXED).predict(MIXED.assign(site="c")), "'site' in row 7"),
        (lambda: dummy_vars("~ .", MIXED.assign(b=MIXED.soil), levels_only=True), "have 'silt'"),
        (lambda: near_zero_var(MIXED, freq_cut="19"), "freq_cut must be a number"),
        (lambda: near_zero_var(MIXED[:0]), "no rows"),
        (lambda: find_correlation(np.arange(6).reshape(3, 2)), "symmetric"),
        (lambda: find_correlation(np.full((2, 2), np.nan), exact=False), "undefined"),
        (lambda: find_linear_combos(MIXED[["site"]]), "'site' should be numeric"),
        (lambda: find_linear_combos(np.array([[1, np.nan]])), "'V2' has 1 missing"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
