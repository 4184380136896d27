"""knn, pls, pcr and caret's filter against live R, on generated tables."""

import subprocess

import numpy as np
import pandas as pd
import pytest

from parity_tests import tables
from parity_tests.cases.earth import rounded
from parity_tests.cases.projections import lattice
from pyref.caret import TrainControl, train, var_imp
from pyref.caret.filters import filter_var_imp
from pyref.core.errors import InputError
from pyref.parity import compare
from pyref.protocol import Control, Fit, Split, Study, Train

pytestmark = pytest.mark.filterwarnings("ignore::pyref.core.errors.PyrefWarning")


def seeds(quick, full):
    wide = pytest.param(range(quick, quick + full), id=f"{full}-tables", marks=pytest.mark.full)
    return pytest.mark.parametrize("seeds", [pytest.param(range(quick), id="quick"), wide])


def random_neighbours(seed):
    source = np.random.RandomState(seed)
    make = [lattice, lattice, tables.tied, rounded, tables.factors, tables.adjacent][seed % 6]
    table = make(seed, int(source.randint(20, 700)))
    # With every row a neighbour, predictions vary by rounding alone and Rsquared is noise.
    ks = [1, 2, 3, *source.randint(4, min(60, len(table) // 2), 2).tolist()]
    steps = [
        Fit(name=str(i), formula="y ~ .", method="knn", arguments={"k": k})
        for i, k in enumerate(ks)
    ]
    tuning = Train(name="tuned", formula="y ~ .", method="knn", control=Control(number=2))
    return table, Study(seed=seed, steps=[Split(), *steps, tuning])


def random_components(seed):
    """Tall and wide tables of correlated columns on unlike scales."""
    source = np.random.RandomState(seed)
    n, p = source.randint(15, 120), source.randint(2, 40)
    x = source.normal(size=(n, p)) + source.normal(size=(n, 1)) + source.normal(size=p)
    table = pd.DataFrame(x * 10 ** source.uniform(-1, 1, p)).add_prefix("x")
    table["y"] = x @ source.normal(size=p) + source.normal(size=n)
    settings = {"scale": bool(seed % 2), "center": bool(seed % 5)}
    fit = {"formula": "y ~ .", "arguments": settings | {"ncomp": min(n // 3, p)}}
    tuning = {
        "formula": "y ~ .",
        "arguments": settings,
        "control": Control(method="cv", number=3, search="random" if p < n // 3 else "grid"),
        "importance": True,
    }
    steps = [Split()]
    for method in ("pls", "pcr"):
        steps += [Fit(name=method, method=method, **fit)]
        steps += [Train(name=f"{method} tuned", method=method, **tuning)]
    return table, Study(seed=seed, steps=steps)


@seeds(4, 90)
@pytest.mark.parametrize("make", [random_neighbours, random_components])
def test_random_studies_against_live_r(make, seeds, python_engine, r_engine):
    def disagreement(table, study):
        return compare(python_engine.run(study, table), r_engine.run(study, table)).first_divergence

    assert {seed: check for seed in seeds if (check := disagreement(*make(seed)))} == {}


def test_more_neighbours_than_rows_against_live_r(python_engine, r_engine):
    step = Fit(name="all", formula="y ~ .", method="knn", arguments={"k": 47})
    study, table = Study(seed=1, steps=[Split(), step]), lattice(1, 57)
    ours, theirs = (
        e.run(study, table).values("all", "prediction") for e in (python_engine, r_engine)
    )
    assert np.array_equal(ours, theirs)


def awkward_columns(seed):
    """Ties, a spike that leaves loess no window, skew, gaps, a constant, and up to two factors."""
    source = np.random.RandomState(seed)
    n = source.choice([16, 30, 100, 400])
    z = source.normal(size=(7, n))
    table = pd.DataFrame(
        {
            "plain": z[0] * 10.0 ** source.randint(-8, 9),
            "tied": np.round(z[1] * n / 15),
            "spike": np.where(source.uniform(size=n) < source.uniform(0.5, 0.8), 0, abs(z[2])),
            "skewed": np.exp(3 * z[3]),
            "gaps": np.where(source.uniform(size=n) < 0.2, np.nan, z[4]),
            "few": np.sign(z[5]) + (z[5] > 1),
            "flat": 0.1,
        }
    )
    for name in ["f1", "f2"][: seed % 3]:
        table[name] = np.array(list("abc"))[source.randint(0, 3, n)]
    return table.assign(y=np.sin(z[:6]).sum(axis=0) + z[6])


def in_r(code, tables, folder):
    """What `code` gives for each table, which it knows as `d`."""
    for number, table in enumerate(tables):
        table.to_csv(folder / f"{number:04}.csv", index=False, float_format=float.hex)
    script = f"""for (file in dir(pattern = "csv$")) {{
        d <- read.csv(file, stringsAsFactors = TRUE)
        cat(sprintf("%.17g", {code}), "\n")
    }}"""
    (folder / "script.R").write_text(script)
    done = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [np.array(line.replace("NA", "nan").split(), float) for line in done.stdout.splitlines()]


@seeds(12, 300)
@pytest.mark.usefixtures("r_engine")
def test_the_filter_against_live_r(seeds, tmp_path):
    # R stops at the t value of a constant, and gives nonsense for a table with just one factor.
    code = """c(
        caret::filterVarImp(d[names(d) != "y"], d$y, nonpara = TRUE)$Overall,
        sapply(d[1:7], function(x) if (sd(x, TRUE))
            caret::filterVarImp(data.frame(x), d$y)$Overall else NA))"""
    cases = [awkward_columns(seed) for seed in seeds]
    for seed, table, theirs in zip(seeds, cases, in_r(code, cases, tmp_path), strict=True):
        x, y = table.drop(columns="y"), table["y"]
        ours = [*filter_var_imp(x, y, nonpara=True), *filter_var_imp(x.iloc[:, :7], y)]
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9, err_msg=f"seed {seed}")


@pytest.mark.usefixtures("r_engine")
def test_the_filter_scores_the_columns_behind_a_formula(tmp_path):
    table, formula = tables.terms()[["u", "k", "f", "o", "y"]], "log(y) ~ sqrt(u) + k:f + o"
    table.loc[::9, "u"] = np.nan
    code = f"""caret::varImp(
        caret::train({formula}, d, method = "lm", na.action = na.omit,
            trControl = caret::trainControl("none")),
        useModel = FALSE)$importance[c("u", "k", "f", "o"), ]"""
    fit = train(formula, table, "lm", control=TrainControl("none"), na_action="omit")
    with pytest.raises(InputError, match="rows that were omitted"):
        var_imp(fit, use_model=False)
    ours = var_imp(fit, use_model=False, data=table)[["u", "k", "f", "o"]]
    np.testing.assert_allclose(ours, in_r(code, [table], tmp_path)[0], rtol=0, atol=1e-9)
