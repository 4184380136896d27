"""Study files on live R and Octave, and on an engine with a planted fault."""

from pathlib import Path

import pandas as pd
import pytest

from pyref.core.errors import InputError
from pyref.core.paths import bundled
from pyref.parity.comparison import Cause
from pyref.parity.python_engine import PythonEngine
from pyref.parity.quantities import Stage
from pyref.parity.splits import splits_csv
from pyref.parity.study_checks import verify_study
from pyref.parity.study_files import read_study
from pyref.parity.study_scores import scores
from pyref.parity.verification import Verdict

SPT, CLAY = (bundled("synthetic", f"{name}-study.toml") for name in ("spt", "clay"))
STORED = Path(__file__).parents[1] / "tests" / "formats" / "study-v1.toml"


def verdicts(verification):
    return [(finding.place.line, finding.verdict) for finding in verification.findings]


def test_carets_models_agree_with_r(r_engine):
    verification = verify_study(read_study(STORED), {"r": r_engine})
    assert verdicts(verification) == [(30, Verdict.AGREES), (37, Verdict.AGREES)]
    assert verification.passed


def test_each_engine_checks_what_it_has(r_engine, octave_engine):
    verification = verify_study(read_study(CLAY), {"r": r_engine, "octave": octave_engine})
    assert {finding.function: finding.verdict for finding in verification.findings} == {
        "network, Python and R": Verdict.NOT_CHECKED,
        "network, Python and Octave": Verdict.AGREES,
        "vectors, Python and R": Verdict.AGREES,
        "vectors, Python and Octave": Verdict.AGREES,
    }
    assert not verification.passed


def test_splits_from_r_give_rs_scores_in_python(r_engine, python_engine, tmp_path):
    file = read_study(SPT)
    in_r = r_engine.run(file.study, file.table)
    (tmp_path / "s.csv").write_text(splits_csv(file.splits_in(in_r)))
    (tmp_path / "spt.csv").write_bytes(file.data_path.read_bytes())
    text = SPT.read_text().replace("train = 0.8\nstratify = true", 'file = "s.csv"')
    (tmp_path / "s.toml").write_text(text)
    given = read_study(tmp_path / "s.toml")
    in_python = python_engine.run(given.study, given.table)
    pd.testing.assert_frame_equal(scores(given, in_python), scores(file, in_r), rtol=1e-9, atol=0)
    assert verify_study(given, {"r": r_engine}).passed


class OneFaultyModel(PythonEngine):
    label = "Faulty"

    def run(self, study, table, progress=None):
        *steps, model = study.steps
        if model.name == "line":
            model = model.model_copy(update={"pre_process": ["center"]})
        return super().run(study.model_copy(update={"steps": [*steps, model]}), table)


def test_a_fault_is_placed_at_its_own_model():
    verification = verify_study(read_study(SPT), {"other": OneFaultyModel()})
    assert verdicts(verification) == [
        (18, Verdict.DIFFERS),
        (21, Verdict.AGREES),
        (26, Verdict.AGREES),
    ]
    assert verification.findings[0].comparison.first_divergence.stage is Stage.PREPROCESSING


class OldSampler(PythonEngine):
    label = "Old"

    def run(self, study, table, progress=None):
        return super().run(study.model_copy(update={"sample_kind": "Rounding"}), table)


def test_other_splits_are_a_finding_and_models_are_compared_on_pythons():
    verification = verify_study(read_study(SPT), {"other": OldSampler()})
    split, line, *_ = verification.findings
    assert (split.place.line, split.comparison.cause) == (10, Cause.SAMPLER)
    drawn = [check for check in line.comparison.checks if check.stage in (Stage.SPLIT, Stage.FOLDS)]
    assert [check.passed for check in drawn] == [True] * 5
    assert not verification.passed


def test_python_alone_verifies_nothing(python_engine):
    with pytest.raises(InputError, match="r or octave"):
        verify_study(read_study(SPT), {"python": python_engine})
