"""Workbooks, as readxl, openxlsx and xlsx read them."""

import io
import math
import re
import warnings
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook

from pyref.core.errors import InputError, PyrefWarning, require_choice, require_count
from pyref.r.cells import logical_column, text_column
from pyref.r.headings import checked_names, tibble_names
from pyref.r.ledger import input_path
from pyref.r.reading import frame_of
from pyref.tables.files import read_bytes
from pyref.tables.workbooks import read_sheets

__all__ = ["read_excel", "read_xlsx"]

Rows = list[list[Any]]
_RANGE = re.compile(r"(?:'?(.+?)'?!)?\$?([A-Z]{1,3})\$?(\d{1,7}):\$?([A-Z]{1,3})\$?(\d{1,7})")


def read_excel(
    file: str | Path,
    *,
    sheet: int | str = 1,
    range: str | None = None,
    col_names: bool | Sequence[str] = True,
    na: Sequence[str] = ("",),
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float = math.inf,
    guess_max: float = 1000,
) -> pd.DataFrame:
    """readxl's `read_excel`. Sheets are counted from 1."""
    if range is None:
        rows = _without_margins(_cells(file, sheet)[int(skip) :])
        rows = _without_margins(rows[: int(min(len(rows), n_max + (col_names is True)))])
    else:
        rows = _within(file, sheet, range)
    missing = {"", *([na] if isinstance(na, str) else na)}

    def cleaned(cell: Any) -> Any:
        cell = cell.strip(" \t") if trim_ws and isinstance(cell, str) else cell
        return None if _as_text(cell) in missing else cell

    rows = [list(map(cleaned, row)) for row in rows]
    if not rows:
        raise InputError(f"{file}: sheet {sheet} holds no rows.")
    names = [""] * len(rows[0]) if isinstance(col_names, bool) else list(col_names)
    if col_names is True:
        names = [_as_text(cell) or "" for cell in rows.pop(0)]
    if rows and len(names) != len(rows[0]):
        raise InputError(f"{file} has {len(rows[0])} columns, but {len(names)} names are given.")
    columns = [
        (name, _column([row[place] for row in rows], guess_max, f"{file}: column {name}"))
        for place, name in enumerate(tibble_names(names))
    ]
    return frame_of(file, columns)


def read_xlsx(file: str | Path, *, sheet: int | str = 1, check_names: bool = False) -> pd.DataFrame:
    """`read.xlsx`, for one header row above numbers and text. Its packages differ on the rest."""
    header, *rows = _without_margins(_cells(file, sheet)) or [[""]]
    is_plain = all(isinstance(name, str) and name and name == name.strip() for name in header)
    kinds = [{type(cell) for cell in cells if cell != ""} for cells in zip(*rows, strict=True)]
    if (
        not is_plain
        or any(found not in ({str}, {float}) for found in kinds)
        or any(set(row) == {""} or "NA" in row for row in rows)
    ):
        raise InputError(
            f"{file} has an empty row or name, a date, or a column of mixed cells, for which "
            "pyref does not know what read.xlsx gives. Read it with read_excel."
        )
    names = checked_names(header) if check_names else [re.sub(r"\s+", ".", n) for n in header]
    return read_excel(file, sheet=sheet, trim_ws=False, guess_max=math.inf).set_axis(names, axis=1)


def _cells(file: str | Path, sheet: int | str) -> Rows:
    path = input_path(file)
    names = list(read_sheets(path, None))  # refuses what is damaged or too large
    if not isinstance(sheet, str):
        sheet = names[require_count("sheet", sheet, 1, len(names)) - 1]
    require_choice("sheet", sheet, names)
    page = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path))).get_sheet_by_name(sheet)
    rows = page.to_python(skip_empty_area=False)
    return [[float(cell) if type(cell) is int else cell for cell in row] for row in rows]


def _without_margins(rows: Rows) -> Rows:
    def span(lines: Any) -> slice:
        used = [place for place, line in enumerate(lines) if any(cell != "" for cell in line)]
        return slice(used[0], used[-1] + 1) if used else slice(0)

    across = span(zip(*rows, strict=True))
    return [row[across] for row in rows[span(rows)]]


def _within(file: str | Path, sheet: int | str, area: str) -> Rows:
    if (match := _RANGE.fullmatch(area)) is None:
        raise InputError(f"The range {area!r} must name two corners, as B2:F40 does.")
    left, right = (
        sum(26**power * (ord(letter) - ord("@")) for power, letter in enumerate(letters[::-1]))
        for letters in (match[2], match[4])
    )
    table = pd.DataFrame(_cells(file, match[1] or sheet), dtype=object)
    down, across = range(int(match[3]) - 1, int(match[5])), range(left - 1, right)
    require_count("The range's number of cells", len(down) * len(across), 1, 10**7)
    return table.reindex(index=down, columns=across, fill_value="").to_numpy().tolist()


def _as_text(cell: Any) -> str | None:
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.17g}" if isinstance(cell, float) else None if cell is None else str(cell)


def _column(cells: list[Any], guess_max: float, place: str) -> pd.Series:
    seen = {type(cell) for cell in cells[: int(min(len(cells), guess_max))] if cell is not None}
    found = {type(cell) for cell in cells if cell is not None}
    if found <= {str, float, bool} and str in seen:
        return text_column(list(map(_as_text, cells)))
    if found <= {float, bool} and float in seen:
        if bool in found:
            warnings.warn(f"{place}: TRUE and FALSE become 1 and 0.", PyrefWarning, stacklevel=2)
        return pd.Series([None if cell is None else float(cell) for cell in cells], dtype=float)
    if found <= {bool}:
        return logical_column(list(map(_as_text, cells)))
    if seen and all(issubclass(kind, date) for kind in found):
        return pd.to_datetime(pd.Series(cells))
    raise InputError(f"{place} mixes types of cell, some of which readxl would change or drop.")
