from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pyref.cli.options import (
    DataDir,
    OldSampler,
    Out,
    ScriptEncoding,
    Seed,
    Timeout,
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
    verify: Annotated[
        bool, typer.Option("--verify", help="RUN both versions, compare them, and keep a baseline.")
    ] = False,
    timeout: Timeout = 3600,
    data_dir: DataDir = None,
    old_sampler: OldSampler = False,
    seed: Seed = None,
    workspace: Workspace = None,
    encoding: ScriptEncoding = None,
) -> None:
    """Translate an R or MATLAB script into Python that gives the same numbers.

    Nothing is run without --verify. That runs the script and its translation with your rights, each
    in a scratch folder, so use it only on a script that you trust.
    """
    from pyref.cli.progress import progress_bar
    from pyref.cli.terminal import console, show_check, show_migration
    from pyref.core.paths import require_writable
    from pyref.migrate.checking.exports import export_data_sets
    from pyref.migrate.migration import migrate as migrate_files
    from pyref.protocol.scripts import Script
    from pyref.report.migration import write_migrations

    require_writable(out)
    source = Script(script, data_dir, seed, sample_kind(old_sampler), workspace, encoding)
    export = partial(export_data_sets, deadline=timeout) if verify else None
    migrations = []
    for done in migrate_files(source, output, force=force, export=export):
        show_migration(done)
        migrations.append(done)
    if verify:
        from pyref.migrate.checking.verifying import runnable, verify_translation

        for options, translation, done in runnable(migrations):
            with progress_bar() as bar:
                progress = partial(bar, options.script.name)
                done.check = verify_translation(options, translation, timeout, progress)
            show_check(options.script, done.check)
    write_migrations(script, migrations, out)
    console().print(f"The report is {out / 'report.html'}", soft_wrap=True)
    raise typer.Exit(max(done.status for done in migrations))
