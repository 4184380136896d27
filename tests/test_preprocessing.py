import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyref import RRandom
from pyref.caret import TrainControl, pre_process, train
from pyref.core.errors import InputError, PyrefWarning
from pyref.core.formula import Formula
from pyref.models import LinearModel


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
    ],
)
def test_mistakes_are_named(soil, method, options, message):
    with pytest.raises(InputError, match=message):
        pre_process(soil, method, **options)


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
