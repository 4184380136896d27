import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from pyref.caret import create_folds
from pyref.cli.baseline import app
from pyref.core.errors import InputError
from pyref.core.metrics import CARET_METRICS, r2
from pyref.parity.baseline_reports import check_as_junit
from pyref.parity.baselines import check_baseline, record_baseline

STUDY = """version = 1
seed = 3
formula = "Cu ~ ."
[data]
file = "soil.csv"
[split]
train = 0.8
[resampling]
method = "cv"
number = 3
[models.line]
method = "lm"
"""


@pytest.fixture
def study(soil, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soil.to_csv("soil.csv", index=False)
    Path("s.toml").write_text(STUDY)
    return Path("s.toml")


@pytest.fixture
def baseline(study):
    assert run("record", study).exit_code == 0
    return Path("s.baseline.json")


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--jobs", "1"], catch_exceptions=False)


def check():
    """The output, the JSON, and the names of the failed JUnit cases."""
    done = run("check", "s.toml", "--json", "c.json", "--junit", "c.xml")
    found = json.loads(Path("c.json").read_text(encoding="utf-8"))
    failed = ElementTree.parse("c.xml").findall(".//testcase[failure]")
    assert done.exit_code == (0 if found["passed"] else 1)
    assert found["passed"] == (not failed)
    return done.output, found, [case.get("name") for case in failed]


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, 1), encoding="utf-8")


def test_an_unchanged_study_passes_and_records_the_same_bytes(study, baseline, soil):
    before = baseline.read_bytes()
    edit(study, "seed = 3", "seed = 3  # a comment")
    soil.to_csv("soil.csv", index=False, sep=";", lineterminator="\r\n")
    assert check()[1]["status"] == "unchanged"
    run("record", study)
    assert baseline.read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("seed = 3", "seed = 4", "the study's seed was 3 and is 4"),
        ("number = 3", "number = 4", "the study's step 'line' differs"),
    ],
)
def test_a_changed_study_is_changed_input(study, baseline, old, new, change):
    edit(study, old, new)
    _, found, failed = check()
    assert (found["status"], found["changed_inputs"]) == ("input changed", [change])
    assert failed[0] == "inputs"


@pytest.mark.parametrize(("column", "change"), [("wn", 1e-9), ("kind", "s")])
def test_changed_data_names_its_column(baseline, soil, column, change):
    soil.assign(**{column: soil[column] + change}).to_csv("soil.csv", index=False)
    assert check()[1]["changed_inputs"] == [f"the column {column!r} differs"]


def test_changed_numbers_come_with_their_stage_cause_and_environment(baseline, monkeypatch):
    edit(baseline, f'"pandas": "{pd.__version__}"', '"pandas": "0.1"')
    output, found, _ = check()
    assert found["passed"]
    assert f"pandas was 0.1 and is {pd.__version__}" in output

    monkeypatch.setitem(CARET_METRICS, "Rsquared", r2)
    _, found, failed = check()
    assert (found["status"], found["cause"]) == ("numbers changed", "the meaning of R²")
    assert found["first_divergence"]["stage"] == "resampling"
    assert failed == ["line: resampling", "line: tuning", "line: metric"]


def test_a_missing_baseline_fails_and_is_not_made(study):
    assert check()[1]["status"] == "baseline missing"
    assert not Path("s.baseline.json").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 2', "format version 2.*Upgrade pyref"),
        ('"format_version": 1,', "", "damaged: it has no format version"),
        (' "engine"', '<<<<<<< HEAD\n "engine"', "damaged: its JSON breaks on line 4"),
        ('"inputs"', '"inptus"', "damaged: it lacks 'inputs'"),
        ('"prediction"', '"guess"', "damaged: .*guess.* is no known key"),
        ('"values": [', '"values": [null, ', "damaged"),
    ],
)
def test_a_damaged_baseline_is_refused_and_can_be_recorded_again(baseline, old, new, message):
    edit(baseline, old, new)
    with pytest.raises(InputError, match=message):
        run("check", "s.toml")
    run("record", "s.toml")
    assert check()[1]["passed"]


@pytest.mark.parametrize(
    "arguments",
    [
        *(["record", "s.toml", "-o", name] for name in ("s.toml", "soil.csv", "notes.txt")),
        *(["check", "s.toml", "--json", name] for name in ("soil.csv", "s.baseline.json")),
        ["check", "s.toml", "--json", "same", "--junit", "same"],
    ],
)
def test_no_input_is_replaced(baseline, arguments):
    Path("notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(InputError):
        run(*arguments)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_interrupt_while_writing_leaves_the_old_baseline(tmp_path, monkeypatch):
    def interrupted(path, content):
        path.write_text(content[:50].decode())
        raise KeyboardInterrupt

    record_baseline(tmp_path / "b.json", 1.5)
    monkeypatch.setattr(Path, "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        record_baseline(tmp_path / "b.json", 2.5)
    assert [path.name for path in tmp_path.iterdir()] == ["b.json"]
    assert check_baseline(tmp_path / "b.json", 1.5)


def test_rs_baseline_is_checked_without_r_and_stays_rs(study, r_engine, monkeypatch):
    run("record", study, "--engine", "r")
    monkeypatch.setattr(type(r_engine), "_call", lambda *_: pytest.fail("R was called"))
    assert "Python and R (stored) agree" in check()[0]
    with pytest.raises(pytest.fail.Exception, match="R was called"):
        run("record", study)


@given(st.lists(st.floats(), min_size=1), st.text(min_size=1), st.lists(st.text()))
def test_values_keep_every_bit_and_names_stay_text(tmp_path_factory, numbers, name, words):
    path, value = tmp_path_factory.mktemp("b") / "b.json", {name: numbers, "": words}
    record_baseline(path, value)
    outcome = check_baseline(path, value, tolerance=0)
    assert outcome
    assert ElementTree.fromstring(check_as_junit(outcome).encode()).get("failures") == "0"


def test_long_folds_show_both_values_and_inputs_stay_private(tmp_path, soil):
    folds, path = create_folds(np.arange(2000.0), 4, rng=1), tmp_path / "b.json"
    record_baseline(path, folds, inputs={"soil": soil, "k": 4})
    was, folds["Fold2"][7] = folds["Fold2"][7], 5000
    outcome = check_baseline(path, folds, inputs={"soil": soil, "k": 4})
    assert f"entry 7 of Fold2 is 5000 against {was}" in str(outcome)
    outcome = check_baseline(path, folds, inputs={"soil": soil.assign(wn=1), "k": 5})
    assert outcome.changed_inputs == ["the column 'wn' of 'soil' differs", "'k' differs"]
    assert "clay" not in path.read_text()


def test_a_baseline_of_format_1_still_opens():
    path = Path(__file__).with_name("formats") / "baseline-1.json"
    table = pd.DataFrame({"x": [0.1, np.nan], "soil": ["clay", "kil ğ"]})
    value = {"table": table, "m": np.eye(2), "folds": {"Fold1": [0, 2], "Fold2": [1]}}
    assert check_baseline(path, value, inputs={"table": table, "k": 2})
    assert not check_baseline(path, value | {"m": np.ones((2, 2))}, inputs={"table": table, "k": 2})


USERS_TESTS = """
import pytest

@pytest.mark.parametrize("name", ["a/b", "a:b"])
def test_values(pyref_baseline, name):
    pyref_baseline({"name": name, "score": 1.5})

def test_study(pyref_baseline):
    pyref_baseline.study("s.toml")
"""


def test_the_fixture_writes_only_under_its_flag(study, monkeypatch, capsys):
    def session(*flags):
        options = ["-p", "pyref.pytest_plugin", "--import-mode=importlib", "--assert=plain"]
        code = pytest.main([*options, "--rootdir=.", *flags, "test_mine.py"])
        sys.modules.pop("test_mine")
        return code, capsys.readouterr().out

    def stored():
        return {path: path.read_bytes() for path in Path().rglob("*.json")}

    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    Path("test_mine.py").write_text(USERS_TESTS)
    assert "3 failed" in session()[1]
    assert not stored()
    assert session("--pyref-update")[1].count("pyref recorded") == 3
    assert session()[0] == 0

    before = stored()
    edit("test_mine.py", "1.5", "1.75")
    output = session()[1]
    assert "2 failed, 1 passed" in output
    assert "score: 1.75 against 1.5" in output
    assert stored() == before
    assert session("--pyref-update")[1].count("pyref recorded") == 2


def test_the_plugin_starts_light():
    code = "import sys, pyref.pytest_plugin; print({'numpy', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
