"""Python against R and Octave from a seed alone: stored always, and live where installed."""

import pytest

from parity_tests import methods_page
from parity_tests.cases import CASES
from parity_tests.cases.caret import random_models
from pyref.caret.methods import METHODS
from pyref.parity import compare, read_reference, with_splits_of
from pyref.parity.quantities import Level, Stage
from pyref.protocol import Control, Fit, Folds, Repeat, Split, Stack, Study, Train
from pyref.protocol.engine import OUTSIDE_ENGINES

# Rare levels make some folds fail and narrow tables reset mtry, in R as here.
pytestmark = pytest.mark.filterwarnings("ignore::pyref.core.errors.PyrefWarning")

IN_TARGET_UNITS = (Stage.RESAMPLING, Stage.TUNING, Stage.PREDICTION)


def assert_agreement(ours, theirs):
    comparison = compare(ours, theirs)
    assert comparison.passed, str(comparison)
    # Stricter than the rounding level wherever the target's spread is above 1.
    for check in comparison.checks:
        if check.stage in IN_TARGET_UNITS and check.level is not Level.SAME_OPTIMUM:
            assert check.largest_difference <= 1e-9, check
    return comparison


@pytest.fixture(scope="module", params=CASES, ids=lambda case: case.name)
def run(request, python_engine, if_available):
    with if_available():
        table = request.param.load_table(lambda: request.getfixturevalue("r_engine"))
        results = python_engine.run(request.param.study, table)
    return request.param, table, results


def test_against_the_stored_reference(run):
    case, _, results = run
    comparison = assert_agreement(results, read_reference(case.reference_path, case.study))
    held = {c.key.step: c.level for c in comparison.checks if c.stage is Stage.PREDICTION}
    for step in case.study.steps:
        if isinstance(step, Train):
            assert held[step.name] == METHODS[step.method].level


def test_against_the_live_engine(run, request):
    case, table, results = run
    engine = request.getfixturevalue(f"{OUTSIDE_ENGINES[case.study.stream]}_engine")
    assert_agreement(results, engine.run(case.study, table))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_a_case(method):
    steps = [step for case in CASES for step in case.study.steps]
    assert any(isinstance(step, Train) and step.method == method for step in steps)


def test_the_manual_lists_the_methods_as_they_are():
    assert methods_page.PAGE.read_text(encoding="utf-8") == methods_page.rewritten()


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(30), id="quick"),
        pytest.param(range(30, 530), id="400-forests-500-boosters", marks=pytest.mark.full),
    ],
)
def test_random_models_against_live_r(seeds, python_engine, r_engine):
    for seed in seeds:
        table, study = random_models(seed)
        comparison = compare(python_engine.run(study, table), r_engine.run(study, table))
        assert comparison.passed, f"seed {seed}: {comparison}"


def test_r_takes_the_splits_that_python_drew(python_engine, r_engine):
    table, _ = random_models(1)
    tuning = Train(
        name="gbm", formula="y ~ .", method="gbm", control=Control(method="cv", number=3)
    )
    drawn = python_engine.run(Study(seed=1, steps=[Split(p=0.9), tuning]), table)

    pinned = with_splits_of(drawn, Study(seed=2, steps=[Split(p=0.9), tuning]))
    in_r = r_engine.run(pinned, table)

    assert in_r.values("split", "rows").tolist() == drawn.values("split", "rows").tolist()
    assert (
        in_r.values("gbm", "folds", "rows").tolist()
        == drawn.values("gbm", "folds", "rows").tolist()
    )
    assert_agreement(python_engine.run(pinned, table), in_r)


@pytest.mark.parametrize("folds", [None, Folds(column="y", k=3)])
def test_repeats_against_live_r(folds, python_engine, r_engine):
    table, _ = random_models(1)
    steps = [
        Fit(name="lm", formula="y ~ .", method="lm", arguments={"intercept": False}),
        Fit(name="rf", formula="y ~ .", method="rf", arguments={"ntree": 20}),
        Stack(name="stack", members=["lm", "rf"], weights_from="test"),
    ]
    repeat = Repeat(name="again", seeds=[5, 6], folds=folds, steps=steps)
    study = Study(seed=1, steps=[Split(), repeat])
    ours = python_engine.run(study, table)
    assert len(ours.values("again: stack", "metric", "RMSE")) == (6 if folds else 2)
    assert_agreement(ours, r_engine.run(study, table))
