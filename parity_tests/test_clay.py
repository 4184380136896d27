"""The Finnish clay paper on its real data."""

import json

import numpy as np
import pytest

from pyref.core.metrics import bias, cov
from pyref.geotech import Shansep
from pyref.report.page import write_report
from pyref.studies import Runner, clay
from pyref.studies.clay import data, models
from pyref.studies.clay.analysis import Analysis


@pytest.fixture(scope="module")
def finnish(if_available):
    with if_available():
        data.read_worldwide()
        return data.read_finnish()


@pytest.fixture(scope="module")
def study(finnish, python_engine):
    return clay.reproduce(Runner(python_engine))


def test_the_corrected_table_has_its_known_figures(finnish):
    assert (len(finnish), finnish["site"].nunique(), len(data.read_worldwide())) == (216, 24, 717)
    assert finnish["su"].mean() == pytest.approx(19.31, abs=0.005)
    assert finnish["sp"].mean() / 101.3 == pytest.approx(0.948, abs=0.0005)
    given, measured = Shansep().predict(finnish["sv"], finnish["sp"]), finnish["su"].to_numpy()
    assert bias(given, measured) == pytest.approx(1.007, abs=0.0005)
    # The known 0.288 divides by n - 1, and the paper's definition by n.
    assert cov(given, measured) * np.sqrt(216 / 215) == pytest.approx(0.288, abs=0.0005)


def test_python_agrees_with_stored_octave_and_r(study):
    assert [part.theirs.engine for part in study.parts] == ["Octave (stored)", "R (stored)"] * 2
    for part in study.parts:
        assert part.comparison.passed, str(part.comparison)


def test_octave_repeats_the_very_trainings_that_the_study_uses(study):
    for analysis, part in zip(study.details.analyses.values(), study.parts[::2], strict=True):
        assert sum(len(each.errors) for each in analysis.trainings.values()) == 16_000
        for number, trainings in analysis.trainings.items():
            steps = part.ours.values(models.network_name(number), "steps", "25")
            assert steps[:-1].reshape(-1, 4)[:, 1].min() == trainings.errors["vperf"][24]


def test_no_model_sees_the_site_that_it_predicts(finnish):
    def predictions(table):
        return Analysis.of(table, 3, 1, lambda share: None).on_unseen_sites

    in_site = (finnish["site"] == "Loimaa").to_numpy()
    honest, spoilt = (
        predictions(finnish),
        predictions(finnish.assign(su=finnish["su"] + 30 * in_site)),
    )
    for name in honest.keys() - {models.GIVEN_SHANSEP}:
        assert np.array_equal(honest[name][in_site], spoilt[name][in_site]), name
        assert not np.array_equal(honest[name], spoilt[name]), name


def test_the_report_labels_the_subset_and_gives_each_verdict(study, tmp_path):
    write_report([study], tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    findings = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))["studies"][
        "clay"
    ]

    assert "The subset is an approximation" in page
    assert page.count("part at epoch") == sum(len(part.comparison.drifted) for part in study.parts)
    verdicts = {claim["statement"]: claim["verdict"] for claim in findings["claims"]}
    assert verdicts["On all rows, m is near 1"] == "holds"
    assert verdicts["They do so on unseen sites too (not tested in the paper)"] == "does not hold"
    assert findings["figures"]["n1"]["verdict"] == "cannot be checked"


@pytest.mark.full
def test_the_whole_paper_against_live_engines(python_engine, octave_engine, r_engine):
    live = clay.reproduce(Runner(python_engine, {"octave": octave_engine, "r": r_engine}))
    assert [part.theirs.engine for part in live.parts] == ["Octave", "R"] * 2
    assert live.passed, [str(part.comparison) for part in live.parts]
