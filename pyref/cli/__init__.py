"""The `pyref` command. A command imports what it needs when it runs, so that help is quick.

The exit status is 0 for success, 1 for a comparison that failed, and 2 for bad input or a missing
engine.
"""

import sys
from typing import Annotated

import typer

from pyref import __version__
from pyref.cli import baseline, convert, data, demo, doctor, migrate, reproduce, run, site, verify
from pyref.core.errors import PyrefError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(demo.demo)
app.command()(reproduce.reproduce)
app.command()(run.run)
app.command()(verify.verify)
app.command()(migrate.migrate)
app.command()(convert.convert)
app.command()(site.site)
app.add_typer(baseline.app, name="baseline")
app.add_typer(data.app, name="data")
app.command()(doctor.doctor)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pyref {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """The numbers of R's caret and MATLAB's networks in Python, from the same seed."""


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="pyref")
    except (PyrefError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
