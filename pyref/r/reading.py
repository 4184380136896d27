"""R's readers of delimited text, each with its own defaults, types and rounding."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import pyref.r.cells as typed
from pyref.core.errors import InputError, require_choice
from pyref.core.labels import as_character, dictionary_order
from pyref.r.fields import base_records, columns_of, csv_records, text_after
from pyref.r.headings import checked_names, tibble_names
from pyref.tables.files import Record

__all__ = ["fread", "read_csv", "read_table", "read_tibble"]

_CLASSES = ("numeric", "integer", "character", "factor", "logical", "NULL")
_SIZING_ROWS = 5


def read_table(
    file: str | Path,
    *,
    header: bool | None = None,
    sep: str = "",
    quote: str = "\"'",
    dec: str = ".",
    row_names: int | str | None = None,
    col_names: Sequence[str] | None = None,
    na_strings: Sequence[str] = ("NA",),
    col_classes: Sequence[str | None] | Mapping[str, str] | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool = False,
    strip_white: bool = False,
    comment_char: str = "#",
    strings_as_factors: bool = False,
    encoding: str | None = None,
) -> pd.DataFrame:
    """`read.table`. `row_names` is a column's name, or its number counted from 1."""
    text = text_after(file, skip, encoding)
    rows = list(base_records(file, text, sep, quote, comment_char, strip_white, bool(header)))
    _require_rows(file, rows)
    width = max(len(row) for _, row in rows[:_SIZING_ROWS])
    first = rows[0][1]
    heads_no_row_names = header is not False and len(first) == width - 1
    if header or heads_no_row_names:
        names, rows = [name if header else name.strip() for name in first], rows[1:]
    else:
        names = [f"V{place}" for place in range(1, width + 1)]
    names = names if col_names is None else list(col_names)
    names = checked_names(names) if check_names else names
    if heads_no_row_names:
        names, row_names = ["row.names", *names], row_names or 1
    if len(names) < width:
        raise InputError(f"{file} has more columns than names. Is there a title above the header?")
    texts = columns_of(
        file, rows[: int(nrows)] if nrows > 0 else rows, len(names), na_strings, fill
    )

    columns = []
    for name, cells, kind in zip(names, texts, _classes(col_classes, names), strict=True):
        if kind != "NULL":
            column = _base_column(cells, kind, dec, f"{file}: column {name}")
            is_factor = kind == "factor" or (strings_as_factors and kind is None)
            columns.append((name, _as_factor(column) if is_factor else column))
    if row_names is None:
        return frame_of(file, columns)
    if isinstance(row_names, str):
        require_choice("column of row names", row_names, [name for name, _ in columns])
        row_names = [name for name, _ in columns].index(row_names) + 1
    labels = texts[0] if heads_no_row_names and row_names == 1 else None
    _, column = columns.pop(int(row_names) - 1)
    return _with_row_names(file, frame_of(file, columns), column, labels)


def read_csv(file: str | Path, **options: Any) -> pd.DataFrame:
    """`read.csv`. It takes the options of `read_table`, and so serves for `read.delim` too."""
    usual = {"header": True, "sep": ",", "quote": '"', "fill": True, "comment_char": ""}
    options = {**usual, **options}
    return read_table(file, **options)


def read_tibble(
    file: str | Path,
    *,
    delim: str = ",",
    col_names: bool | Sequence[str] = True,
    col_types: str | Mapping[str, str] | None = None,
    na: Sequence[str] = ("", "NA"),
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float = math.inf,
    guess_max: float = 1000,
    decimal_mark: str = ".",
    encoding: str | None = None,
) -> pd.DataFrame:
    """readr's `read_csv`. `col_types` holds its one-letter codes, in order or by column."""
    rows = list(csv_records(file, text_after(file, skip, encoding), delim, trim_ws))
    _require_rows(file, rows)
    names = [f"X{place}" for place in range(1, len(rows[0][1]) + 1)]
    if col_names is True:
        names = tibble_names(["" if name in na else name for name in rows.pop(0)[1]])
    elif col_names is not False:
        names = list(col_names)
    if isinstance(col_types, str):
        if len(col_types) != len(names):
            raise InputError(f"{file} has {len(names)} columns, but col_types has another count.")
        col_types = dict(zip(names, col_types, strict=True))
    codes = col_types or {}
    texts = columns_of(file, rows[: int(min(n_max, len(rows)))], len(names), na, fills=False)
    columns = []
    for name, cells in zip(names, texts, strict=True):
        code, place = codes.get(name, codes.get(".default", "?")), f"{file}: column {name}"
        require_choice("column type", code, list("?dcf_-"))
        if code == "?":
            columns.append((name, typed.readr_column(cells, decimal_mark, guess_max, place)))
        elif code == "d":
            columns.append((name, typed.readr_numbers(cells, decimal_mark, place)))
        elif code in "cf":
            column = typed.text_column(cells)
            as_met = pd.CategoricalDtype(column.dropna().unique())
            columns.append((name, column.astype(as_met) if code == "f" else column))
    return frame_of(file, columns)


def fread(
    file: str | Path,
    *,
    sep: str | None = None,
    dec: str | None = None,
    header: bool | None = None,
    na_strings: Sequence[str] = ("NA",),
    skip: int = 0,
    strings_as_factors: bool = False,
    check_names: bool = False,
    encoding: str | None = None,
) -> pd.DataFrame:
    """data.table's `fread`, for a file whose rows are all of one length."""
    text = text_after(file, skip, encoding)
    if re.search(r"\n[ \t]*\n", text.strip()):
        raise InputError(f"{file} has an empty line within it, where fread would stop reading.")
    if any(f'"{missing}"' in text for missing in na_strings if missing) or '""' in re.sub(
        r'(?<![^,;\t|\n])""(?![^,;\t|\n])', "", text
    ):
        raise InputError(f"{file} has a quoted NA or quotation mark, which fread keeps as text.")
    sep = sep or _fread_separator(file, text)
    rows = list(csv_records(file, text, sep, trims=True))
    _require_rows(file, rows)
    first = rows[0][1]
    texts = columns_of(file, rows, len(first), na_strings, fills=False)
    dec = dec or ("." if sep == "," else _fread_decimal(texts))

    def is_text(cells: typed.Cells) -> bool:
        return typed.fread_column(cells, dec, str(file)).dtype == object

    if header is None:
        words = [is_text(cells[:1]) for cells in texts]
        header = all(words) or any(
            word and not is_text(cells[1:]) for word, cells in zip(words, texts, strict=True)
        )
        if not header and "" in first and any(words):
            raise InputError(f"It is not clear whether {file} begins with names. Set header.")
    names = [(header and name) or f"V{place}" for place, name in enumerate(first, start=1)]
    names = checked_names(names) if check_names else names
    columns = [
        (name, typed.fread_column(cells[int(header) :], dec, f"{file}: column {name}"))
        for name, cells in zip(names, texts, strict=True)
    ]
    if strings_as_factors:
        columns = [(name, _as_factor(column, str)) for name, column in columns]  # the C locale
    return frame_of(file, columns)


def frame_of(file: str | Path, columns: Sequence[tuple[str, pd.Series]]) -> pd.DataFrame:
    if repeated := [name for name, n in Counter(name for name, _ in columns).items() if n > 1]:
        raise InputError(f"{file} has more than one column named {repeated[0]!r}.")
    return pd.DataFrame(dict(columns)).infer_objects()


def _require_rows(file: str | Path, rows: Sequence[Record]) -> None:
    if not rows:
        raise InputError(f"{file} holds no rows.")


def _classes(
    given: Sequence[str | None] | Mapping[str, str] | None, names: Sequence[str]
) -> list[str | None]:
    if isinstance(given, Mapping):
        return [given.get(name) for name in names]
    cycle = [given] if given is None or isinstance(given, str) else given
    return [cycle[place % len(cycle)] for place in range(len(names))]


def _base_column(cells: typed.Cells, kind: str | None, decimal: str, place: str) -> pd.Series:
    if kind is None:
        return typed.base_column(cells, decimal)
    require_choice("class of column", kind, _CLASSES)
    if kind in ("character", "factor"):
        return typed.text_column(cells)
    if kind == "numeric":
        return typed.base_numbers(cells, decimal, place)
    column = typed.base_column(cells, decimal)
    if column.dtype.kind not in ("b" if kind == "logical" else "if"):
        raise InputError(f"{place} is declared {kind}, but holds something else.")
    return column


def _as_factor(column: pd.Series, order: Callable[[str], Any] = dictionary_order) -> pd.Series:
    if column.dtype != object:
        return column
    return column.astype(pd.CategoricalDtype(sorted(set(column.dropna()), key=order)))


def _with_row_names(
    file: str | Path, table: pd.DataFrame, column: pd.Series, labels: typed.Cells | None
) -> pd.DataFrame:
    if column.hasnans or not column.is_unique:
        raise InputError(f"{file}: the row names must be complete, and none repeated.")
    if column.dtype.kind == "i":
        return table.set_axis(pd.Index(column.to_numpy() - 1))
    return table.set_axis(list(map(as_character, column if labels is None else labels)))


def _fread_separator(file: str | Path, text: str) -> str:
    """The mark that cuts every line into the same number of cells, and into the most."""
    lines = re.sub(r'"[^"]*"', "x", text).strip().split("\n")[:100]
    counts = {mark: {line.count(mark) for line in lines} for mark in ",\t|;"}
    even = {mark: min(found) for mark, found in counts.items() if len(found) == 1 and min(found)}
    if len(even) > 1 or (not even and re.search(r"[,\t|;]|\S +\S", "\n".join(lines))):
        raise InputError(f"The separator of {file} is not clear. Name it with sep.")
    return next(iter(even), ",")


def _fread_decimal(texts: Sequence[typed.Cells]) -> str:
    numbers = (re.fullmatch(r"[-+]?\d*([.,])\d+", c or "") for cells in texts for c in cells[:100])
    marks = Counter(number[1] for number in numbers if number)
    return "," if marks[","] > marks["."] else "."
