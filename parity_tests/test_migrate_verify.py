"""`pyref migrate --verify`, on translations written here, so that faults can be planted."""

import pytest

from pyref.cli import main
from pyref.migrate.checking.baselines import check_script
from pyref.migrate.checking.verifying import verify_translation
from pyref.migrate.options import Options
from pyref.migrate.translation import Translation, Variable

IMPORTS = """
import numpy as np, pandas as pd
from pyref import MatlabRandom, RRandom, caret, matlab
from pyref.models import KSVM
"""
SOIL_IN_R = """
set.seed(3)
soil <- data.frame(depth = runif(40), water = runif(40))
soil$Cu <- sin(5 * soil$depth) + soil$water + runif(40)
"""
SOIL_IN_PYTHON = """
rng = RRandom(3)
soil = pd.DataFrame({"depth": rng.runif(40), "water": rng.runif(40)})
soil["Cu"] = np.sin(5 * soil["depth"]) + soil["water"] + rng.runif(40)
"""


def verified(folder, name, original, python, variables, **options):
    script, output = folder / name, folder / "out.py"
    script.write_text(original)
    output.write_text(IMPORTS + python)
    variables = [Variable(v, v) if isinstance(v, str) else v for v in variables]
    translation = Translation(python, [], variables=variables)
    return verify_translation(Options(script, output, **options), translation, 120)


def verdicts(check):
    found = {}
    for finding in check.findings:
        found.setdefault(finding.verdict.value, set()).add(finding.name)
    return found


def test_each_kind_of_r_value_agrees_and_its_planted_fault_does_not(tmp_path, r_engine):
    cases = {  # in R, rightly in Python, and wrongly
        "number": ("1 / 3", "1 / 3", "1 / 3 + 1e-8"),
        "gaps": ("c(1, NA, 3)", "np.array([1, np.nan, 3])", "np.array([1, 0, 3])"),
        "flags": ("c(TRUE, FALSE)", "[True, False]", "[True, True]"),
        "text": ("c('é', NA)", "np.array(['é', None])", "np.array(['é', 'NA'])"),
        "grid": ("matrix(1:4, 2)", "np.array([[1, 3], [2, 4]])", "np.array([[1, 2], [3, 4]])"),
        "shape": ("matrix(0, 2, 3)", "pd.DataFrame(np.zeros((2, 3)))", "np.zeros((3, 2))"),
        "kind": ("factor(2:1)", "pd.Categorical(['2', '1'])", "pd.Categorical([2, 1], [2, 1])"),
        "frame": (
            "data.frame(a = 1:2, b = factor(c('x', 'y')))",
            "pd.DataFrame({'a': [1, 2], 'b': ['x', 'y']})",
            "pd.DataFrame({'A': [1, 2], 'b': ['x', 'y']})",
        ),
        "parts": (
            "list(a = 1, f = y ~ x, b = list(2, 'c'))",
            "{'a': 1, 'f': 'y ~ x', 'b': [2, 'c']}",
            "{'a': 1, 'f': 'y ~ x', 'b': [2]}",
        ),
        "named": ("c(a = 1, b = 2)", "{'a': 1, 'b': 2}", "{'a': 2, 'b': 1}"),
        "nothing": ("NULL", "None", "0"),
        "fit": (
            "{set.seed(1); caret::train(Cu ~ ., soil, method = 'knn', trControl = control)}",
            "caret.train('Cu ~ .', soil, method='knn', control=control, rng=RRandom(1))",
            "caret.train('Cu ~ .', soil, method='knn', control=control, rng=RRandom(2))",
        ),
    }
    original = SOIL_IN_R + "control <- caret::trainControl('cv', 2); unshared <- 1\n"
    original += "set.seed(1); folds <- caret::createFolds(soil$Cu, 3); wrong_folds <- folds\n"
    python = SOIL_IN_PYTHON + "control = caret.TrainControl('cv', number=2)\n"
    python += "wrong_folds = folds = caret.create_folds(soil['Cu'], 3, rng=RRandom(1))\n"
    for name, (in_r, right, wrong) in cases.items():
        original += f"wrong_{name} <- {name} <- {in_r}\n"
        python += f"{name} = {right}\nwrong_{name} = {wrong}\n"
    faults = {f"wrong_{name}" for name in (*cases, "folds")}
    variables = [*cases, *faults, "control", Variable("folds", "folds", is_zero_based=True)]

    check = verified(tmp_path, "kinds.R", original, python, variables)
    assert verdicts(check) == {
        "agrees": {*cases, "folds"},
        "differs": faults,
        "not compared": {"control", "soil", "unshared"},
    }
    assert (check.status, check.is_unseeded) == (1, False)
    assert not (tmp_path / "out.baseline.json").exists()


SVM_IN_R = SOIL_IN_R + "fit <- kernlab::ksvm(Cu ~ ., soil, C = 8)\np <- kernlab::predict(fit, soil)"


def svm_in_python(cost):
    fit = f"fit = KSVM({cost}, random_state=rng).fit('Cu ~ .', soil)\n"
    return f"{SOIL_IN_PYTHON}{fit}p = fit.predict(soil)"


@pytest.mark.full
def test_an_svm_agrees_to_a_measured_error_and_its_baseline_needs_no_engine(tmp_path, r_engine):
    check = verified(tmp_path, "svm.R", SVM_IN_R, svm_in_python(8), ["soil", "fit", "p"])
    assert verdicts(check) == {"agrees": {"soil", "fit"}, "agrees to the solvers' error": {"p"}}
    assert check_script(tmp_path / "out.py", check.baseline, 120).passed


def test_a_fault_smaller_than_the_solvers_error_is_still_caught(tmp_path, r_engine):
    check = verified(tmp_path, "svm.R", SVM_IN_R, svm_in_python(8.001), ["p"])
    assert verdicts(check)["differs"] == {"p"}


@pytest.mark.full
def test_a_script_with_no_seed_is_told_so(tmp_path, r_engine):
    pair = "x <- runif(3); set.seed(1)", "x = RRandom(5).runif(3)"
    assert "--seed" in verified(tmp_path, "draws.R", *pair, ["x"]).summary[-1]
    assert verified(tmp_path, "draws.R", *pair, ["x"], seed=5).passed


def test_matlab_variables_are_compared_beside_local_functions(tmp_path, octave_engine):
    original = """
    rng(1); x = rand(2, 30); t = twice(sum(x));
    [net, tr] = train(fitnet(2), x, t + sin(9 * x(1, :)));
    y = net(x); order = [2 1]; off = [2 1]; s.name = 'clay'; s.c = {1, 'b'}; f = @sin;
    function y = twice(x)
      y = 2 * x;
    end
    """
    python = """
rng = MatlabRandom(1)
x = rng.rand(60).reshape(30, 2)
t = 2 * x.sum(axis=1)
net = matlab.fitnet(2).set_params(random_state=rng).fit(x, t + np.sin(9 * x[:, 0]))
tr, y, order, off, f = net.record_, net.predict(x), np.array([1, 0]), [1, 0], np.sin
s = {"name": "clay", "c": [1, "b"]}
"""
    variables = [Variable("x", "x", is_transposed=True), Variable("order", "order", True)]
    variables += ["t", "net", "tr", "y", "off", "s", "f"]
    found = verdicts(verified(tmp_path, "fit.m", original, python, variables))
    assert (found.pop("differs"), found.pop("not compared")) == ({"off"}, {"f"})
    assert set.union(*found.values()) == {"x", "order", "t", "net", "tr", "y", "s"}


def test_the_command_exports_a_data_set_and_verifies(tmp_path, r_engine, capsys):
    script = "data(cars); rows <- sample(50, 9); fit <- lm(dist ~ speed, cars[rows, ])"
    (tmp_path / "cars.R").write_text(script)
    with pytest.raises(SystemExit, match="0"):
        main(["migrate", str(tmp_path), "--verify", "--seed=1", f"--out={tmp_path / 'report'}"])
    assert "agrees: cars, rows, fit." in capsys.readouterr().out
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {"cars.R", "cars.py", "cars.RData", "cars.baseline.json", "report"}


def test_nothing_compared_is_no_pass(tmp_path, octave_engine):
    check = verified(tmp_path, "none.m", "f = @sin; e = [];", "f, e = np.sin, None", ["f", "e"])
    assert (check.status, check.baseline) == (1, None)
    assert "Nothing was compared." in check.summary
