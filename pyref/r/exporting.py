"""Tables written as R writes them."""

import io
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError, require_extra
from pyref.core.labels import as_character
from pyref.core.paths import write_atomically
from pyref.r.ledger import output_path

__all__ = ["write_csv", "write_excel", "write_table", "write_tidy"]


def write_table(
    x: Any,
    file: str | Path = "",
    *,
    sep: str = " ",
    dec: str = ".",
    na: str = "NA",
    quote: bool = True,
    row_names: bool = True,
    col_names: bool | None = True,
    append: bool = False,
    qmethod: str = "escape",
) -> None:
    """`write.table`, with 15 digits. `col_names=None` puts an empty name above the row names."""
    table = _as_table(x)

    def text(value: str) -> str:
        inner = value.replace('"', '""' if qmethod == "double" else '\\"')
        return f'"{inner}"' if quote else value

    rows = _rows(table, text, lambda number: as_character(number).replace(".", dec), na)
    names = list(map(text, table.columns))
    if row_names:
        rows = [[text(name), *row] for name, row in zip(_row_names(table), rows, strict=True)]
        names = [text(""), *names] if col_names is None else names
    _write(file, rows if col_names is False else [names, *rows], sep, append)


def write_csv(x: Any, file: str | Path = "", **options: Any) -> None:
    """`write.csv`. It takes the options of `write_table`."""
    options = {"sep": ",", "col_names": None, "qmethod": "double", **options}
    write_table(x, file, **options)


def write_tidy(
    x: Any,
    file: str | Path,
    *,
    sep: str = ",",
    na: str = "NA",
    col_names: bool = True,
    append: bool = False,
    digits: int = 17,
) -> None:
    """readr's `write_csv`, or with 15 digits `fwrite`: no row names, and quotes only if needed."""
    table = _as_table(x)

    def text(value: str) -> str:
        needs_quotes = value == na or re.search(f'["\r\n{re.escape(sep)}]', value)
        return '"' + value.replace('"', '""') + '"' if needs_quotes else value

    def number(value: float) -> str:
        return as_character(value) if digits == 15 else repr(float(value)).removesuffix(".0")

    header = [list(map(text, table.columns))] if col_names else []
    _write(file, header + _rows(table, text, number, na), sep, append)


def write_excel(
    x: Any, file: str | Path, *, sheet: str = "Sheet1", row_names: bool = False
) -> None:
    """A table, or a dict or list of tables with a sheet for each."""
    require_extra("openpyxl", "excel")
    if isinstance(x, list):
        x = {f"Sheet{number}": each for number, each in enumerate(x, start=1)}
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as book:
        for name, each in (x if isinstance(x, Mapping) else {sheet: x}).items():
            table = _as_table(each)
            table.set_axis(_row_names(table)).to_excel(book, sheet_name=name, index=row_names)
            for cell in (cell for row in book.sheets[name] for cell in row):
                if cell.data_type == "f":  # text that begins with = stays text
                    cell.data_type = "s"
    write_atomically(output_path(file), content.getvalue())


def _as_table(x: Any) -> pd.DataFrame:
    if isinstance(x, list) or not (isinstance(x, Mapping) or hasattr(x, "shape") or np.isscalar(x)):
        raise InputError(f"A {type(x).__name__} cannot be written as a table.")
    if not isinstance(x, Mapping) and np.ndim(x) < 2:
        return pd.Series(x).to_frame("x")
    table = pd.DataFrame(x)
    return table.rename(columns=lambda name: name if isinstance(name, str) else f"V{name + 1}")


def _row_names(table: pd.DataFrame) -> list[str]:
    return [name if isinstance(name, str) else str(name + 1) for name in table.index]


def _rows(
    table: pd.DataFrame, text: Callable[[str], str], number: Callable[[float], str], na: str
) -> list[list[str]]:
    def cell(value: Any) -> str:
        if np.ndim(value):
            raise InputError("A cell that holds several values cannot be written.")
        if pd.isna(value):
            return na
        if isinstance(value, float | np.floating):
            return number(float(value)).replace("inf", "Inf")
        if isinstance(value, pd.Timestamp):
            return str(value).removesuffix(" 00:00:00")
        return text(value) if isinstance(value, str) else as_character(value)

    return [list(map(cell, row)) for row in table.itertuples(index=False, name=None)]


def _write(file: str | Path, rows: list[list[str]], sep: str, append: bool) -> None:
    content = "".join(sep.join(row) + "\n" for row in rows)
    if file == "":
        sys.stdout.write(content)
        return
    path = output_path(file)
    before = path.read_bytes() if append and path.exists() else b""
    write_atomically(path, before + content.encode())
