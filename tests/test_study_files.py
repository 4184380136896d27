import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
import typer

from pyref import MatlabRandom, RRandom
from pyref.caret import TrainControl, create_data_partition, train
from pyref.cli.run import run
from pyref.core.errors import InputError
from pyref.core.paths import bundled
from pyref.models import FitNet
from pyref.parity.splits import splits_csv
from pyref.parity.study_files import read_study
from pyref.parity.study_scores import scores
from pyref.protocol import Control, Train

FORMATS = Path(__file__).with_name("formats")
STUDY = """version = 1
seed = 5
formula = "Cu ~ N60 + wn"
[data]
file = "soil.csv"
[split]
train = 0.75
[resampling]
method = "cv"
number = 3
[models.forest]
method = "rf"
grid.mtry = [1, 2]
options.ntree = 10
"""
NETWORK = STUDY.split("[resampling]")[0] + '[models.net]\nmethod = "fitnet"\n'
ODD_MODEL = "[models.'$\\odd$']\nmethod = 'lm'\n"
IMPORTING = STUDY.replace("train = 0.75", 'file = "splits.csv"').replace("number = 3\n", "")


@pytest.fixture
def write(tmp_path, soil):
    soil.to_csv(tmp_path / "soil.csv", index=False)

    def write(text, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.csv").write_text(content, encoding="utf-8")
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        return tmp_path / "study.toml"

    return write


def test_version_1_keeps_its_meaning():
    file = read_study(FORMATS / "study-v1.toml")
    split, _, forest, _, boosting = file.study.steps
    control = Control(
        method="repeatedcv", number=3, repeats=2, search="grid", selection_function="oneSE"
    )
    shared = {"formula": "y ~ .", "control": control, "metric": "MAE"}
    assert (file.study.seed, file.study.sample_kind) == (7, "Rounding")
    assert (split.p, split.stratify_by) == (0.8, "soil")
    assert forest == Train(
        name="forest", method="rf", interface="xy", tune_length=2, arguments={"ntree": 10}, **shared
    )
    grid = {"n.trees": [5, 10], "interaction.depth": [1], "shrinkage": [0.1], "n.minobsinnode": [2]}
    assert boosting == Train(
        name="boosting",
        method="gbm",
        pre_process=["center", "scale"],
        tune_grid=grid,
        arguments={"bag_fraction": 0.9},
        **shared,
    )
    factors = file.table.select_dtypes("category").items()
    assert {name: (list(f.cat.categories), f.cat.ordered) for name, f in factors} == {
        "soil": (["clay", "none", "silt"], False),
        "zone": (["2", "10"], False),
        "grade": (["low", "high"], True),
    }
    assert file.table["wet"].tolist()[:3] == [True, True, False]
    assert [note.text for note in file.notes] == ["Dropped 1 of 40 rows as incomplete: line 10."]


def test_the_docs_show_the_shipped_example():
    page = (FORMATS.parents[1] / "docs" / "study-files.md").read_text(encoding="utf-8")
    assert bundled("synthetic", "spt-study.toml").read_text(encoding="utf-8") in page


def test_a_study_gives_what_the_same_calls_give(write, soil, python_engine):
    file = read_study(write(STUDY.replace("0.75", "0.75\nstratify = true")))
    found = scores(file, python_engine.run(file.study, file.table)).loc["forest"]
    rows = create_data_partition(soil["Cu"], p=0.75, rng=RRandom(5))
    control, test = TrainControl("cv", number=3), soil.drop(soil.index[rows])
    grid = {"mtry": [1, 2]}
    fit = train("Cu ~ N60 + wn", soil.iloc[rows], control=control, tune_grid=grid, ntree=10, rng=5)
    assert found["Resampled RMSE"] == fit.results["RMSE"].min()
    assert found["MAE"] == pytest.approx((fit.predict(test) - test["Cu"]).abs().mean())


def test_a_network_without_a_split_is_fitnet_from_the_seed(write, soil, python_engine):
    file = read_study(write(NETWORK.replace("[split]\ntrain = 0.75\n", "")))
    found = scores(file, python_engine.run(file.study, file.table)).loc["net"]
    net = FitNet(random_state=MatlabRandom(5)).fit(soil[["N60", "wn"]], soil["Cu"])
    test = soil.iloc[net.record_.test_ind]
    assert found["RMSE"] ** 2 == pytest.approx(((net.predict(test) - test["Cu"]) ** 2).mean())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "line 1, key version: .*Update pyref"),
        ("version = 1", "", "key version: .*Begin the file with"),
        ("seed = 5", "sead = 5", "line 2, key sead: .*Did you mean 'seed'"),
        ("seed = 5", 'seed = "5"', "line 2, key seed: .*whole number"),
        ("seed = 5", "", "key seed: It is missing"),
        ("seed = 5", "seed = 5\npreprocess = 'centre'", "line 3, key preprocess: .*'center'"),
        ("seed = 5", "seed = 5\nsampler = 'MATLAB'", "line 13, key models.forest.method: .*own"),
        ("N60 + wn", "N60 + Wn", "line 3, key formula: .*Did you mean 'wn'"),
        ("N60 + wn", "system(wn)", "line 3, key formula: Unknown function"),
        ('"Cu ~', '"kind ~', "line 3, key formula: .*categorical"),
        ('"soil.csv"', '"sand.csv"', "line 5, key data.file: .*does not exist"),
        ('"soil.csv"', "soil.csv", "line 5.*quotation marks"),
        ("[split]", "seed = 1\n[split]", "line 6, key data.seed: It belongs at the top"),
        (
            'wn"\n[data]',
            "kind\"\n[data]\nlevels.kind = ['clay', 'silt']",
            r"data.levels.kind: .*line \d+: 'peat'",
        ),
        ("0.75", "75", "line 7, key split.train: .*such as 0.8"),
        ("0.75", "0.001", "line 7, key split.train: .*some, but not all"),
        ("0.75", "0.75\nvalidation = 0.1", "line 8, key split.validation: Remove it"),
        ('"cv"', '"CV"', "line 9, key resampling.method: .*'cv'"),
        ("number = 3", "repeats = 3", "key resampling: .*'repeatedcv'"),
        ("number = 3", "p = 0.5", "line 10, key resampling.p: Remove it"),
        ("[models.forest]", "[[models]]", r"line 11, key models: .*\[models.forest\]"),
        ("[models.forest]", "[models.split]", "line 11, key models.split: .*taken"),
        ('"rf"', '"RF"', "line 12, key models.forest.method: .*Did you mean 'rf'"),
        ("grid.mtry", "grid.mtri", "line 13, key models.forest.grid: .*Did you mean 'mtry'"),
        ("[1, 2]", "'1:2'", "line 13, key models.forest.grid.mtry: .*List numbers"),
        ("options.ntree", "ntree", "line 14, key models.forest.ntree: Write options.ntree"),
        ("options.ntree", "options.ntrees", "line 14, .*Did you mean 'ntree'"),
        ("options.ntree", "options.mtry", "line 14, .*write grid.mtry"),
        ("options.ntree", "restarts", "line 14, .*rf does not take it"),
        ("options.ntree = 10", "formula = 'wn ~ N60'", "line 14, .*Keep the study's response"),
        ("seed = 5", "a." * 20_000 + "a = 1", "line 2: a key may have 10 parts"),
        ("seed = 5", "seed = " + "[" * 5000, "nests its brackets too deeply"),
        ("seed = 5", "#" * 100_001, "the limit is 100 kB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_gets_its_key_line_and_fix(write, old, new, message):
    assert STUDY.count(old) == 1
    with pytest.raises(InputError, match=message):
        read_study(write(STUDY.replace(old, new)))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("a,Cu\n1,2\n,3\n4,5\n", "'a' has 1 missing .* line 3.*drop_incomplete"),
        ("a,Cu\n1,2\nsoft,3\n4,5\n", r"line 3, column 'a': 'soft'.*factors = \["),
        ('"",a,Cu\n1,1,2\n2,5,3\n3,4,5\n', r'row names.*ignore = \["#1"\]'),
        ("a,Cu\nclay,2\nsilt,3\nClay,5\n", "'Clay' in line 4 and 'clay' in line 2"),
        ("a,Cu\np,2\nq,3\nTotal,5\n", "line 4: the row 'Total' looks like a summary"),
    ],
)
def test_a_fault_in_the_data_gets_its_line(write, table, message):
    with pytest.raises(InputError, match=message):
        read_study(write(STUDY.replace("N60 + wn", "."), soil=table))


def test_a_workbook_reads_as_its_csv_does(write, soil, tmp_path):
    expected = read_study(write(STUDY)).table
    with pd.ExcelWriter(tmp_path / "soil.xlsx") as book:
        for name in ("old", "new"):
            soil.to_excel(book, sheet_name=name, index=False)
    with pytest.raises(InputError, match='Choose one with sheet = "NAME"'):
        read_study(write(STUDY.replace("csv", "xlsx")))
    found = read_study(write(STUDY.replace('csv"', 'xlsx"\nsheet = "new"'))).table
    pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize(
    "text",
    [
        STUDY,
        STUDY.replace('"cv"', '"boot"'),
        STUDY.replace('"cv"\nnumber = 3', '"LOOCV"'),
        NETWORK + '[models.svr]\nmethod = "svr"\n',
    ],
    ids=["cv", "boot", "LOOCV", "network"],
)
def test_exported_splits_give_the_same_numbers(text, write, python_engine):
    drawing = read_study(write(text))
    drawn = python_engine.run(drawing.study, drawing.table)
    exported = splits_csv(drawing.splits_in(drawn))
    given = read_study(write(text.replace("train = 0.75", 'file = "s.csv"'), s=exported))
    again = python_engine.run(given.study, given.table)
    assert splits_csv(given.splits_in(again)) == exported
    pd.testing.assert_frame_equal(scores(given, again), scores(drawing, drawn), check_exact=True)


@pytest.mark.parametrize(
    ("header", "key", "base"),
    [("row_from_0", "", 0), ("Row_From_1", "", 1), ("row", "index_base = 1\n", 1)],
)
def test_the_index_base_is_the_one_stated(write, header, key, base):
    lines = [f"resample;role;{header}", "split;test;2", "A;test;1", "A;Test;4"]
    text = IMPORTING.replace("[resampling]", f"{key}[resampling]")
    splits = read_study(write(text, splits="\n".join(lines))).splits
    assert splits.test.tolist() == [2 - base]
    assert splits.training[splits.folds[0].held_out].tolist() == [1 - base, 4 - base]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("row split,train,1", "does not say whether its rows count from 1"),
        ("row_from_1 split,train,0", "line 2.*run from 1 to 80"),
        ("row_from_0 split,train,80", "line 2.*run from 0 to 79"),
        ("row_from_1 split,train,1.5", "line 2.*none of the table's rows"),
        ("row_from_1 split,fit,1", "line 2.*not train, validation or test"),
        ("row_from_1 split,train,1 split,test,1", "line 3.*in the split twice"),
        ("row_from_1 split,train,1 split,test,2", "row 3 has no role"),
        ("row_from_1 split,test,1 A,test,1", r"line 3.*rows\[index\]"),
        ("row_from_1 A,train,1 A,test,1", "line 3.*both fitted and held out"),
        ("row_from_1 split,validation,1", "caret has no use for"),
    ],
)
def test_a_fault_in_the_splits_gets_its_line(write, lines, message):
    with pytest.raises(InputError, match=f"line 7, key split.file: .*{message}"):
        read_study(write(IMPORTING, splits="resample,role," + lines.replace(" ", "\n") + "\n"))


def test_run_prints_and_writes_the_scores(write, tmp_path, capsys):
    app, path = typer.Typer(), write('title = "<b>[red]"\n' + STUDY + ODD_MODEL)
    app.command()(run)
    options = ["--out", str(tmp_path / "out"), "--export-splits", str(tmp_path / "s.csv")]
    app([str(path), *options], standalone_mode=False)
    findings = json.loads((tmp_path / "out" / "results.json").read_text(encoding="utf-8"))
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    rmse = f"{findings['scores']['forest']['RMSE']:#.4g}"
    assert re.search(rf"<b>\[red\].*forest.*{rmse}", capsys.readouterr().out, re.DOTALL)
    assert rmse in page
    assert "<b>" not in page
    test = pd.read_csv(tmp_path / "s.csv").query("resample == 'split' and role == 'test'")
    assert (test["row_from_1"] + 1).tolist() == findings["test_lines"]


def test_with_no_test_rows_there_are_no_test_scores(write, tmp_path):
    run(write(STUDY.replace("[split]\ntrain = 0.75\n", "")), out=tmp_path, jobs=1)
    found = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))["scores"]["forest"]
    assert (found["Test rows"], found["RMSE"]) == (0, "nan")
    assert found["Resampled RMSE"] > 0


def test_run_never_replaces_an_input(write, tmp_path):
    path = write(STUDY)
    with pytest.raises(InputError, match="Choose another --export-splits"):
        run(path, out=tmp_path, export_splits=tmp_path / "soil.csv")
    shutil.copy(tmp_path / "soil.csv", tmp_path / "results.json")
    with pytest.raises(InputError, match="would replace an input"):
        run(write(STUDY.replace("soil.csv", "results.json")), out=tmp_path)


WEIGHTED = STUDY.split("[models")[0] + '[models.line]\nmethod = "lm"\nweights = "wn"\n'
SLICED = WEIGHTED.replace(
    '"cv"\nnumber = 3', '"timeslice"\ninitial_window = 60\nhorizon = 5\nskip = 6'
)


def test_weights_and_time_slices_reach_train_and_survive_export(write, soil, python_engine):
    text = SLICED.replace("[split]\ntrain = 0.75\n", "").replace("N60 + wn", "N60")
    file = read_study(write(text))
    results = python_engine.run(file.study, file.table)
    control = TrainControl("timeslice", initial_window=60, horizon=5, skip=6)
    fit = train("Cu ~ N60", soil, "lm", weights=soil["wn"], control=control)
    assert results.values("line", "resample", "RMSE") == pytest.approx(fit.resample["RMSE"])

    imported = text + '[split]\nfile = "splits.csv"\n'
    file = read_study(write(imported, splits=splits_csv(file.splits_in(results))))
    again = python_engine.run(file.study, file.table)
    assert again.values("line", "resample", "RMSE") == pytest.approx(fit.resample["RMSE"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WEIGHTED.replace("N60 + wn", "."), "dot makes a predictor of the weights, 'wn'"),
        (WEIGHTED.replace('= "wn"', '= "w"'), "Did you mean 'wn'"),
        (WEIGHTED.replace('= "wn"', '= "kind"'), "should be numeric"),
        (WEIGHTED.replace('"lm"', '"earth"'), "earth takes no case weights"),
        (WEIGHTED.replace('"lm"', '"ranger"'), "nearest that it has is 'rf'"),
        (WEIGHTED.replace('"cv"\nnumber = 3', '"oob"'), "lm has no out-of-bag scores"),
        (SLICED, "timeslice needs the rows in order"),
    ],
)
def test_mistakes_in_weights_and_resampling(write, text, message):
    with pytest.raises(InputError, match=message):
        read_study(write(text))
