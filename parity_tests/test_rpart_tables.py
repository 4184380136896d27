"""`RPart` and `BaggedTrees` against live R on generated tables, where many splits tie."""

import pytest

from parity_tests import tables
from parity_tests.cases.rpart import AS_IN_RPART, random_trees
from pyref.parity import compare
from pyref.protocol import Fit, Study

pytestmark = pytest.mark.filterwarnings("ignore::pyref.core.errors.PyrefWarning")

SMOOTH, HOLED = tables.smooth(), tables.holed()
DEEP = {"minsplit": 2, "cp": 0}
AWKWARD = {
    "constant target": (SMOOTH.assign(y=3.0), {}),
    "constant predictor": (SMOOTH[["x1", "y"]].assign(x1=1.0), {}),
    "exact fit": (tables.tied().eval("y = a * b / 10"), DEEP),
    "rows with no predictor": (HOLED[["depth", "soil", "y"]], DEEP),
    "fewer rows than folds": (SMOOTH[:5], DEEP),
    "negative cp": (tables.tied(), DEEP | {"cp": -1}),
    "midpoints that round to an end": (tables.adjacent(), DEEP | {"cp": -1}),
    "3,000 rows": (tables.holed(1, 3000), {"cp": 1e-4}),
}


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(10), id="quick"),
        pytest.param(range(10, 100), id="90-tables", marks=pytest.mark.full),
    ],
)
def test_random_trees_against_live_r(seeds, python_engine, r_engine):
    for seed in seeds:
        table, study = random_trees(seed)
        comparison = compare(python_engine.run(study, table), r_engine.run(study, table))
        assert comparison.passed, f"seed {seed}: {comparison}"


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_against_live_r(name, python_engine, r_engine):
    table, settings = AWKWARD[name]
    fit = Fit(name="tree", formula="y ~ .", method="rpart", arguments=AS_IN_RPART | settings)
    study = Study(seed=1, steps=[fit])
    comparison = compare(python_engine.run(study, table), r_engine.run(study, table))
    assert comparison.passed, str(comparison)
