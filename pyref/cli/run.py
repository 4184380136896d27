import warnings
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pyref.cli.options import Jobs, Out


def run(
    study: Annotated[Path, typer.Argument(help="A study file, in TOML.", metavar="STUDY.toml")],
    engine: Annotated[str, typer.Option(help="python, r or octave.")] = "python",
    out: Out = Path("pyref-run"),
    export_splits: Annotated[
        Path | None,
        typer.Option(
            help="Write the split and folds here, as CSV.", metavar="FILE", dir_okay=False
        ),
    ] = None,
    jobs: Jobs = -1,
) -> None:
    """Run a study file on one engine, and score its models."""
    from pyref.cli.progress import progress_bar
    from pyref.cli.terminal import console, show_table
    from pyref.core.errors import InputError, PyrefWarning
    from pyref.core.paths import require_apart, require_writable, write_atomically
    from pyref.parity.splits import splits_csv
    from pyref.parity.study_files import read_study
    from pyref.protocol import open_engine
    from pyref.report import study_run
    from pyref.report.templating import FILES

    file = read_study(study)
    outputs = [out / name for name in FILES]
    require_writable(out)
    require_apart(file.inputs, outputs)
    if export_splits:
        require_writable(export_splits.parent)
        if export_splits.resolve() in [path.resolve() for path in (*file.inputs, *outputs)]:
            raise InputError(f"This run needs {export_splits}. Choose another --export-splits.")
        if not file.has_splits:
            raise InputError(f"{study} has no split and no folds to export. Add [split] to it.")

    with (
        open_engine(engine.lower(), n_jobs=jobs) as runner,
        progress_bar() as show,
        warnings.catch_warnings(record=True, action="always", category=PyrefWarning) as caught,
    ):
        results = runner.run(file.study_for(runner), file.table, partial(show, runner.label))
    warned = dict.fromkeys(str(warning.message) for warning in caught or [])
    notes = [*(note.text for note in file.notes), *results.notes, *warned]
    study_run.write_run(file, results, notes, out)
    if export_splits:
        write_atomically(export_splits, splits_csv(file.splits_in(results)))

    console().print(f"{file.title}, on {results.engine}", style="bold")
    show_table(study_run.score_table(file, results))
    for line in (*notes, f"The report is {outputs[0]}"):
        console().print(line, soft_wrap=True)
