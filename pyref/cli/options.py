"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from pyref.core.errors import InputError


def _not_zero(jobs: int) -> int:
    if jobs == 0:
        raise InputError("The number of jobs cannot be 0. Use -1 for all cores.")
    return jobs


Out = Annotated[
    Path, typer.Option(help="The folder for report.html and results.json.", file_okay=False)
]
Jobs = Annotated[
    int, typer.Option(help="The number of cores to use, or -1 for all.", callback=_not_zero)
]
Timeout = Annotated[float, typer.Option(help="The seconds that an outside engine may take.", min=0)]


_READING = "Reading a table"
Columns = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=HEADER", help="Which column is which.", rich_help_panel=_READING),
]
Sheet = Annotated[str | None, typer.Option(help="A workbook's sheet.", rich_help_panel=_READING)]
Encoding = Annotated[
    str | None, typer.Option(help="Such as cp1252, if not UTF-8.", rich_help_panel=_READING)
]


def column_map(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise InputError(f"--column takes NAME=HEADER, such as depth=Top, not {pair!r}.")
    return dict(pair.split("=", 1) for pair in pairs or [])
