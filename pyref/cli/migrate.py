from pathlib import Path
from typing import Annotated

import typer

from pyref.cli.options import (
    DataDir,
    OldSampler,
    Out,
    ScriptEncoding,
    Seed,
    Workspace,
    sample_kind,
)


def migrate(
    script: Annotated[Path, typer.Argument(help="A .R, .Rmd or .m script, or a folder of them.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The .py file or folder. By default, beside it."),
    ] = None,
    out: Out = Path("pyref-migrate"),
    force: Annotated[
        bool, typer.Option("--force", help="Replace a .py file even if it was edited.")
    ] = False,
    data_dir: DataDir = None,
    old_sampler: OldSampler = False,
    seed: Seed = None,
    workspace: Workspace = None,
    encoding: ScriptEncoding = None,
) -> None:
    """Translate an R or MATLAB script into Python that gives the same numbers."""
    from pyref.cli.terminal import console, show_migration
    from pyref.core.paths import require_writable
    from pyref.migrate.migration import migrate as migrate_files
    from pyref.protocol.scripts import Script
    from pyref.report.migration import write_migrations

    require_writable(out)
    source = Script(script, data_dir, seed, sample_kind(old_sampler), workspace, encoding)
    migrations = []
    for done in migrate_files(source, output, force=force):
        show_migration(done)
        migrations.append(done)
    write_migrations(script, migrations, out)
    console().print(f"The report is {out / 'report.html'}", soft_wrap=True)
    raise typer.Exit(max(done.status for done in migrations))
