"""Whatever containers the two sides use, agreeing means holding the same values."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pyref.migrate.checking.findings import Verdict
from pyref.migrate.checking.pairs import Pair
from pyref.migrate.checking.values import plain_value
from pyref.migrate.translation import Variable

numbers = st.sampled_from([0.0, 1.0, np.nan])
shapes = array_shapes(min_dims=1, max_dims=3, min_side=0, max_side=2)
labels = st.lists(st.sampled_from(["0", "a", None]), max_size=2)
values = st.recursive(
    arrays(float, shapes, elements=numbers)
    | arrays(
        float, array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=2), elements=numbers
    ).map(pd.DataFrame)
    | labels.map(pd.Categorical)
    | labels.map(lambda texts: np.array(texts, object))
    | labels.map(lambda texts: pd.DataFrame({0: pd.Categorical(texts)})),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=3,
)


def verdict(ours, theirs):
    return Pair.of(Variable("x", "x"), plain_value(ours), theirs, "R").finding().verdict


def contents(value):
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return sorted(each for item in items for each in contents(item))
    flat = np.asarray(value, object).ravel()
    return sorted("NA" if pd.isna(each) else str(each).removesuffix(".0") for each in flat)


@given(values)
def test_a_value_agrees_with_itself(value):
    assert verdict(value, value) is Verdict.AGREES


@settings(max_examples=300)
@given(values, values)
def test_other_contents_differ(ours, theirs):
    assert verdict(ours, theirs) is Verdict.DIFFERS or contents(ours) == contents(theirs)
