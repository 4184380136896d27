"""Tables as R's write.csv and write.csv2 save them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.tables.delimited import read_delimited

_MISSING = ("", "NA")
_LOGICAL = {"true": "1", "false": "0"}
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")


def read_r_csv(path: Path) -> pd.DataFrame:
    """Row names become the index, unless they only number the rows.

    A program wrote these cells, so none is taken for a title, a unit or a repeated header.
    """
    records = read_delimited(path, None, lambda rows: int(_is_one_table(rows)))
    if len(records) < 2:
        raise InputError(f"{path} needs a header and at least one row.")
    (_, header), body = records[0], records[1:]
    if {len(row) for _, row in body} == {len(header) + 1}:  # write.table heads no row names
        if len(header) == 1 and all(cell.lstrip("-").isdecimal() for _, r in body for cell in r):
            raise InputError(
                f"{path} could hold row names or one column with a decimal comma. "
                "Save the table with write.csv."
            )
        header = ["", *header]
    for line, row in body:
        if len(row) != len(header):
            raise InputError(
                f"{path}, line {line}: the row has {len(row)} cell(s), but the header on line "
                f"{records[0][0]} has {len(header)}. Save the table with write.csv."
            )
    cells = pd.DataFrame([row for _, row in body], columns=header, dtype=object)
    cells = cells.loc[:, (cells.columns != "") | (cells != "").any().to_numpy()]
    if cells.empty or "" in cells.columns[1:]:
        raise InputError(
            f"{path}, line {records[0][0]}: a column has no name. The header must be the first "
            "line, with no title above it."
        )
    if not cells.columns[0]:
        names, cells = cells.iloc[:, 0], cells.iloc[:, 1:]
        if _typed(names).dtype != float:
            cells = cells.set_axis(names.tolist())
    return cells.apply(_typed)


def _is_one_table(rows: list[tuple[int, list[str]]]) -> bool:
    """Decimal commas can cut every row alike too, but not to the header's width."""
    return len({len(row) for _, row in rows}) == 1 and len(rows[0][1]) > 1


def _typed(cells: pd.Series) -> pd.Series:
    def number(cell: str) -> float:
        if _DECIMAL_COMMA.fullmatch(cell):
            return float(cell.replace(",", "."))
        return np.nan if cell in _MISSING else float(_LOGICAL.get(cell.casefold(), cell))

    try:
        if not any("_" in cell for cell in cells):  # Python would read the label 1_2 as 12
            return cells.map(number).astype(float)
    except ValueError:
        pass
    return cells.mask(cells == "NA")
