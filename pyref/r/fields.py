"""Delimited text cut into fields, by base R's rules or by those of readr and fread."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyref.core.errors import InputError
from pyref.r.ledger import input_path
from pyref.tables.files import Record, read_text


def text_after(file: str | Path, skip: int, encoding: str | None) -> str:
    """The file with its first lines emptied, so that the others keep their numbers."""
    text = io.StringIO(read_text(input_path(file), encoding), newline=None).read()
    lines = text.split("\n", int(skip))
    return "\n" * (len(lines) - 1) + (lines[-1] if len(lines) > skip else "")


def base_records(
    file: str | Path, text: str, sep: str, quote: str, comment: str, strips: bool, header: bool
) -> Iterator[Record]:
    """With a separator, a quotation mark counts anywhere in a field. Without, only at its start."""
    marks, ends = re.escape(quote), re.escape(comment + (sep or " \t"))
    inside = "[^{0}]|{0}{0}" if sep else r"\\.|[^{0}\\]"
    quoted = "|".join(f"{mark}(?:{inside.format(mark)})*+{mark}" for mark in quote) or "(?!)"
    bare = f"(?:[^\n{marks}{ends}][^\n{ends}]*+)?"
    body = f"(?:{quoted}|[^\n{marks}{ends}])*+" if sep else f"{quoted}|{bare}"
    gap = "" if sep else "[ \t]*+"
    remark = f"(?:{re.escape(comment)}[^\n]*)?" if comment else ""
    between = re.escape(sep) or "(?<=[ \t])"
    field = re.compile(f"{gap}({body}){gap}(?:({remark}\n)|{between})", re.DOTALL)
    quotation = re.compile(quoted, re.DOTALL)

    def unquoted(match: re.Match[str]) -> str:
        mark, content = match[0][0], match[0][1:-1]
        return content.replace(mark * 2 if sep else f"\\{mark}", mark)

    text += "\n"
    place, start, line, cells = 0, 0, 1, []
    while place < len(text):
        if (match := field.match(text, place)) is None:
            raise InputError(f"{file}, line {line}: a quotation mark is unmatched.")
        cells.append(match[1])
        place = match.end()
        if match[2]:
            cells = [cell.strip(" \t") for cell in cells] if strips or header else cells
            if cells != [""]:
                is_open = [bool(sep) or cell[:1] in quote for cell in cells]
                pairs = zip(cells, is_open, strict=True)
                yield line, [quotation.sub(unquoted, c) if may else c for c, may in pairs]
                header = False
            line, start, cells = line + text.count("\n", start, place), place, []


def csv_records(file: str | Path, text: str, sep: str, trims: bool) -> Iterator[Record]:
    reader = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=trims, strict=True)
    line = 1
    try:
        for row in reader:
            if len(row) > 1 or "".join(row).strip():
                yield line, [cell.strip(" \t") for cell in row] if trims else row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}, line {line}: a quotation mark is out of place.") from error


def columns_of(
    file: str | Path, rows: Sequence[Record], width: int, na: Sequence[str], fills: bool
) -> list[list[str | None]]:
    """R would wrap or merge a row that is too long, or stop reading there. Here it is refused."""
    for line, row in rows:
        if len(row) > width or (len(row) < width and not fills):
            raise InputError(
                f"{file}, line {line}: the row has {len(row)} cell(s), but the table has {width} "
                "column(s). Check the separator, and any title above the header."
            )
    missing = {na} if isinstance(na, str) else set(na)
    padded = [row + [""] * (width - len(row)) for _, row in rows]
    columns = list(zip(*padded, strict=True)) or [()] * width
    return [[None if cell in missing else cell for cell in column] for column in columns]
