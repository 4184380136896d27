"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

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
Timeout = Annotated[
    float, typer.Option(help="The seconds that an engine or a script may take.", min=0)
]


def _for_scripts(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="For scripts")


DataDir = Annotated[
    Path | None, _for_scripts("Where to find, by name, files that are not where it says.")
]
OldSampler = Annotated[bool, _for_scripts("Use the sample() of R before 3.6.", "--old-sampler")]
Seed = Annotated[int | None, _for_scripts("Seed the stream before it starts.")]
Workspace = Annotated[
    Path | None, _for_scripts("A .mat file of variables that a .m script expects.")
]
ScriptEncoding = Annotated[str | None, _for_scripts("Such as cp1252, if not UTF-8.")]


def sample_kind(old_sampler: bool) -> Literal["Rejection", "Rounding"]:
    return "Rounding" if old_sampler else "Rejection"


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
