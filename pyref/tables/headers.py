"""Finding the header row, the units that it states, and the wanted columns in it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from pyref.core.errors import InputError, unknown_name
from pyref.tables.files import Record
from pyref.tables.numbers import MISSING, looks_numeric
from pyref.tables.table import Field
from pyref.tables.units import unit_name

HEADER_WITHIN = 50
"""The header is looked for among so many rows that are not empty."""

_BRACKETED = re.compile(r"(.+?)\s*[(\[]([^()\[\]]*)[)\]]", re.DOTALL)


def key(header: str) -> str:
    """A header without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", header).casefold()))


def split_unit(header: str) -> tuple[str, str]:
    """The name and the unit in such headers as "Depth (m)", "depth_ft" and "Level, m OD"."""
    if bracketed := _BRACKETED.fullmatch(header):
        return bracketed[1], "" if bracketed[2] in MISSING else bracketed[2]
    for gap in re.finditer(r"\s+in\s+|[\s_,/]+|(?=%)", header):
        if gap.start() and unit_name(header[gap.end() :]):
            return header[: gap.start()], header[gap.end() :]
    return header, ""


def spells(header: str, field: Field) -> bool:
    return key(header) in map(key, (field.name, *field.spellings))


def candidates(row: Sequence[str], field: Field, columns: Mapping[str, str]) -> list[int]:
    """The positions in a row that could head a field. The user's choice overrides spellings."""
    if field.name not in columns:
        taken = {key(header) for header in columns.values()}
        return [
            position
            for position, cell in enumerate(row)
            if (spells(cell, field) or spells(split_unit(cell)[0], field))
            and not taken & {key(cell), key(split_unit(cell)[0])}
        ]
    chosen = columns[field.name]
    for form in (str, key, lambda header: key(split_unit(header)[0])):
        if found := [at for at, cell in enumerate(row) if cell and form(cell) == form(chosen)]:
            return found
    return []


def find_header(
    rows: Sequence[Record], fields: Sequence[Field], columns: Mapping[str, str]
) -> tuple[int, int]:
    """The header's position and the number of required fields in it.

    It is the first row that names the most fields, the required ones first. Failing that, it is
    the first that is about as wide as the table, which a title is not.
    """
    head = [cells for _, cells in rows[:HEADER_WITHIN]]
    named = [[field for field in fields if candidates(row, field, columns)] for row in head]
    counts = [(sum(field.required for field in found), len(found)) for found in named]
    if any(named):
        return counts.index(max(counts)), max(counts)[0]
    if not head:
        return 0, 0
    widths = [sum(map(bool, row)) for row in head]
    # R and pandas leave the cell above their row names empty.
    if len(head[0]) == max(widths) > 2 and all(head[0][1:]):
        return 0, 0
    wide = [position for position, width in enumerate(widths) if width > 2 / 3 * max(widths)]
    return min(wide, default=0), 0


def is_units_row(row: Sequence[str], header: Sequence[str]) -> bool:
    own = [cell for cell, above in zip(row, header, strict=False) if cell not in {above, *MISSING}]
    known = sum(unit_name(cell) is not None for cell in own)
    return known > 0 and 2 * known >= len(own) and not any(map(looks_numeric, own))


def unique(headers: Sequence[str]) -> list[str]:
    """Headers made distinct by their column's number, where they are empty or repeated."""
    return [
        header if header and headers.count(header) == 1 else f"{header} #{number}".strip()
        for number, header in enumerate(headers, start=1)
    ]


def choices(fields: Sequence[Field], columns: Mapping[str, str] | None) -> dict[str, str]:
    """The user's choice of headers, under the fields' own names."""
    names = {key(field.name): field.name for field in fields}
    for name in columns or {}:
        if key(name) not in names:
            raise unknown_name("NAME in --column NAME=HEADER:", name, names.values())
    return {names[key(name)]: header.strip() for name, header in (columns or {}).items()}


def match_fields(
    path: Path, header: Record, fields: Sequence[Field], columns: Mapping[str, str]
) -> dict[str, str]:
    """The header of each field that is present. An optional one is ignored by choosing ""."""
    line, typed = header
    names = unique(typed)
    matched = {}
    for field in fields:
        row = names if columns.get(field.name) in names else typed
        found = [names[position] for position in candidates(row, field, columns)]
        option = f"--column {field.name}=HEADER"
        if len(found) > 1:
            raise InputError(
                f"{path}, line {line}: {field.name} could be {' or '.join(map(repr, found))}. "
                f"Choose one with {option}."
            )
        if found:
            matched[field.name] = found[0]
        elif field.required or columns.get(field.name):
            wanted = repr(columns[field.name]) if field.name in columns else f"for {field.name}"
            raise InputError(
                f"{path} has no column {wanted}. The headers on line {line} are "
                f"{', '.join(map(repr, names[:30]))}. Name the right one with {option}."
            )
    return matched
