"""Columns of text, typed by the rules of base R, readr and fread. None is a missing cell."""

import math
import re
import warnings
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from pyref.core.decimals import base_number, fread_number, readr_number
from pyref.core.errors import InputError, PyrefWarning

Cells = Sequence[str | None]
Parser = Callable[[str], float | None]
"""Gives None for text that is no value of its type."""

_DIGITS = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_DECIMAL = re.compile(rf"{_DIGITS}(?:[eE][-+]?[0-9]+)?")
_READR_DECIMAL = re.compile(rf"{_DIGITS}(?:[eEdDfFlLsS][-+]?[0-9]*)?")
_HEXADECIMAL = re.compile(r"[-+]?0[xX][0-9a-fA-F]+(?:\.[0-9a-fA-F]*)?(?:[pP][-+]?[0-9]{1,2})?")
_WHOLE = re.compile(r"\s*[-+]?[0-9]{1,30}")
_GROUPED = re.compile(r"-?[0-9][0-9,]*\.?[0-9]*")
_LEADING_ZERO = re.compile(r"0[^.]")
_DATE = re.compile(r"\d{4}([-/])\d\d\1\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?")
_TIME = re.compile(r"\d\d?:\d\d(:\d\d)?")
_TRUTHS = {"TRUE": 1.0, "True": 1.0, "true": 1.0, "T": 1.0, "t": 1.0}
_TRUTHS |= {"FALSE": 0.0, "False": 0.0, "false": 0.0, "F": 0.0, "f": 0.0}
_SPREADSHEET_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#NULL!", "#NAME?", "#NUM!", "#REF!"}


def base_column(cells: Cells, decimal: str = ".") -> pd.Series:
    """`type.convert(cells, as.is = TRUE)`."""
    given = [cell if cell and cell.strip() else None for cell in cells]
    if set(given) <= {None, "T", "F", "TRUE", "FALSE"}:
        return logical_column(given)
    numbers = _parsed(_with_point(given, decimal), _base_value)
    return text_column(cells) if numbers is None else _whole_if_written_so(numbers, given)


def base_numbers(cells: Cells, decimal: str, place: str) -> pd.Series:
    given = [cell if cell and cell.strip() else None for cell in cells]
    numbers = _parsed(_with_point(given, decimal), _base_value)
    if numbers is None:
        raise InputError(f"{place} is declared numeric, but holds text.")
    return numbers


def readr_column(cells: Cells, decimal: str, guess_max: float, place: str) -> pd.Series:
    """The type is guessed from rows at even steps and the last, so other cells may not fit it."""
    texts, cells = cells, [cell or None for cell in cells]
    count = int(min(len(cells), guess_max))
    step = len(cells) // max(count, 1)
    seen = [*cells[: (count - 1) * step : step or 1], *cells[-1:]]
    if _parsed(seen, _TRUTHS.get) is not None:
        truths = _forced(cells, (_TRUTHS | {"1": 1.0, "0": 0.0}).get, place)
        return _logical(truths)
    if not any(cell and _LEADING_ZERO.match(cell) for cell in _with_point(seen, decimal)):
        for parser in (_readr_value, _grouped_value):
            if _parsed(_with_point(seen, decimal), parser) is not None:
                return _forced(_with_point(cells, decimal), parser, place)
    if all(_TIME.fullmatch(cell) for cell in cells if cell):
        return pd.to_timedelta(pd.Series([c and f"{c}:00"[: c.index(":") + 6] for c in cells]))
    return _dates_or_text(texts)


def readr_numbers(cells: Cells, decimal: str, place: str) -> pd.Series:
    return _forced(_with_point(cells, decimal), _readr_value, place)


def fread_column(cells: Cells, decimal: str, place: str) -> pd.Series:
    given = [cell or None for cell in cells]
    if any(set(given) <= {None, spell("true"), spell("false")} for spell in _SPELLINGS):
        return logical_column(given)
    numbers = _parsed(_with_point(given, decimal), _fread_value)
    if numbers is None:
        is_iso = all(_DATE.fullmatch(cell) and "/" not in cell for cell in given if cell)
        return _dates_or_text(given) if is_iso else text_column(cells)
    if _are_whole(given) and numbers.abs().max() >= 2**31:
        raise InputError(f"{place} holds 64-bit integers, on which R's arithmetic differs.")
    return _whole_if_written_so(numbers, given)


def text_column(cells: Cells) -> pd.Series:
    return pd.Series([np.nan if cell is None else cell for cell in cells], dtype=object)


def logical_column(cells: Cells) -> pd.Series:
    return _logical(pd.Series([_TRUTHS.get(cell or "") for cell in cells], dtype=float))


_SPELLINGS = (str.upper, str.title, str.lower)


def _logical(truths: pd.Series) -> pd.Series:
    return truths.astype("boolean" if truths.hasnans else bool)


def _with_point(cells: Cells, decimal: str) -> Cells:
    swap = str.maketrans(f"{decimal}.", f".{decimal}")
    return cells if decimal == "." else [cell and cell.translate(swap) for cell in cells]


def _parsed(cells: Cells, parser: Parser) -> pd.Series | None:
    values: dict[str | None, float] = {None: math.nan}
    for cell in cells:
        if cell is not None and cell not in values:
            if (value := parser(cell)) is None:
                return None
            values[cell] = value
    return pd.Series([values[cell] for cell in cells], dtype=float)


def _forced(cells: Cells, parser: Parser, place: str) -> pd.Series:
    values = {cell: parser(cell) for cell in dict.fromkeys(cells) if cell is not None}
    if unfit := [cell for cell, value in values.items() if value is None]:
        message = f"{place}: cells such as {unfit[0]!r} do not fit its type. They are NA, as in R."
        warnings.warn(message, PyrefWarning, stacklevel=2)
    return pd.Series([None if cell is None else values[cell] for cell in cells], dtype=float)


def _are_whole(cells: Cells) -> bool:
    return all(_WHOLE.fullmatch(cell) for cell in cells if cell)


def _whole_if_written_so(numbers: pd.Series, cells: Cells) -> pd.Series:
    fits = not numbers.hasnans and numbers.abs().max() < 2**31
    return numbers.astype(np.int64) if fits and _are_whole(cells) else numbers


def _dates_or_text(cells: Cells) -> pd.Series:
    if not all(_DATE.fullmatch(cell) for cell in cells if cell):
        return text_column(cells)
    dates = pd.to_datetime(text_column(cells), format="ISO8601", errors="coerce", utc=True)
    return dates.dt.tz_localize(None)


def _word(text: str, *words: str) -> float | None:
    return float(text) if text.lower().removeprefix("-").removeprefix("+") in words else None


def _base_value(cell: str) -> float | None:
    text = cell.strip(" \t\n\r")
    if _DECIMAL.fullmatch(text):
        return base_number(text)
    if _HEXADECIMAL.fullmatch(text):
        return float.fromhex(text)
    return None if text.startswith("NA") else _word(text, "inf", "infinity", "nan")


def _readr_value(text: str) -> float | None:
    return readr_number(text) if _READR_DECIMAL.fullmatch(text) else _word(text, "inf", "nan")


def _grouped_value(text: str) -> float | None:
    """A number with commas between its thousands, which readr adds up digit by digit."""
    if not _GROUPED.fullmatch(text):
        return None
    whole, _, fraction = text.removeprefix("-").replace(",", "").partition(".")
    value, scale = 0.0, 1.0
    for digit in whole:
        value = 10 * value + int(digit)
    for digit in fraction:
        scale *= 10
        value += int(digit) / scale
    return -value if text.startswith("-") else value


def _fread_value(text: str) -> float | None:
    if _DECIMAL.fullmatch(text):
        return fread_number(text)
    return math.nan if text in _SPREADSHEET_ERRORS else _word(text, "inf", "infinity", "nan")
