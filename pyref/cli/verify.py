from pathlib import Path
from typing import Annotated, Any

import typer

from pyref.cli.options import Jobs, Out, Timeout


def _for_scripts(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="For scripts")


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
    data_dir: Annotated[
        Path | None, _for_scripts("Where to find, by name, files that are not where it says.")
    ] = None,
    old_sampler: Annotated[
        bool, _for_scripts("Use the sample() of R before 3.6.", "--old-sampler")
    ] = False,
    seed: Annotated[int | None, _for_scripts("Seed the stream before it starts.")] = None,
    workspace: Annotated[
        Path | None, _for_scripts("A .mat file of variables that a .m script expects.")
    ] = None,
    encoding: Annotated[str | None, _for_scripts("Such as cp1252, if not UTF-8.")] = None,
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
    sampler: Any = "Rounding" if old_sampler else "Rejection"
    with progress_bar() as show:
        found = verify_file(
            Script(file, data_dir, seed, sampler, workspace, encoding),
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
