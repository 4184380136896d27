"""Networks that MATLAB saved, against its recorded outputs, and generated files against Octave."""

import shutil
import subprocess

import numpy as np
import pytest
from scipy.io import loadmat

import pyref
from pyref.store import describe
from pyref.tables import dataset
from tests.test_generated_networks import FORMS, X, generated


def test_a_converted_network_gives_matlabs_outputs_and_its_datas_ranges(if_available, tmp_path):
    with if_available():
        source = dataset("fitnet-chemical").locate()
    run, path = loadmat(source), tmp_path / "net.pyref"
    pyref.save(pyref.load(source), path)
    assert pyref.load(path).predict(run["x"].T) == pytest.approx(run["y"][0], rel=0, abs=1e-9)
    ranges = [(each.low, each.high) for each in describe(path).inputs]
    assert ranges == list(zip(run["x"].min(axis=1), run["x"].max(axis=1), strict=True))


@pytest.mark.usefixtures("octave_engine")
def test_each_form_of_a_synthetic_generated_file_predicts_as_octave_runs_it(tmp_path):
    np.savetxt(tmp_path / "x.txt", X)
    calls = ["x = load('x.txt');"]
    for number, (is_cell, in_rows, is_old) in enumerate(FORMS):
        text = generated(is_cell, in_rows, is_old).replace("= net(", f"= net{number}(")
        (tmp_path / f"net{number}.m").write_text(text)
        by_column = f"net{number}(x)'" if in_rows else f"net{number}(x')"
        calls.append(f"printf('%.17g ', {by_column});")
    command = [shutil.which("octave-cli") or "octave", "--norc", "--eval", "".join(calls)]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, timeout=60)
    ours = [pyref.load(tmp_path / f"net{number}.m").predict(X) for number in range(len(FORMS))]
    assert np.ravel(ours) == pytest.approx(np.array(ran.stdout.split(), float), rel=0, abs=1e-12)
