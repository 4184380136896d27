"""`pre_process` and its helpers against live R, bit for bit, on synthetic and real tables."""

import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info

from parity_tests import tables
from pyref.caret import pre_process
from pyref.caret.dummies import dummy_vars
from pyref.caret.screening import find_correlation, find_linear_combos, near_zero_var
from pyref.core.errors import InputError, PyrefWarning

# Numbers cross as hexadecimal text, which loses nothing.
PRELUDE = """
suppressMessages(library(caret))
answer <- function(name, value) {
  value <- tryCatch(as.data.frame(suppressWarnings(value)), error = function(e) NULL)
  if (is.null(value)) return()
  value <- Filter(Negate(is.factor), value)
  value[] <- lapply(value, function(column) sprintf("%a", as.double(column)))
  write.csv(value, paste0(name, ".csv"))
}
cat(extSoftVersion()[["BLAS"]])
"""
SEEDS = [
    pytest.param(range(40), id="quick"),
    pytest.param(range(40, 400), id="wide", marks=pytest.mark.full),
]


def in_r(value):
    if isinstance(value, pd.DataFrame):
        columns = ", ".join(f"`{name}` = {in_r(column)}" for name, column in value.items())
        return f"data.frame({columns}, check.names = FALSE)"
    if isinstance(getattr(value, "dtype", None), pd.CategoricalDtype):
        levels, is_ordered = in_r(list(value.cat.categories)), in_r(value.cat.ordered)
        return f"factor({in_r(list(value))}, {levels}, ordered = {is_ordered})"
    if isinstance(value, pd.Series | list):
        return f"c({', '.join(map(in_r, value))})"
    if isinstance(value, dict):
        camel = {name: name[0] + name.title().replace("_", "")[1:] for name in value}
        return "".join(f", {camel[name]} = {in_r(given)}" for name, given in value.items())
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, str):
        return repr(value)
    return "NULL" if value is None else "NA_real_" if np.isnan(value) else float(value).hex()


@pytest.fixture
def ask_r(r_engine, tmp_path):
    """Evaluates R expressions to tables, with None for an error. Says if both share one BLAS."""

    def read(path):
        if not path.exists():
            return None
        text = pd.read_csv(path, index_col=0, dtype=str).fillna("nan")
        numbers = text.map(float.fromhex).astype(float)
        return numbers.rename(columns=lambda name: name.replace("`", ""))

    def ask(expressions):
        calls = (f"answer({i}, {expression})\n" for i, expression in enumerate(expressions))
        (tmp_path / "ask.R").write_text(PRELUDE + "".join(calls))
        run = subprocess.run(["Rscript", "ask.R"], cwd=tmp_path, capture_output=True, check=True)
        ours = [Path(library["filepath"]).resolve() for library in threadpool_info()]
        answers = [read(tmp_path / f"{i}.csv") for i in range(len(expressions))]
        return answers, Path(run.stdout.decode().splitlines()[0]).resolve() in ours

    return ask


def or_none(function, *arguments, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PyrefWarning)
        try:
            return function(*arguments, **options)
        except InputError:
            return None


def agree(ours, theirs, tolerance=0.0):
    if ours is None or theirs is None:
        return ours is theirs
    ours = pd.DataFrame(ours).select_dtypes(exclude="category").astype(float)
    return (list(ours), len(ours)) == (list(theirs), len(theirs)) and np.allclose(
        ours, theirs, rtol=0, atol=tolerance, equal_nan=True
    )


def awkward(source, gaps):
    """Synthetic columns that are skewed, signed, tied, rare, constant, copied or summed."""
    n = source.choice([12, 40, 90])
    a, b = source.lognormal(size=n), source.randint(1, 5, n) * 1.0
    columns = {
        "skewed": a,
        "close": a + source.uniform(size=n),
        "signed": source.normal(size=n) ** 3,
        "high": 30 - source.gamma(2, size=n),
        "tied": b,
        "grid": source.randint(0, 3, n) / 10,
        "binary": source.randint(0, 2, n) * 1.0,
        "rare": np.arange(n) // (n - 1) * 1.0,
        "flat": np.full(n, 0.7),
        "copy": b * 0.3,
        "sum": a + b,
        "kind": pd.Categorical(source.choice(["p", "q"], n)),
    }
    # One column always gets past the filters. Where none does, R fails in some steps and we do not.
    names = ["skewed", *source.permutation(list(columns)[1:])[: source.randint(1, 12)]]
    table = pd.DataFrame(columns)[source.permutation(names)]
    return table.mask(source.uniform(size=table.shape) < gaps)


def random_recipe(source):
    choices = [
        [[], ["zv"], ["nzv"], ["zv", "corr"], ["nzv", "corr"], ["corr"]],
        [[], ["BoxCox"], ["YeoJohnson"], ["YeoJohnson", "BoxCox"]],
        [[], ["center"], ["scale"], ["range"]],
        [[], ["medianImpute"], ["knnImpute"], ["knnImpute"]],
        [[], [], ["pca"], ["spatialSign"], ["pca", "spatialSign"]],
    ]
    options = {
        "freq_cut": 1.3,
        "unique_cut": 30,
        "cutoff": 0.4,
        "fudge": 0.45,
        "num_unique": 5,
        "range_bounds": [-1, 0.3],
        "k": int(source.randint(1, 8)),
        "knn_summary": "median",
        "thresh": 0.7,
        "pca_comp": int(source.randint(1, 5)),
    }
    steps = [step for group in choices for step in group[source.randint(len(group))]]
    return steps or ["center"], {name: v for name, v in options.items() if source.uniform() < 0.3}


def check_recipes(ask_r, jobs):
    """Each job learns from all but the last three rows of a table, and transforms it all."""
    answers, shares_blas = ask_r(
        [
            f"{{x <- {in_r(x)}; predict(preProcess(head(x, -3), {in_r(steps)}{in_r(options)}), x)}}"
            for x, steps, options in jobs
        ]
    )
    faults = {}
    for i, ((x, steps, options), theirs) in enumerate(zip(jobs, answers, strict=True)):
        learned = or_none(pre_process, x[:-3], steps, **options)
        ours = learned and or_none(learned.predict, x)
        if not agree(ours, theirs, 1e-9 if "pca" in steps and not shares_blas else 0.0):
            faults[i] = (steps, options, list(x), ours is None, theirs is None)
    assert faults == {}
    assert sum(answer is not None for answer in answers) > len(jobs) / 2


@pytest.mark.parametrize("seeds", SEEDS)
def test_random_recipes(seeds, ask_r):
    sources = map(np.random.RandomState, seeds)
    check_recipes(ask_r, [(awkward(s, s.choice([0, 0.05])), *random_recipe(s)) for s in sources])


@pytest.mark.full
def test_real_tables_with_gaps_made_in_them(ask_r, r_engine, if_available):
    with if_available():
        real = [tables.turkish().select_dtypes("number")]
    real += [r_engine.dataset(*where) for where in tables.SHIPPED_BY_R.values()]
    source = np.random.RandomState(0)
    holed = [x.astype(float).mask(source.uniform(size=x.shape) < 0.02) for x in real]
    check_recipes(ask_r, [(x, *random_recipe(source)) for x in real + holed for _ in range(8)])


@pytest.mark.full
def test_neighbours_that_tie(ask_r):
    jobs = []
    for source in map(np.random.RandomState, range(30)):
        x = pd.DataFrame(source.randint(0, source.randint(2, 9), (200, source.randint(3, 7))) * 1.0)
        gaps = (source.uniform(size=x.shape) < 0.15) & (x.columns > 0)
        steps = ["knnImpute", "range"][: source.randint(1, 3)]
        jobs.append((x.mask(gaps).add_prefix("x"), steps, {"k": int(source.randint(1, 9))}))
    check_recipes(ask_r, jobs)


@pytest.mark.parametrize("seeds", SEEDS)
def test_screening(seeds, ask_r):
    jobs = []
    for source in map(np.random.RandomState, seeds):
        x = awkward(source, 0.05).drop(columns="kind", errors="ignore")
        cuts = {"freq_cut": source.choice([1.2, 19]), "unique_cut": source.choice([10, 40])}
        call = f"nearZeroVar({in_r(x)}, saveMetrics = TRUE{in_r(cuts)})"
        jobs.append((call, near_zero_var(x, save_metrics=True, **cuts)))

        matrix = x.corr()
        options = {"cutoff": source.choice([0.1, 0.3, 0.9]), "exact": source.uniform() < 0.6}
        found = or_none(find_correlation, matrix, **options)
        call = f"list(i = findCorrelation(unname(as.matrix({in_r(matrix)})){in_r(options)}))"
        jobs.append((call, None if found is None else {"i": found + 1}))

        weights = source.randint(-1, 2, (4, 8)) * (source.uniform(size=(4, 8)) < 0.7)
        x = pd.DataFrame(source.normal(size=(source.choice([2, 3, 20]), 4)) @ weights)
        combos, remove = find_linear_combos(x)
        call = f"list(i = unlist(findLinearCombos({in_r(x)}), use.names = FALSE))"
        jobs.append((call, {"i": np.concatenate([*combos, remove]) + 1}))
    answers, _ = ask_r([call for call, _ in jobs])
    assert [i for i, (_, ours) in enumerate(jobs) if not agree(ours, answers[i])] == []


def test_dummies(ask_r):
    x = tables.terms(n=30).assign(h=tables.factors(n=30)["soil"])
    x = x.assign(**{"a b": x["g"].cat.rename_categories(["m", "n"])})
    x.loc[3, ["u", "g"]], x.loc[5, "o"] = np.nan, np.nan
    formulas = [
        *("~ .", "y ~ .", "~ . - 1", "~ o + g - 1", "~ g * h", "~ g:h", "~ u:g + o * flag"),
        *("log(y) ~ factor(k) + log(u) + h", "~ (f + g + u)^2", "~ h / g"),
    ]
    settings = [{}, {"full_rank": True}, {"sep": "_"}, {"sep": None}, {"levels_only": True}]
    jobs = [(formula, options) for formula in formulas for options in settings]
    answers, _ = ask_r(
        [f"{{x <- {in_r(x)}; predict(dummyVars({f}, x{in_r(options)}), x)}}" for f, options in jobs]
    )
    for (formula, options), theirs in zip(jobs, answers, strict=True):
        ours = dummy_vars(formula, x, **options).predict(x)
        assert agree(ours, theirs, 1e-12), (formula, options, list(ours), list(theirs))
