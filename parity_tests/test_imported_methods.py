"""Models that live R saves, from synthetic data, against R's own predictions."""

import subprocess
from pathlib import Path

import pandas as pd
import pytest

import rbridge
from pyref.caret.preprocessing.recipe import STEPS
from pyref.core.errors import InputError
from pyref.store.r_files import read_model, read_objects

SCRIPT = Path(__file__).with_name("scripts") / "saved_methods.R"
BOOSTERS = Path(rbridge.__file__).with_name("R") / "xgboost.R"
MORE_STEPS = ["median-of-neighbours", "one-component", "all", "by-column", "matrix"]
REFUSALS = {
    "expoTrans": "step 'expoTrans'",
    "knnSummary": "knnSummary other than",
}


@pytest.fixture(scope="module")
def folder(r_engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    command = ["Rscript", SCRIPT, folder, BOOSTERS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stderr
    return folder


def case(folder, name):
    saved = read_objects(folder / f"{name}.expected")[""]
    return read_model(folder / f"{name}.rds"), saved["data"], saved["expected"]


@pytest.mark.parametrize("name", [*STEPS, *MORE_STEPS])
def test_preprocessing_gives_the_table_that_r_gives(folder, name):
    steps, data, expected = case(folder, f"steps-{name}")
    pd.testing.assert_frame_equal(steps.predict(data), expected, rtol=0, atol=1e-9)


def test_an_array_is_refused_since_r_saves_no_order_of_columns(folder):
    steps, data, _ = case(folder, "steps-corr")
    with pytest.raises(InputError, match="order of the columns"):
        steps.predict(data.select_dtypes("number").to_numpy())


@pytest.mark.parametrize("name", REFUSALS)
def test_what_cannot_be_reproduced_is_refused_by_name(folder, name):
    with pytest.raises(InputError, match=REFUSALS[name]):
        read_model(folder / f"refused-{name}.rds")
