"""The readers and writers of translated scripts against live R, on synthetic files."""

import random
import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest

from parity_tests.r_tables import plain, run_r
from pyref import r

CELLS = [
    *("1d5", "1e", "1L", "0x1A", " 1", "1 ", "inf", "-Infinity", "nan", "NAN", " NA", "true", "T"),
    *(
        "True",
        "TRUE",
        "t",
        "1.",
        "+.5",
        ".",
        "-",
        "007",
        "-007",
        "00.5",
        "1_0",
        "1,234",
        "1,234.56",
    ),
    *("#N/A", "$5", "", "NA", "1E3", "a b", '"3"', '"a;b"', "0", "-0.0"),
]
FILES = {
    "cells": ";".join(f"c{i}" for i in range(2 * len(CELLS))) + "\n" + ";".join(CELLS * 2) + "\n"
    + ";".join(CELLS + ["2.5"] * len(CELLS)) + "\n",
    "names": "\ufeffa,a,,b c,1x,_y,if,a.1,é²,b.c, z \n1,2,3,4,5,6,7,8,9,10,11\n,,,,,,,,,,\n",
    "mixed": 'id,soil,wet,n\r\nB1,"clay, ""firm""",TRUE,3\r\n\r\nB2, sand ,FALSE,NA\r\nB3,,,5\r\n'
    'B4,"two\nlines",TRUE,-9\r\nB5,"NA",FALSE,7',
    "short": "a,b,c\n1,2\n3,4,5\n",
    "headless": "a,b\nr1,1,2\nr2,3,4\n",
    "numbered": '"","x"\n"7",1.5\n"3",2.5\n',
    "spaces": "# a remark\n  x   y\tz\n1 'a b' 2.5 # more\n\n2 it's 3  \n",
    "commas": "Title\nx;y\n1,5;a\n2,25;b\n",
    "bare": "1,2.5,a\n3,4.5,b\n",
    "levels": "g,n\nb,1\nC,2\n,3\na,4\n",
    "clean": "x|y|z\n1|2.5|a\nNA||\n3|1e3|NA\n",
    "late": "x,y\n" + "1,2\n" * 1500 + "1,?\n?,2\n" + "1,2\n" * 998,
}  # fmt: skip
READS = {
    'read.csv("cells", sep = ";")': lambda: r.read_csv("cells", sep=";"),
    'read_delim("cells", ";", trim_ws = TRUE)': lambda: r.read_tibble("cells", delim=";"),
    'fread("cells", sep = ";", dec = ".")': lambda: r.fread("cells", sep=";", dec="."),
    'read.csv("names")': lambda: r.read_csv("names"),
    'read_csv("names")': lambda: r.read_tibble("names"),
    'read.csv("mixed")': lambda: r.read_csv("mixed"),
    'read_csv("mixed")': lambda: r.read_tibble("mixed"),
    'read_csv("mixed", col_types = "_f?c")': lambda: r.read_tibble("mixed", col_types="_f?c"),
    'read_csv("mixed", na = "-9", n_max = 4)': lambda: r.read_tibble("mixed", na="-9", n_max=4),
    'read.csv("mixed", row.names = 1, stringsAsFactors = TRUE, na.strings = c("", "-9"))': (
        lambda: r.read_csv("mixed", row_names=1, strings_as_factors=True, na_strings=["", "-9"])
    ),
    'read.csv("mixed", colClasses = c(n = "factor", id = "NULL"), strip.white = TRUE, nrows = 3)': (
        lambda: r.read_csv(
            "mixed", col_classes={"n": "factor", "id": "NULL"}, strip_white=True, nrows=3
        )
    ),
    'read.csv("short")': lambda: r.read_csv("short"),
    'read.csv("headless")': lambda: r.read_csv("headless"),
    'read.csv("numbered")': lambda: r.read_csv("numbered"),
    'read.csv("numbered", row.names = 1)': lambda: r.read_csv("numbered", row_names=1),
    'read.table("spaces", header = TRUE)': lambda: r.read_table("spaces", header=True),
    'read.table("spaces")': lambda: r.read_table("spaces"),
    'read.csv2("commas", skip = 1)': lambda: r.read_csv("commas", sep=";", dec=",", skip=1),
    'read_csv2("commas", skip = 1)': (
        lambda: r.read_tibble("commas", delim=";", decimal_mark=",", skip=1)
    ),
    'fread("commas", skip = 1)': lambda: r.fread("commas", skip=1),
    'read.csv("bare", header = FALSE)': lambda: r.read_csv("bare", header=False),
    'read_csv("bare", col_names = FALSE)': lambda: r.read_tibble("bare", col_names=False),
    'fread("bare")': lambda: r.fread("bare"),
    'fread("levels", stringsAsFactors = TRUE)': lambda: r.fread("levels", strings_as_factors=True),
    'read.csv("levels", as.is = FALSE)': lambda: r.read_csv("levels", strings_as_factors=True),
    'fread("clean")': lambda: r.fread("clean"),
    'read_csv("late")': lambda: r.read_tibble("late"),
    'read.csv("numbers")': lambda: r.read_csv("numbers"),
    'read_csv("numbers")': lambda: r.read_tibble("numbers"),
    'fread("numbers")': lambda: r.fread("numbers"),
    'read_csv2("decimals")': lambda: r.read_tibble("decimals", delim=";", decimal_mark=","),
    'read_csv("grouped")': lambda: r.read_tibble("grouped"),
    'read_excel("book.xlsx")': lambda: r.read_excel("book.xlsx"),
    'read_excel("book.xlsx", na = c("-9", "x"))': lambda: r.read_excel("book.xlsx", na=["-9", "x"]),
    'read_excel("book.xlsx", skip = 2, col_names = FALSE, n_max = 2)': (
        lambda: r.read_excel("book.xlsx", skip=2, col_names=False, n_max=2)
    ),
    'read_excel("book.xlsx", range = "B2:C8")': lambda: r.read_excel("book.xlsx", range="B2:C8"),
}
TABLE = """data.frame(x = c(0.1 + 0.2, 1e5, NA, 1 / 3), n = c(1L, 100000L, 3L, 4L),
  b = c(TRUE, NA, FALSE, TRUE), s = c('a "b"', "c,d", NA, ""),
  f = factor(c("u", "v", NA, "u"), c("v", "u")))[c(4, 1:3), ]"""
WRITES = {
    "write.csv(table, FILE)": r.write_csv,
    "write.csv(table$x, FILE)": lambda x, file: r.write_csv(x["x"].to_numpy(), file),
    'write.csv2(table, FILE, na = "", row.names = FALSE)': (
        lambda x, file: r.write_csv(x, file, sep=";", dec=",", na="", row_names=False)
    ),
    "write.table(table, FILE)": r.write_table,
    'write.table(table, FILE, sep = "\\t", quote = FALSE, col.names = FALSE)': (
        lambda x, file: r.write_table(x, file, sep="\t", quote=False, col_names=False)
    ),
    "write_csv(table, FILE)": r.write_tidy,
    "fwrite(table, FILE)": lambda x, file: r.write_tidy(x, file, na="", digits=15),
}


def decimal_texts(count):
    chance = random.Random(1)
    for _ in range(count):
        digits = "".join(chance.choices("0123456789", k=chance.randint(1, 22)))
        point = chance.randint(0, min(len(digits), 15))
        zeros = "0" * chance.choice([0, 0, 3])
        text = f"{chance.choice(['', '-'])}{int(digits[:point] or 0)}.{zeros}{digits[point:]}"
        yield text + (f"e{chance.randint(-40, 40)}" if chance.random() < 0.2 else "")


@pytest.fixture(scope="module")
def live(r_engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    numbers = list(decimal_texts(30_000))
    grouped = [
        f'"{float(text):,.{n % 6}f}"' for n, text in enumerate(numbers[:900]) if "e" not in text
    ]
    more = {
        "numbers": "\n".join(["x", *numbers, ""]),
        "decimals": "\n".join(["x", *numbers[:500], ""]).replace(".", ","),
        "grouped": "\n".join(["x", *grouped, ""]),
    }
    for name, text in (FILES | more).items():
        (folder / name).write_bytes(text.encode())
    book = openpyxl.Workbook()
    rows = [["q", " a b", "q", None, 2020], [0.1, " x", True, 1, -9], [], [1 / 3, 5, False, 2, 7]]
    for row in [[], *rows]:
        book.active.append([None, *row])
    book.save(folder / "book.xlsx")
    code = [
        "library(readr); library(readxl); library(data.table)",
        *(f"read{n} <- as.data.frame({call})" for n, call in enumerate(READS)),
        f"table <- {TABLE}",
        *(call.replace("FILE", f'"written{n}"') for n, call in enumerate(WRITES)),
    ]
    return folder, run_r("\n".join(code), folder)


@pytest.mark.parametrize(("number", "call"), list(enumerate(READS)))
def test_a_reader_gives_rs_table_to_the_bit(live, monkeypatch, number, call):
    monkeypatch.chdir(live[0])
    with warnings.catch_warnings(action="ignore"):
        assert plain(READS[call]()) == plain(live[1][f"read{number}"])


def test_the_three_readers_round_differently(live):
    columns = [live[1][f"read{n}"]["x"] for n, call in enumerate(READS) if '"numbers"' in call]
    nearest = pd.Series(map(float, decimal_texts(30_000)))
    assert len({tuple(column) for column in [*columns, nearest]}) == 4


@pytest.mark.parametrize(("number", "call"), list(enumerate(WRITES)))
def test_a_writer_gives_rs_bytes(live, tmp_path, number, call):
    WRITES[call](live[1]["table"], tmp_path / "ours")
    assert (tmp_path / "ours").read_text() == (live[0] / f"written{number}").read_text()


def test_r_reads_back_what_is_saved(live, tmp_path):
    table = live[1]["table"]
    r.save_rds(table, tmp_path / "table.rds")
    matrix = r.as_matrix(np.arange(6.0).reshape(2, 3))
    r.save({"m": matrix, "l": {"a": "é", "v": pd.Series([1.5], ["k"])}}, tmp_path / "both.RData")
    checks = (
        f'load("both.RData"); same <- c(identical(readRDS("table.rds"), {TABLE}), '
        "identical(m, matrix(0:5 + 0, 2, byrow = TRUE)), "
        'identical(l, list(a = "é", v = c(k = 1.5))))'
    )
    assert run_r(checks, tmp_path)["same"].tolist() == [True] * 3
