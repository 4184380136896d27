"""Networks with random settings end at R's weights, bit for bit."""

import pytest

from parity_tests.cases.nnet import random_networks
from pyref.parity import compare


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(6), id="quick"),
        pytest.param(range(6, 106), id="600-networks", marks=pytest.mark.full),
    ],
)
def test_random_networks_against_live_r(seeds, python_engine, r_engine):
    for seed in seeds:
        table, study = random_networks(seed)
        comparison = compare(python_engine.run(study, table), r_engine.run(study, table))
        assert comparison.passed, f"seed {seed}: {comparison}"
