from pathlib import Path
from typing import Annotated

import typer

from pyref.cli.options import (
    DataDir,
    Jobs,
    OldSampler,
    Out,
    ScriptEncoding,
    Seed,
    Timeout,
    Workspace,
    sample_kind,
)


def verify(
    file: Annotated[
        Path, typer.Argument(help="A .R, .Rmd or .m script, a .toml study, or a .mat run.")
    ],
    out: Out = Path("pyref-verify"),
    engines: Annotated[
        str, typer.Option(help="For a study: the engines beside Python, such as r.")
    ] = "",
    allow_unchecked: Annotated[
        bool, typer.Option("--allow-unchecked", help="Pass although some calls were not checked.")
    ] = False,
    data_dir: DataDir = None,
    old_sampler: OldSampler = False,
    seed: Seed = None,
    workspace: Workspace = None,
    encoding: ScriptEncoding = None,
    jobs: Jobs = -1,
    timeout: Timeout = 3600,
) -> None:
    """Check that Python gives the numbers of your script, study or saved MATLAB run.

    This RUNS a script, with your rights, so verify only one that you trust. It runs in a scratch
    folder, with installs, downloads, clusters and plots switched off.
    """
    from pyref.cli.progress import progress_bar
    from pyref.cli.terminal import console, show_verification
    from pyref.core.paths import require_writable
    from pyref.parity.verifying import verify as verify_file
    from pyref.protocol.scripts import Script
    from pyref.report.verification import write_verification

    require_writable(out)
    with progress_bar() as show:
        found = verify_file(
            Script(file, data_dir, seed, sample_kind(old_sampler), workspace, encoding),
            engines=engines.lower().replace(",", " ").split(),
            allow_unchecked=allow_unchecked,
            n_jobs=jobs,
            deadline=timeout,
            progress=lambda what, share: show("Verifying", what, share),
        )
    write_verification(found, out)
    show_verification(found)
    console().print(f"The report is {out / 'report.html'}", soft_wrap=True)
    raise typer.Exit(0 if found.passed else 2 if found.error else 1)
