from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pyref.cli.options import Jobs, Out, Timeout
from pyref.core.errors import require_choice


def reproduce(
    study: Annotated[str, typer.Argument(help="spt, clay, site or all.")],
    engines: Annotated[
        str, typer.Option(help="Such as python,octave,r. Stored results stand in for the rest.")
    ] = "python",
    out: Out = Path("pyref-report"),
    download: Annotated[
        bool, typer.Option("--download", help="Download the data if it is missing.")
    ] = False,
    jobs: Jobs = -1,
    timeout: Timeout = 3600,
) -> None:
    """Run a paper on its real data, and check it against its published figures."""
    from pyref.cli.running import run_studies
    from pyref.protocol import open_engine
    from pyref.studies import STUDIES

    require_choice("study", study, [*STUDIES, "all"])
    chosen = STUDIES.values() if study == "all" else [STUDIES[study]]
    names = ["python", *(name.strip().lower() for name in engines.split(","))]
    opened = {name: open_engine(name, n_jobs=jobs, deadline=timeout) for name in names}
    run_studies([partial(each.reproduce, download=download) for each in chosen], opened, out)
