"""A table as its file has it, from which columns are taken as text or as numbers."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.tables.numbers import MISSING, marks_in, parse_number, plain_numbers
from pyref.tables.units import conversion, unit_name

_ROWS_OF_EVIDENCE = 1000
_SUMMARY = r"((grand |sub-?)?totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?)[.:]?"


@dataclass(frozen=True)
class Field:
    """A column that a command wants. Its name is the NAME of `--column NAME=HEADER`."""

    name: str
    spellings: tuple[str, ...] = ()
    """Other headers that mean it. Case, spaces and punctuation do not count."""
    unit: str = ""
    """The unit that its numbers are returned in, and are taken to be in if none is stated."""
    required: bool = True


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    cells: pd.DataFrame
    """Every cell as text, under the file's own headers, indexed by its line in the file."""
    units: dict[str, str]
    """The unit stated for each header that has one."""
    headers: dict[str, str]
    """The header found for each field, by the field's name."""
    decimal: str = ""
    """The mark that the file's format makes a decimal mark, if it does."""

    def __contains__(self, field: Field) -> bool:
        return field.name in self.headers

    def text(self, field: Field) -> pd.Series:
        """The column as typed. An optional field that the file lacks is empty."""
        if field not in self:
            return pd.Series("", self.cells.index, dtype=object, name=field.name)
        return self.cells[self.headers[field.name]].rename(field.name)

    def numbers(self, field: Field) -> pd.Series:
        """The column in the field's unit, with NaN where a cell is empty or says so."""
        values, unit = self._measured(field)
        factor = conversion(unit, field.unit) if unit and field.unit else 1.0
        if factor is None:
            raise InputError(
                f"{self.path}: the column {self.headers[field.name]!r} is in {unit!r}, which "
                f"cannot be converted to {field.unit}. Correct the unit in its header."
            )
        return values * factor

    def column_numbers(self, header: str) -> pd.Series:
        """Any column, in whatever unit it has."""
        return replace(self, headers={header: header}).numbers(Field(header))

    def unit(self, field: Field) -> str:
        """The unit that the header or the cells state, or "" if there is none."""
        return self._measured(field)[1]

    def is_summary(self) -> pd.Series:
        """Which rows are labelled as a total or an average, and so are not observations."""
        return self.cells.iloc[:, 0].str.fullmatch(_SUMMARY, case=False).astype(bool)

    def fault(self, field: Field, line: int, cause: str) -> InputError:
        """An error that names a cell's file, line, column and content."""
        return InputError(
            f"{self.path}, line {line}, column {self.headers[field.name]!r}: "
            f"{self.text(field)[line]!r} {cause}."
        )

    def _measured(self, field: Field) -> tuple[pd.Series, str]:
        column = self.text(field)
        stated = self.units.get(self.headers.get(field.name, ""), "")
        stated = unit_name(stated) or stated
        plain = plain_numbers(column.tolist())
        if plain is not None and self._usual_decimal == {"."}:
            return pd.Series(plain, column.index, name=field.name), stated

        codes, texts = pd.factorize(column.to_numpy(object))
        seen = marks_in(texts)
        decimal = self.decimal or seen.decimal or self._usual_decimal
        values = np.full(len(texts), np.nan)
        unit, units = stated, {stated} if stated else set()
        for code, text in enumerate(texts):
            if text.casefold() in MISSING:
                continue
            try:
                values[code], suffix = parse_number(text, decimal, seen.grouping)
                if suffix:
                    unit = _known_unit(suffix)
                units.add(unit if suffix else stated or field.unit.casefold() or "no unit")
                if len(units) > 1:
                    raise ValueError(f"mixes units in its column: {' and '.join(sorted(units))}")
            except ValueError as error:
                line = column.index[np.argmax(codes == code)]
                raise self.fault(field, line, str(error)) from None
        return pd.Series(values[codes], column.index, name=field.name), unit

    @cached_property
    def _usual_decimal(self) -> frozenset[str]:
        sample = self.cells.head(_ROWS_OF_EVIDENCE).to_numpy().ravel()
        return frozenset(self.decimal or marks_in(sample).decimal or ".")


def _known_unit(suffix: str) -> str:
    if unit := unit_name(suffix):
        return unit
    raise ValueError("is not a number")
