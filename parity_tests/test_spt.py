"""The SPT paper on its real data."""

import json

import pytest

from pyref.report.page import write_report
from pyref.studies import Runner, spt
from pyref.studies.published import Verdict
from pyref.studies.spt import workflow


@pytest.fixture(scope="module")
def study(python_engine, if_available):
    with if_available():
        workflow.read_all_rows()
    return spt.reproduce(Runner(python_engine))


def test_python_agrees_with_stored_r(study):
    comparison = study.parts[0].comparison
    assert comparison.passed, str(comparison)
    assert study.passed


@pytest.mark.parametrize(
    ("model", "rmse"),
    [
        (workflow.FOREST, 23.2749853182),
        (workflow.BOOSTING, 25.9814289117),
        (workflow.SCRIPT_STACK, 23.3775972561),
    ],
)
def test_the_stream_gives_what_the_authors_script_gives(study, model, rmse):
    for run in (study.parts[0].ours, study.parts[0].theirs):
        assert run.number(model, "metric", "RMSE") == pytest.approx(rmse, abs=5e-11)


def test_the_verdicts(study):
    others = {n: c.verdict for n, c in study.figures.items() if c.verdict is not Verdict.REPRODUCED}
    statistical = [f"{m}-{s}" for m in ("forest", "boosting", "stack") for s in ("rmse", "r2")]
    contradicted = ["rows-kept", "rows-training", "eq7-adjusted-r2", "least-correlation"]
    assert others == {
        **dict.fromkeys(statistical, Verdict.WITHIN_RANGE),
        **dict.fromkeys(contradicted, Verdict.CONTRADICTED),
        "depth": Verdict.NEAR_TIE,
    }


def test_the_report_states_each_disagreement_and_figure(study, tmp_path):
    write_report([study], tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    findings = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))

    disagreements = page.split("Where the paper and its data disagree")[1].split("</ol>")[0]
    assert disagreements.count("<li>") == 6
    assert "0.65, 0.68, 0.63, 0.70" in disagreements
    assert all(check.figure.label in page for check in study.figures.values())
    assert findings["studies"]["spt"]["figures"].keys() == study.figures.keys()


@pytest.mark.full
def test_the_whole_paper_against_live_r(python_engine, r_engine, monkeypatch):
    monkeypatch.setattr(r_engine, "n_jobs", -1)
    live = spt.reproduce(Runner(python_engine, {"r": r_engine}))
    assert live.parts[0].theirs.engine == "R"
    assert live.passed, str(live.parts[0].comparison)
