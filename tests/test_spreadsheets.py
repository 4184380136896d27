"""xlsread and readmatrix, as a recorded MATLAB script gets them."""

from datetime import date

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from openpyxl import Workbook

from pyref.core.errors import InputError
from pyref.tables.spreadsheets import readmatrix, xlsread

THIRD, NAN = 1 / 3, np.nan


@pytest.fixture
def find(tmp_path):
    book = Workbook()
    for row in (["Title"], ["id", "N", "Cu"], ["a", 1, THIRD], [], ["b", "7", True], ["end"]):
        book.active.append(row)
    book.create_sheet("Dates").append([date(2020, 1, 1)])
    book.save(tmp_path / "soil.xlsx")
    (tmp_path / "soil.txt").write_text("N;Cu\r\n\r\n1;2e3\r\n\r\n;x\r\n")
    (tmp_path / "commas.csv").write_text("N;Cu\n1;2,5\n")
    return lambda name: str(tmp_path / name)


@pytest.mark.parametrize(
    ("reader", "arguments", "expected"),
    [
        (xlsread, ["soil"], [[1, THIRD], [NAN, NAN], [NAN, 1]]),
        (xlsread, ["soil.xlsx", "b3:C3"], [[1, THIRD]]),
        (xlsread, ["soil.xlsx", 1, "C:C"], [[THIRD], [NAN], [1]]),
        (xlsread, ["soil.xlsx", "dates"], [[43831]]),
        (xlsread, ["soil.xlsx", 2], [[43831]]),
        (xlsread, ["soil.xlsx", "A1:A2"], np.zeros((0, 0))),
        (readmatrix, ["soil.xlsx"], [[NAN, 1, THIRD], [NAN] * 3, [NAN, NAN, 1], [NAN] * 3]),
        (readmatrix, ["soil.xlsx", "Range", "C5"], [[1], [NAN]]),
        (readmatrix, ["soil.txt"], [[1, 2000], [NAN, NAN]]),
        (readmatrix, ["soil.txt", "Delimiter", ";", "NumHeaderLines", 3], [[NAN, NAN]]),
    ],
)
def test_numbers_are_trimmed_and_keep_every_digit(find, reader, arguments, expected):
    assert_array_equal(reader(find, *arguments)["numbers"], np.array(expected, float), strict=True)


@pytest.mark.parametrize(
    ("reader", "arguments", "message"),
    [
        (xlsread, ["soil.xlsx", 3], "from 1 to 2"),
        (xlsread, ["soil.xlsx", "Date"], "Did you mean 'Dates'"),
        (xlsread, ["soil.xlsx", 1, "named_area"], "not supported"),
        (readmatrix, ["soil.txt", "OutputType", "char"], "outputtype"),
        (readmatrix, ["commas.csv"], "line 2: the comma in 2,5"),
    ],
)
def test_what_is_unsupported_is_named(find, reader, arguments, message):
    with pytest.raises(InputError, match=message):
        reader(find, *arguments)
