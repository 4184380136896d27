"""What the translation of files, dplyr and plots must refuse, leave out or keep safe."""

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyref import r
from pyref.core.decimals import base_number, fread_number, readr_number
from pyref.core.errors import InputError
from pyref.migrate.options import Options
from pyref.migrate.r import translate
from pyref.migrate.translation import Status


@pytest.fixture
def translated(tmp_path):
    (tmp_path / "a.csv").write_text("x,y,g\n1,2.5,u\n3,4.5,v\n")

    def run(script):
        text = f'd <- read.csv("a.csv")\n{script}'
        return translate(text, Options(tmp_path / "old.R", tmp_path / "new.py"))

    return run


@pytest.mark.parametrize(
    "script",
    [
        "ggplot(d, aes(x, y)) + geom_jitter()",
        'ggplot(d, aes(x, y)) + geom_point(position = "jitter")',
        "ggplot(d, aes(x, y)) + geom_text_repel(aes(label = g))",
        "d %>% sample_n(1) %>% kable()",
        "d$x %>% sample %>% kable",
        "kable(sapply(d, sample))",
        "plot(jitter(d$x), d$y)",
        "plot(Rtsne(d))",
        "noisy <- function(v) v + runif(1); k <- noisy(1); xyplot(y ~ noisy(x), d)",
        "h <- hist(d$x); k <- h$counts",
        'options(contrasts = c("contr.sum", "contr.poly"))',
        "knitr::opts_chunk$set(eval = FALSE)",
        "library(dplyr); library(plyr); s <- d %>% group_by(g) %>% summarise(m = mean(x))",
        "s <- d %>% mutate(m = mean(x), .by = g)",
        "s <- d %>% filter(x > 1, .by = g)",
        "s <- d %>% group_by(g); k <- s[1, 1]",
        "s <- d %>% sample_n(1, weight = x)",
        's <- fread("a.csv"); s[, z := x]',
        's <- read.csv("a.csv", blank.lines.skip = FALSE)',
        's <- readRDS("absent.rds")',
        "rm(d); k <- d",
        'write.csv(d, "b.csv"); setwd("other"); e <- read.csv("b.csv")',
    ],
)
def test_what_could_change_a_number_is_unsupported(translated, script):
    statuses = [each.status for each in translated(script).statements]
    assert statuses[-1] is Status.UNSUPPORTED
    assert statuses.count(Status.UNSUPPORTED) == 1


@pytest.mark.parametrize(
    "script",
    [
        'install.packages("caret")',
        "suppressWarnings(pacman::p_load(caret, dplyr, install = TRUE))",
        "knitr::opts_chunk$set(echo = TRUE)",
        "options(scipen = 999, stringsAsFactors = FALSE)",
        "setwd(dirname(rstudioapi::getActiveDocumentContext()$path))",
        "rm(list = ls())",
        "p <- xyplot(y ~ x, d)",
        "print(skim(d))",
        "sessionInfo()",
        'q("no")',
    ],
)
def test_what_changes_no_number_is_left_out_with_a_reason(translated, script):
    last = translated(script).statements[-1]
    assert last.status is Status.LEFT_OUT
    assert last.reason


def test_a_cluster_becomes_n_jobs(translated):
    source = translated(
        'cl <- makeCluster(3); registerDoParallel(cl)\nf <- train(y ~ x, d, method = "lm")'
    ).source
    assert "cl = 3\nn_jobs = cl" in source
    assert "n_jobs=n_jobs" in source


def test_a_chain_reads_as_pandas(translated):
    source = translated("e <- d %>% select(-g) %>% rename(z = x)").source
    assert "e = d.drop(columns=['g']).rename(columns={'x': 'z'})" in source


def test_a_missing_file_is_named_as_a_need(translated, tmp_path):
    assert translated('e <- read_csv("D:/x/b.csv")').needs == [f"Put b.csv in {tmp_path}."]


def test_an_input_is_never_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("x\n1\n")
    with pytest.raises(InputError, match="replace an input"):
        r.write_csv(r.read_csv(tmp_path / "a.csv"), "C:\\old\\a.csv")
    assert (tmp_path / "a.csv").read_text() == "x\n1\n"


@pytest.mark.parametrize("reader", ["read_csv", "read_tibble", "fread"])
@pytest.mark.parametrize(
    "text", ["x,y\n" + "1,2\n" * 6 + "1,2,3\n", 'x,y\n1,"a\n2,b\n', "Title\nx,y,z\n1,2,3\n", ""]
)
def test_a_file_of_which_r_would_lose_rows_is_refused(tmp_path, reader, text):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=r"bad\.csv"):
        getattr(r, reader)(tmp_path / "bad.csv")


def test_a_workbook_keeps_text_as_text(tmp_path):
    table = pd.DataFrame({"a b": ["=1+1", "x"], "n": [0.5, 2.0]})
    r.write_excel(table, tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"].data_type == "s"
    assert r.read_xlsx(tmp_path / "out.xlsx").to_dict("list") == {
        "a.b": ["=1+1", "x"],
        "n": [0.5, 2],
    }


@given(st.floats(1e-3, 1e15))
def test_every_reader_is_within_a_few_units_of_the_nearest_double(value):
    for number in (base_number, fread_number, readr_number):
        assert number(f"{value:.16e}") == pytest.approx(value, rel=1e-15)


def test_fread_asks_whether_a_row_with_gaps_is_the_header(tmp_path):
    (tmp_path / "titled.csv").write_text("Report,\nx,y\n1,2\n")
    with pytest.raises(InputError, match="Set header"):
        r.fread(tmp_path / "titled.csv")
