"""A study's split and folds, and the CSV file in which they travel to and from R and MATLAB.

The file has a line for each row of each set, under `resample,role,row_from_1`. The resample named
"split" is the outer split. Every row number is one of the whole table, in the folds too.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyref.caret.partitions import all_but
from pyref.core.arrays import Ints
from pyref.core.errors import InputError
from pyref.core.labels import numbered
from pyref.tables import Field, Table, read_table
from pyref.tables.frames import loose_label
from pyref.tables.writing import csv_text

OUTER = "split"

_RESAMPLE, _ROLE = Field("resample", required=False), Field("role")
_ROW_BY_BASE = {
    0: Field("row_from_0", required=False),
    1: Field("row_from_1", required=False),
    None: Field("row", required=False),
}
_ROLES = ("train", "validation", "test")


def _no_rows() -> Ints:
    return np.empty(0, np.int64)


class Fold(NamedTuple):
    """Positions among the training rows, as caret's `index` and `indexOut` hold them."""

    training: Ints
    held_out: Ints


@dataclass(frozen=True, eq=False)
class Splits:
    """Zero-based rows. With no outer split, `training` is all of them."""

    n_rows: int
    training: Ints
    validation: Ints = field(default_factory=_no_rows)
    folds: tuple[Fold, ...] = ()

    @property
    def test(self) -> Ints:
        return all_but(np.concatenate([self.training, self.validation]), self.n_rows)

    @property
    def holds_rows_out(self) -> bool:
        return len(self.training) < self.n_rows


def splits_csv(splits: Splits) -> str:
    sets = {}
    if splits.holds_rows_out:
        outer = splits.training, splits.validation, splits.test
        sets = {(OUTER, role): rows for role, rows in zip(_ROLES, outer, strict=True)}
    for name, fold in zip(numbered("Resample", len(splits.folds)), splits.folds, strict=True):
        # Listing the training rows of leave-one-out would take the square of the table's length.
        rest = all_but(fold.held_out, len(splits.training))
        if len(fold.held_out) > 1 or not np.array_equal(fold.training, rest):
            sets[name, "train"] = splits.training[fold.training]
        sets[name, "test"] = splits.training[fold.held_out]
    lines = [(*labels, row + 1) for labels, rows in sets.items() for row in rows.tolist()]
    return csv_text(pd.DataFrame(lines, columns=["resample", "role", "row_from_1"]))


def read_splits(path: Path, n_rows: int, index_base: int | None) -> Splits:
    """`index_base` is needed if the file's header does not state it."""
    table = read_table(path, fields=[_RESAMPLE, _ROLE, *_ROW_BY_BASE.values()])
    column, base = _row_column(table, index_base)
    rows, roles = table.numbers(column) - base, table.text(_ROLE).str.lower()
    names = table.text(_RESAMPLE) if _RESAMPLE in table else pd.Series(OUTER, rows.index)
    names = names.map({name: loose_label(name) for name in names.unique()})
    is_outer = names == OUTER

    def refuse(are_wrong: pd.Series, where: Field, cause: str) -> None:
        if are_wrong.any():
            raise table.fault(where, are_wrong.idxmax(), cause)

    span = f"run from {base} to {n_rows - 1 + base} when counted from {base}"
    refuse(~rows.isin(range(n_rows)), column, f"is none of the table's rows, which {span}")
    refuse(names == "", _RESAMPLE, f"is empty. Name a fold, or write {OUTER}")
    refuse(~roles.isin(_ROLES), _ROLE, "is not train, validation or test")
    refuse(~is_outer & (roles == "validation"), _ROLE, "is no role in a fold: use train or test")
    refuse(rows[is_outer].duplicated(), column, "is in the split twice")
    rows = rows.astype(np.int64)

    training, validation, test = (rows[is_outer & (roles == role)].to_numpy() for role in _ROLES)
    if not training.size:
        training = all_but(np.concatenate([validation, test]), n_rows)
    elif test.size and is_outer.sum() < n_rows:
        unlisted = all_but(rows[is_outer].to_numpy(), n_rows)[0] + base
        raise InputError(f"{path}: row {unlisted} has no role in the split. The rows {span}.")
    if is_outer.any() and not 0 < len(training) < n_rows:
        raise InputError(f"{path}: the training rows must be some, but not all, of {n_rows} rows.")

    positions = pd.Series(pd.Index(training).get_indexer(rows), rows.index)[~is_outer]
    cause = (
        "is no training row. Folds name rows of the whole table, so look caret's index up in the "
        "training rows first, as in rows[index]"
    )
    refuse(positions < 0, column, cause)
    folds = []
    for _, own in positions.groupby(names[~is_outer], sort=False):
        is_training = roles.loc[own.index] == "train"
        fitted, held_out = own[is_training].to_numpy(), own[~is_training].to_numpy()
        refuse(own[~is_training].isin(fitted), column, "is both fitted and held out in its fold")
        folds.append(
            Fold(
                fitted if fitted.size else all_but(held_out, len(training)),
                held_out if held_out.size else all_but(fitted, len(training)),
            )
        )
    return Splits(n_rows, training, validation, tuple(folds))


def _row_column(table: Table, index_base: int | None) -> tuple[Field, int]:
    found = [(column, base) for base, column in _ROW_BY_BASE.items() if column in table]
    if len(found) != 1:
        raise InputError(f"{table.path} needs one column named row_from_1, row_from_0 or row.")
    column, stated = found[0]
    base = index_base if stated is None else stated
    if base is None:
        raise InputError(
            f"{table.path} does not say whether its rows count from 1, as in R and MATLAB, or from "
            "0. Add index_base = 1 or 0 under [split], or name the column row_from_1 or row_from_0."
        )
    if index_base not in (None, base):
        raise InputError(f"{table.path} has {column.name}, but index_base is {index_base}.")
    return column, base
