"""Case weights against live R, on generated tables and settings."""

import numpy as np
import pytest

from parity_tests import tables
from parity_tests.cases.workflow import weighted
from pyref.core.errors import InputError
from pyref.parity import compare
from pyref.protocol import Control, Split, Study, Train


def random_weighted_models(seed):
    source = np.random.RandomState(seed)
    make = [tables.tied, tables.smooth, tables.factors, tables.holed, tables.adjacent][seed % 5]
    n = int(source.randint(60, 300))
    table = weighted(make(seed, n), seed)
    if seed % 2:  # the others have weights of 0
        table["w"] = source.uniform(0.01, 50, n)
    grid = {
        "n.trees": [100],
        "interaction.depth": [int(source.randint(1, 9))],
        "n.minobsinnode": [int(source.randint(5, n // 7))],
        "shrinkage": [float(source.uniform(0.001, 1))],
    }
    shared = {"formula": "y ~ . - w", "weights": "w", "control": Control(method="none")}
    steps = [Split(), Train(name="gbm", method="gbm", interface="xy", tune_grid=grid, **shared)]
    if make is not tables.holed:
        steps.append(Train(name="lm", method="lm", **shared))
    return table, Study(seed=seed, steps=steps)


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(5), id="quick"),
        pytest.param(range(5, 105), id="100-tables", marks=pytest.mark.full),
    ],
)
def test_random_weighted_models(seeds, python_engine, r_engine):
    refusals = {}
    for seed in seeds:
        table, study = random_weighted_models(seed)
        try:
            ours = python_engine.run(study, table)
        except InputError as error:
            refusals[seed] = str(error)
            continue
        comparison = compare(ours, r_engine.run(study, table))
        assert comparison.passed, f"seed {seed}: {comparison}"
    assert all(seed % 2 == 0 and "the weight 0" in text for seed, text in refusals.items())
    assert len(refusals) <= len(seeds) / 5


def test_a_model_that_runs_away_in_r_is_refused(python_engine, r_engine):
    table, study = random_weighted_models(4)
    assert r_engine.run(study, table).number("gbm", "metric", "RMSE") > 1e6 * table["y"].std()
    with pytest.raises(InputError, match="all have the weight 0"):
        python_engine.run(study, table)
