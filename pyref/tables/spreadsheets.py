"""`xlsread` and `readmatrix` as MATLAB's manual describes them, for Octave and for translations."""

import io
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineWorkbook

from pyref.core.arrays import Floats
from pyref.core.errors import InputError, require_choice, require_count
from pyref.tables.delimited import read_delimited
from pyref.tables.files import read_bytes, read_text, records
from pyref.tables.workbooks import is_workbook, read_sheets

Find = Callable[[str], str | None]
Cells = NDArray[np.object_]
"""Each is a float or a text, which is empty for an empty cell."""

_CORNER = r"\$?([A-Z]{0,3})\$?(\d{0,7})"
_RANGE = re.compile(f"{_CORNER}(:{_CORNER})?")
_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|nan)", re.IGNORECASE)
_NUMBER_WITH_COMMA = re.compile(r"[+-]?[\d.]+(,[\d.]+)+")
_DAY_ZERO = datetime(1899, 12, 30)
_DELIMITERS = {"\\t": "\t", "tab": "\t", "comma": ",", "semi": ";", "space": " ", "bar": "|"}


def xlsread(find: Find, name: str, sheet: Any = 1, area: str = "", *mode: Any) -> dict[str, Any]:
    """The numbers lose the outer rows and columns that hold none. Any other cell is NaN."""
    if isinstance(sheet, str) and ":" in sheet:
        sheet, area = 1, sheet
    cells = _within(_cells(_locate(find, name), sheet or 1), area)
    if not area:
        cells = cells[np.ix_(*_extent(cells != ""))]
    numbers, is_text = _numbers(cells), _is_text(cells)
    texts = np.empty(cells.shape, object)
    for place, cell in np.ndenumerate(np.where(is_text, cells, "")):
        texts[place] = np.frombuffer(cell.encode(), np.uint8)
    rows, columns = (np.arange(1.0, span.max(initial=-1) + 2) for span in _extent(is_text))
    return {
        "numbers": numbers[np.ix_(*_extent(~np.isnan(numbers)))],
        "whole": numbers,
        "texts": texts,
        "text_rows": rows,
        "text_columns": columns,
    }


def readmatrix(find: Find, name: str, *pairs: Any) -> dict[str, Any]:
    """The lines before the first that holds a number are headers. A column of text stays as NaN."""
    options = {str(key).lower(): value for key, value in zip(pairs[::2], pairs[1::2], strict=True)}
    for option in options:
        known = ["sheet", "range", "numheaderlines", "delimiter"]
        require_choice("or unsupported readmatrix option", option, known)
    path = _locate(find, name)
    cells = _cells(path, options.get("sheet", 1), options.get("delimiter"))
    if "range" in options:
        return {"numbers": _numbers(_within(cells, options["range"]))}
    rows, columns = _extent(cells != "")
    if not is_workbook(path):  # an empty line is no row
        rows = rows[(cells[rows] != "").any(axis=1)]
    headers = require_count("NumHeaderLines", options.get("numheaderlines", 0), 0)
    cells = cells[np.ix_(rows[rows >= headers], columns)]
    if "numheaderlines" not in options:
        has_number = ((cells != "") & ~_is_text(cells)).any(axis=1)
        cells = cells[np.logical_or.accumulate(has_number)]
    return {"numbers": _numbers(cells)}


def filled_cells(path: Path, sheet: Any, delimiter: str | None = None, skipped: int = 0) -> Cells:
    """The rows after those skipped, less empty lines of text and empty margins of a sheet."""
    cells = _cells(path, sheet, delimiter)[skipped:]
    if is_workbook(path):
        return cells[np.ix_(*_extent(cells != ""))]
    return cells[(cells != "").any(axis=1)]


def _locate(find: Find, name: str) -> Path:
    endings = [""] if Path(name).suffix else ["", ".xls", ".xlsx", ".xlsm", ".csv", ".txt"]
    for found in filter(None, (find(name + ending) for ending in endings)):
        if Path(found).is_file():
            return Path(found)
    raise InputError(f"There is no file {name}. Name its folder with --data-dir.")


def _cells(path: Path, sheet: Any, delimiter: str | None = None) -> Cells:
    rows = _sheet_rows(path, sheet) if is_workbook(path) else _text_rows(path, delimiter)
    cells = np.full((len(rows), max(map(len, rows), default=0)), "", object)
    for number, row in enumerate(rows):
        cells[number, : len(row)] = row
    return cells


def _sheet_rows(path: Path, sheet: Any) -> list[list[float | str]]:
    # read_sheets refuses what is damaged or too large, but its text keeps only 15 digits.
    names = list(read_sheets(path, sheet if isinstance(sheet, str) else None))
    number = 1 if isinstance(sheet, str) else require_count("The sheet", sheet, 1, len(names))
    book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
    page = book.get_sheet_by_name(names[number - 1], load_merged_cells=False)
    return [list(map(_as_cell, row)) for row in page.to_python(skip_empty_area=False)]


def _as_cell(value: Any) -> float | str:
    """Dates and times are Excel's serial numbers, as in MATLAB without Excel."""
    if isinstance(value, time):
        value = datetime.combine(_DAY_ZERO, value)
    if isinstance(value, date):
        value = datetime.fromisoformat(value.isoformat()) - _DAY_ZERO
    if isinstance(value, timedelta):
        return value / timedelta(days=1)
    return value if isinstance(value, str) else float(value)


def _text_rows(path: Path, delimiter: str | None) -> list[list[float | str]]:
    if delimiter is None:
        lines = read_delimited(path, None, lambda rows: 0)
    else:
        lines = list(records(read_text(path, None), _DELIMITERS.get(delimiter, delimiter)))
    rows: list[list[float | str]] = [[] for _ in range(lines[-1][0] if lines else 0)]
    for line, row in lines:
        if doubtful := next(filter(_NUMBER_WITH_COMMA.fullmatch, row), None):
            raise InputError(
                f"{path.name}, line {line}: the comma in {doubtful} could mark decimals or "
                "thousands. Save the numbers with a decimal point alone."
            )
        rows[line - 1] = [float(cell) if _NUMBER.fullmatch(cell) else cell for cell in row]
    return rows


def _within(cells: Cells, area: Any) -> Cells:
    """The cells of "B2:D9", "B:D" or "2:9", or all those from "B2" on."""
    corners = _RANGE.fullmatch(str(area or "").upper())
    if not corners:
        raise InputError(f"The range {area!r} is not supported. Write it like 'B2:D9'.")
    left, top, _, right, bottom = corners.groups("")
    rows = slice(max(int(top or 1), 1) - 1, int(bottom) if bottom else None)
    return cells[rows, _column(left or "A") - 1 : _column(right) or None]


def _column(letters: str) -> int:
    return sum((ord(c) - ord("A") + 1) * 26**power for power, c in enumerate(reversed(letters)))


def _is_text(cells: Cells) -> NDArray[np.bool_]:
    return np.vectorize(lambda cell: isinstance(cell, str) and cell != "", [bool])(cells)


def _numbers(cells: Cells) -> Floats:
    return np.where(_is_text(cells) | (cells == ""), np.nan, cells).astype(float)


def _extent(is_filled: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """The rows and the columns from the first that is filled to the last."""
    return [np.arange(at.min(), at.max() + 1) if at.size else at for at in np.nonzero(is_filled)]
