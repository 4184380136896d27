"""glm, glmnet and enet against live R on synthetic tables, and at the edges of `train`."""

import numpy as np
import pytest

from parity_tests import tables
from parity_tests.cases.earth import balanced, rounded
from parity_tests.cases.penalised import (
    FAMILIES,
    GIVEN_GRIDS,
    at_random,
    correlated,
    default,
    direct,
    study,
    weighted,
)
from pyref.parity import compare
from pyref.protocol import Control

pytestmark = pytest.mark.filterwarnings("ignore::pyref.core.errors.PyrefWarning")


def drawn_study(seed):
    source = np.random.RandomState(seed)
    n, p = int(source.randint(30, 300)), int(source.randint(3, 25))
    make = [correlated, tables.tied, rounded, tables.terms, balanced][seed % 5]
    table = correlated(seed, n, p) if make is correlated else make(seed, n)
    table = weighted(lambda: table.assign(y=table["y"] + 1))()
    weights = "w" if source.randint(2) else None
    glmnet = {"standardize": bool(source.randint(4)), "intercept": bool(source.randint(4))}
    tunings = [
        default("glmnet", weights=weights, tune_length=int(source.randint(1, 9))),
        at_random("glmnet") | {"weights": weights, "arguments": glmnet},
        default("glm", weights=weights, arguments=FAMILIES[source.randint(4)]),
    ]
    if make is not tables.tied:  # enet refuses its constant column
        tunings.append(at_random("enet"))
    if make not in (tables.tied, rounded):  # with collinear columns rounding picks R's slopes
        tunings.append(default(str(source.choice(["lasso", "ridge", "enet"])), importance=False))
    return table, study(seed, "y ~ . - w", tunings)


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(5), id="quick"),
        pytest.param(range(5, 45), id="40-tables", marks=pytest.mark.full),
    ],
)
def test_drawn_studies_against_live_r(seeds, python_engine, r_engine):
    def disagreement(seed):
        table, steps = drawn_study(seed)
        return compare(python_engine.run(steps, table), r_engine.run(steps, table)).first_divergence

    assert {seed: check for seed in seeds if (check := disagreement(seed))} == {}


@pytest.mark.parametrize("seed", range(4))
def test_the_lasso_predicts_as_r_does_from_a_rescaled_copy(seed, python_engine, r_engine):
    table, steps = rounded(seed, 80), study(seed, "y ~ .", [], direct("lasso", {"fraction": 0.5}))
    ours, theirs = (
        engine.run(steps, table).values("Fit 0", "prediction", "")
        for engine in (python_engine, r_engine)
    )
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)


METHODS = ["glm", *GIVEN_GRIDS]
SMALL = correlated(n=14, p=3)
EDGES = {
    "500 columns, which glmnet screens": (
        correlated(n=40, p=500),
        [],
        direct("glmnet", {"lam": 0.1}, {"alpha": 0.4}, {"alpha": 0, "lam": 50}),
    ),
    "out of passes": (correlated(), [], direct("glmnet", {"maxit": 200})),
    "out of steps": (correlated(), [], direct("glm", FAMILIES[0] | {"maxit": 1})),
    "an exact fit": (SMALL.eval("y = x0 - x1"), [default("glmnet", tune_length=12)], []),
    "no resampling": (SMALL, [default(m, control=Control(method="none")) for m in METHODS], []),
    "one candidate": (SMALL, [default(m, tune_length=1) for m in METHODS], []),
    "leave one out": (SMALL, [default(m, control=Control(method="LOOCV")) for m in METHODS], []),
    "the bootstrap": (
        correlated(),
        [default(m, control=Control(number=3, save_predictions="all")) for m in METHODS],
        [],
    ),
    "a column that is constant in one fold": (
        correlated().assign(rare=lambda rows: (rows.index == 3) * 1.0),
        [default(method) for method in METHODS],
        [],
    ),
}


@pytest.mark.parametrize("name", EDGES)
def test_edges_against_live_r(name, python_engine, r_engine):
    table, tunings, fits = EDGES[name]
    steps = study(1, "y ~ .", tunings, fits)
    comparison = compare(python_engine.run(steps, table), r_engine.run(steps, table))
    assert comparison.passed, str(comparison)
