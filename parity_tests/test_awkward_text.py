"""Any name, level, path and value reaches live R and Octave as it is."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pyref.core.errors import PyrefWarning
from pyref.parity import compare
from pyref.parity.study_checks import verify_study
from pyref.parity.study_files import read_study
from pyref.protocol import Control, Fit, Partition, Split, Study, Train

TRAPS = [
    *("a b", "`", "a`b`c", "\\", "a\\nb", "a\nb", "\t", "it's", '"', "σ’v", "深さ", "عمق", "😀"),
    *("~", ".", "...", "..1", ".outcome", "NA", "TRUE", "if", "1", "x:y", "(Intercept)", "%d"),
    *("q()", "#", "$", "\\1", "\u202e", "factor", "y", "x", "pyref_1_", " "),
]
texts = st.sampled_from(TRAPS) | st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1)
numbers = st.floats(-1e100, 1e100) | st.sampled_from([np.nan, -0.0, 5e-324, 0.1 + 0.2])


def quoted(name):
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def synthetic_table(names, levels, n=50):
    source = np.random.RandomState(0)
    a, b, codes = source.uniform(1, 2, n), source.uniform(1, 2, n), np.arange(n) % 3
    target = 3 * a - b * b + codes + source.normal(0, 0.1, n)
    columns = [a, b, pd.Categorical.from_codes(codes, levels), target]
    return pd.DataFrame(dict(zip(names, columns, strict=True)))


def models_of(names):
    a, b, factor, target = map(quoted, names)
    dot, once = f"{target} ~ .", {"control": Control(method="none"), "pre_process": ["center"]}
    return [
        Split(stratify_by=names[2]),
        Fit(name=names[0] + "!", formula=f"{target} ~ {a} * {factor} + log({b})", method="lm"),
        Fit(name="earth", formula=dot, method="earth"),
        Fit(name="gbm", formula=dot, method="gbm", arguments={"n_minobsinnode": 2, "n_trees": 5}),
        Train(name="lm", formula=dot, method="lm", **once),
        Train(name="xy", formula=dot, method="lm", interface="xy", **once),
        Train(name="rf", formula=dot, method="rf", arguments={"ntree": 5}, **once),
    ]


def check_names(names, levels, python_engine, r_engine):
    table, study = synthetic_table(names, levels), Study(seed=1, steps=models_of(names))
    with warnings.catch_warnings(action="ignore", category=PyrefWarning):
        ours, theirs = python_engine.run(study, table), r_engine.run(study, table)
    assert compare(ours, theirs).passed, str(compare(ours, theirs))
    terms = ["(Intercept)", *names[:2], *(names[2] + level for level in levels[1:])]
    assert theirs.values("lm", "terms", "names").tolist() == terms


@settings(max_examples=6)
@given(st.lists(texts, min_size=7, max_size=7, unique=True))
@example(["a`b", "c\\n\nd", "土 \"'", "σ (kPa)", "z`", "\\", "é\n"])
@example([".outcome", "if", "NA", "~", "NA", "", "1"])
def test_any_names_and_levels_reach_rs_models(python_engine, r_engine, words):
    check_names(words[:4], words[4:], python_engine, r_engine)


@pytest.mark.full
@pytest.mark.parametrize("first", range(len(TRAPS)))
def test_each_trap_in_each_place(first, python_engine, r_engine):
    words = (TRAPS * 2)[first : first + 7]
    check_names(words[:4], words[4:], python_engine, r_engine)


@pytest.mark.parametrize(
    "formula",
    ["目標 ~ σ.1 + if\n + factor(é)", "目標 ~ . - é", "目標 ~ `σ.1` + I(`if`^2) + `a\\tb`"],
)
def test_other_spellings_in_a_formula(formula, python_engine, r_engine):
    table = synthetic_table(["σ.1", "if", "é", "目標"], ["b", "a", "c"])
    table["a\tb"] = np.arange(50.0) % 7
    if "-" in formula:
        table.loc[3, "é"] = np.nan
    step = Train(name="lm", formula=formula, method="lm", control=Control(method="none"))
    study = Study(seed=1, steps=[step])
    assert compare(python_engine.run(study, table), r_engine.run(study, table)).passed


@pytest.mark.parametrize(("name", "stream"), [("r", "R"), ("octave", "MATLAB")])
def test_every_bit_gap_and_level_survives(name, stream, request):
    engine = request.getfixturevalue(f"{name}_engine")

    @settings(max_examples=12)
    @given(st.lists(texts, min_size=7, max_size=7, unique=True), st.data())
    def check(words, data):
        def column(values):
            return data.draw(st.lists(values, min_size=6, max_size=6))

        floats, codes = column(numbers), column(st.integers(-1, 2))
        counts = column(st.none() | st.integers(-(2**53), 2**53))
        flags = [True, *column(st.none() | st.booleans())[1:]]
        columns = [
            floats,
            pd.Categorical.from_codes(codes, words[4:], ordered=data.draw(st.booleans())),
            pd.array(counts, "Int64"),
            pd.array(flags, "boolean"),
        ]
        table = pd.DataFrame(dict(zip(words[:4], columns, strict=True)))
        back = engine.run(Study(seed=1, stream=stream, steps=[]), table).values("data", "table")
        sent = np.array([floats, [c + 1 or None for c in codes], counts, flags], float).ravel()
        assert list(map(float.hex, back.tolist())) == list(map(float.hex, sent.tolist()))

    check()


def test_r_folds_by_the_labels_themselves(python_engine, r_engine):
    table = synthetic_table(["a", "b", "soil type", "y"], ["soft clay", "Peat", "gravel (dry)"])
    step = Partition(name="p", function="create_folds", column="soil type", arguments={"k": 4})
    study = Study(seed=1, steps=[step])
    assert compare(python_engine.run(study, table), r_engine.run(study, table)).passed


@pytest.mark.parametrize(
    ("name", "methods"), [("r", ["lm", "svmRadial", "svr"]), ("octave", ["fitnet", "svr"])]
)
def test_a_study_file_with_awkward_paths_and_names(name, methods, request, tmp_path):
    folder = tmp_path / "a b'c\"d`e\\f\nπ $x"
    folder.mkdir()
    names = ["深さ `m`", "c\\u\n(kPa)'", "id", 'σ "v"']
    synthetic_table(names, ["p", "q", "r"]).to_csv(folder / "ğ '\"`.csv", index=False)
    formula = f"{quoted(names[3])} ~ {quoted(names[0])} + {quoted(names[1])}"
    lines = [
        f"version = 1\nseed = 3\nformula = {json.dumps(formula, ensure_ascii=False)}",
        f"data.file = {json.dumps('ğ ' + chr(39) + chr(34) + '`.csv')}\nsplit.train = 0.7",
        'resampling = {method = "cv", number = 2}' * (name == "r"),
        *(f'[models."{method} `\'β\\""]\nmethod = "{method}"' for method in methods),
    ]
    (folder / "s t.toml").write_text("\n".join(lines), encoding="utf-8")
    engines = {name: request.getfixturevalue(f"{name}_engine")}
    verification = verify_study(read_study(folder / "s t.toml"), engines)
    assert verification.passed, [finding.detail for finding in verification.findings]
    assert len(verification.findings) == len(methods)
