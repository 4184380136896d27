"""Verifying runs that real MATLAB saved, and copies of them with faults planted."""

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from pyref.core.errors import InputError
from pyref.parity.saved_runs import verify_run
from pyref.parity.verification import Verdict
from pyref.tables import dataset


@pytest.fixture
def located(if_available):
    def locate(name):
        with if_available():
            return dataset(name).locate()

    return locate


@pytest.fixture
def run(located):
    variables = loadmat(located("fitnet-chemical"))
    return {name: variables[name] for name in ("net", "tr", "x", "t", "y", "e")}


@pytest.fixture
def verify(tmp_path):
    def saved(variables):
        savemat(tmp_path / "run.mat", without_none(variables), long_field_names=True)
        return verify_run(tmp_path / "run.mat")

    return saved


def without_none(value):
    """scipy reads a struct without fields as None, which it cannot write."""
    if isinstance(value, dict):
        return {name: without_none(entry) for name, entry in value.items()}
    if value is None:
        return np.zeros((0, 0))
    for part in [value[name] for name in value.dtype.names or ()] or [value]:
        for place in np.ndindex(part.shape) if part.dtype == object else ():
            part[place] = without_none(part[place])
    return value


def verdicts(verification):
    return {finding.function: finding.verdict for finding in verification.findings}


def test_a_saved_run_replays(located):
    found = verify_run(located("fitnet-chemical"))
    assert found.passed
    assert verdicts(found) == {"y = sim(net, x)": Verdict.AGREES, "train": Verdict.AGREES}


def test_variables_are_found_under_any_name_and_either_way_round(run, verify):
    renamed = {"a": run["y"], "b": run["tr"], "c": run["x"].T, "d": run["e"], "f": run["net"]}
    found = verify(renamed | {"g": run["t"], "same": run["t"].T})
    assert found.passed
    assert found.notes[0].text == "Replayed [f, b] = train(f, c', g)."


@pytest.mark.parametrize(
    ("name", "field", "call"),
    [
        ("x", None, "train"),
        ("t", None, "train"),
        ("y", None, "y = sim(net, x)"),
        ("tr", "perf", "train"),
        ("tr", "mu", "train"),
    ],
)
def test_one_changed_value_fails(run, verify, name, field, call):
    run["t"] = run["t"].astype(float)
    values = run[name][field].item() if field else run[name]
    values[0, 1] *= 1.01
    found = verify(run)
    assert not found.passed
    assert verdicts(found)[call] is Verdict.DIFFERS


def test_changed_final_weights_fail(run, verify):
    run["net"]["IW"].item()[0, 0][0, 0] += 0.01
    found = verify(run)
    assert not found.passed
    assert "the returned networks differ" in found.findings[0].detail


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda run: run.pop("tr"), "no training record"),
        (lambda run: run.pop("x"), "no 8-by-498 matrix of inputs"),
        (lambda run: run.pop("t"), "no 1-by-498 matrix of targets"),
        (lambda run: run.update(other=run["t"][:, ::-1]), "could be t or other"),
        (lambda run: run["tr"]["trainFcn"].fill(np.array(["trainbr"])), "'trainbr'"),
    ],
)
def test_what_is_missing_or_ambiguous_is_named(run, verify, change, reason):
    change(run)
    found = verify(run)
    assert not found.passed
    assert verdicts(found)["train"] is Verdict.NOT_CHECKED
    assert reason in found.findings[-1].detail


def test_outputs_are_checked_without_a_record(located):
    assert verdicts(verify_run(located("feedforwardnet-lab"))) == {
        "F1TrNET = sim(net, TrainInputs')": Verdict.AGREES,
        "F1TsNET = sim(net, TestInputs')": Verdict.AGREES,
        "train": Verdict.NOT_CHECKED,
    }
    assert verdicts(verify_run(located("newff-old"))) == {"train": Verdict.NOT_CHECKED}


def test_a_file_needs_exactly_one_network(run, verify, tmp_path):
    with pytest.raises(InputError, match="holds no network"):
        verify({"x": run["x"]})
    with pytest.raises(InputError, match="could be net or second"):
        verify(run | {"second": run["net"]})
    with pytest.raises(InputError, match="There is no file"):
        verify_run(tmp_path / "absent.mat")
