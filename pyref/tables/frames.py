"""A table's columns as numbers, logicals and factors, ready for a model."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import pandas as pd

from pyref.core.errors import InputError, unknown_name
from pyref.core.labels import dictionary_order
from pyref.tables.numbers import looks_numeric, parse_number
from pyref.tables.table import Table

# Fewer than for numbers, since "none" or "-" may well be a label.
_NO_LABEL = ("", "NA", "N/A", "n/a", "#N/A")
_LOGICALS = {"true": True, "false": False}


def loose_label(label: str) -> str:
    """The same for labels that differ only by a likely slip of typing."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def typed_column(table: Table, header: str) -> pd.Series:
    """Numbers, a logical or else a factor. A column that mixes numbers and text is refused."""
    try:
        return table.column_numbers(header)
    except InputError:
        labels = set(table.cells[header]).difference(_NO_LABEL)
        if any(map(looks_numeric, labels)):
            raise
    if all(label.lower() in _LOGICALS for label in labels):
        return table.cells[header].str.lower().map(_LOGICALS).astype("boolean")
    return factor_column(table, header)


def factor_column(
    table: Table, header: str, levels: Sequence[str] | None = None, *, ordered: bool = False
) -> pd.Series:
    """A factor with the `levels` given, or else with its labels in R's order."""
    cells = table.cells[header]
    if levels is None:
        levels = sorted(set(cells).difference(_NO_LABEL), key=dictionary_order)
        if all(map(looks_numeric, levels)):
            with suppress(ValueError):  # 1.2.3 is a label, and no number
                levels = sorted(levels, key=lambda label: parse_number(label)[0])
    if len(set(levels)) < len(levels):
        raise InputError(f"The levels of {header!r} name one level twice.")
    is_level = cells.isin(levels)
    if (strays := cells[~is_level & ~cells.isin(_NO_LABEL)]).size:
        place = f"{table.path}, line {strays.index[0]}"
        raise unknown_name(f"level of {header!r} in {place}:", strays.iloc[0], levels)
    return cells.where(is_level).astype(pd.CategoricalDtype(list(levels), ordered))
