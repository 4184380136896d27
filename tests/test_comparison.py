import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from pyref.core.errors import InputError
from pyref.parity import Cause, compare, diagnose, read_reference, write_reference
from pyref.protocol import Control, Fit, Key, Results, Stack, Study
from pyref.protocol.study import tight_name
from pyref.studies.published import Figure, Measurement, Verdict

STUDY = Study(seed=1, steps=[])


def results(**quantities):
    made = Results("engine", {"collation": "en_US"}, STUDY.digest())
    for quantity, values in quantities.items():
        made.add(Key("step", quantity), values)
    return made


@pytest.mark.parametrize(
    ("ours", "passes"),
    [
        ([1 + 9e-8, np.nan], True),
        ([1 + 2e-7, np.nan], False),
        ([1, 0], False),
        ([np.nan, np.nan], False),
        ([np.inf, np.nan], False),
        ([1], False),
    ],
)
def test_the_rounding_level_is_a_share_of_the_spread(ours, passes):
    theirs = results(spread=100, prediction=[1, np.nan])
    assert compare(results(spread=100, prediction=ours), theirs).passed is passes


@pytest.mark.parametrize(("gap", "passes"), [(9e-5, True), (2e-4, False)])
def test_tight_solvers_agree_within_a_millionth_of_the_spread(gap, passes):
    ours, theirs = (results(spread=100, tolerance=1e-9, optimum=[value]) for value in (1 + gap, 1))
    comparison = compare(ours, theirs)
    assert comparison.passed is passes
    assert [check.level for check in comparison.checks] == ["identical", "same optimum", "rounding"]


def solved_twice(loose, tight):
    made = results(spread=1, tolerance=1e-3, optimum=[loose])
    for quantity, value in {"spread": 1, "tolerance": 1e-9, "optimum": tight}.items():
        made.add(Key(tight_name("step"), quantity), value)
    return made


def test_loose_solvers_are_allowed_their_own_errors_but_must_share_the_optimum():
    comparison = compare(solved_twice(5.25, 5), solved_twice(4.5, 5))
    assert comparison.passed
    assert comparison.checks[1].allowed == pytest.approx(0.75 + 1e-6, abs=1e-12)
    parted = compare(solved_twice(5.25, 5.001), solved_twice(5.25, 5)).first_divergence
    assert parted.key == Key("step (tight)", "optimum")


def tuned_twice(scores, tight_scores):
    made = Results("engine", {}, STUDY.digest())
    for step, tol, rmse in [(tight_name("svm"), 1e-9, tight_scores), ("svm", 1e-3, scores)]:
        made.add(Key(step, "grid", "C"), [1, 2])
        made.add(Key(step, "tolerance"), tol)
        made.add(Key(step, "results", "RMSE"), rmse)
        made.add(Key(step, "tuning", "C"), 1 + np.argmin(rmse))
    return made


def test_a_near_tie_that_the_tight_twins_settle_is_the_solvers_tolerance():
    tight = [5.001, 5.002]
    comparison = diagnose(tuned_twice([5.003, 5.002], tight), tuned_twice(tight, tight))
    assert (comparison.first_divergence.stage, comparison.cause) == ("tuning", Cause.SOLVER)
    assert "choose the same one when they solve tightly" in str(comparison)


def test_the_first_stage_is_reported_with_both_values():
    ours, theirs = results(prediction=[1], folds=[4, 5]), results(prediction=[2], folds=[4, 6])
    said = str(compare(ours, theirs))
    assert "folds stage (step / folds): position 1 is 5 against 6" in said
    assert "collation is en_US" in said


def trainings(n_parting, at_epoch):
    """Twenty trainings of eight epochs, of which some leave the usual path at one epoch."""
    made = Results("engine", {}, STUDY.digest())
    for number in range(20):
        steps = np.ones(8 * 4 + 1)
        steps[4 * at_epoch :] += 2e-6 if number < n_parting else 9e-7 * (n_parting > 0)
        made.add(Key("step", "steps", str(number)), steps)
    return made


@pytest.mark.parametrize(
    ("n_parting", "at_epoch", "passes"), [(1, 5, True), (2, 5, False), (1, 1, False), (1, 8, False)]
)
def test_only_a_few_trainings_may_drift_and_none_at_once(n_parting, at_epoch, passes):
    comparison = compare(trainings(n_parting, at_epoch), trainings(0, 0))
    assert comparison.passed is passes
    assert not passes or "same steps in 19 of 20 trainings" in str(comparison)


def test_nothing_is_not_agreement():
    with pytest.raises(InputError, match="nothing to compare"):
        compare(results(), results())
    assert not compare(results(), results(draws=[1])).passed
    assert not compare(results(draws=[1]), results()).passed


@given(st.lists(st.floats(), min_size=1))
def test_a_reference_keeps_every_bit(tmp_path_factory, values):
    path, original = (
        tmp_path_factory.mktemp("r") / "r.json",
        results(prediction=values, terms=["ğ"]),
    )
    write_reference(path, original)
    assert compare(original, read_reference(path, STUDY), tolerance=0).passed


def test_a_reference_holds_the_data_only_as_a_digest(tmp_path):
    write_reference(tmp_path / "r.json", results(table=[123.456], splits=[654.321]))
    text, stored = (tmp_path / "r.json").read_text(), read_reference(tmp_path / "r.json", STUDY)
    assert "123.456" not in text
    assert "654.321" not in text
    assert compare(results(table=[123.456], splits=[654.321]), stored).passed
    assert not compare(results(table=[123.457], splits=[654.321]), stored).passed


def test_a_reference_for_another_study_is_refused(tmp_path):
    write_reference(tmp_path / "r.json", results(draws=[1]))
    with pytest.raises(InputError, match="different study"):
        read_reference(tmp_path / "r.json", Study(seed=2, steps=[]))


LM = Fit(name="lm", formula="y ~ .", method="lm")


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([LM, LM], "two steps are named 'lm'"),
        ([LM.model_copy(update={"tuned_by": "later"})], "no earlier train step"),
        ([Stack(name="s", members=["lm"]), LM], "no earlier model"),
        ([LM, Stack(name="s", members=["lm"])], "save_predictions='final'"),
    ],
)
def test_steps_must_fit_together(steps, message):
    with pytest.raises(ValidationError, match=message):
        Study(seed=1, steps=steps)


def test_a_study_cannot_name_an_r_function():
    with pytest.raises(ValidationError, match="'best', 'oneSE' or 'tolerance'"):
        Control(selection_function="quit")


REFITS = np.linspace(0, 100, 201)


@pytest.mark.parametrize(
    ("printed", "rule", "holds", "fails"),
    [
        ("2", "equal", Measurement(2), Measurement(3)),
        ("0.55", "rounded", Measurement(0.546), Measurement(0.544)),
        ("0.0122", "truncated", Measurement(0.01229), Measurement(0.01219)),
        ("-0.12", "truncated", Measurement(-0.129), Measurement(-0.119)),
        ("0.05", "below", Measurement(0.049), Measurement(0.05)),
        ("0.05", "above", Measurement(0.051), Measurement(np.nan)),
        ("97.50", "statistical", Measurement(0, REFITS), Measurement(97.5, REFITS - 0.01)),
    ],
)
def test_verdicts_on_published_figures(printed, rule, holds, fails):
    good = Verdict.WITHIN_RANGE if rule == "statistical" else Verdict.REPRODUCED
    for is_disputed, bad in {False: Verdict.FAILED, True: Verdict.CONTRADICTED}.items():
        figure = Figure("label", printed, rule, is_disputed)
        assert (figure.judge(holds), figure.judge(fails)) == (good, bad)
