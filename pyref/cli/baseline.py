from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pyref.cli.options import Jobs, Timeout
from pyref.core.errors import InputError

app = typer.Typer(help="Catch numeric drift in a study or a migrated script.", no_args_is_help=True)

StudyPath = Annotated[
    Path, typer.Argument(metavar="FILE", help="A .toml study, or a .py script, which is RUN.")
]
_BESIDE = "By default FILE.baseline.json, beside the file."


@app.command()
def record(
    study: StudyPath,
    engine: Annotated[
        str | None,
        typer.Option(help="python, r or octave. By default the old baseline's, or else python."),
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help=_BESIDE, dir_okay=False)] = None,
    jobs: Jobs = -1,
    timeout: Timeout = 3600,
) -> None:
    """Run a study and store every stage of its results, or a script and store its variables.

    A script runs with your rights, in a scratch folder.
    """
    from pyref.cli.progress import progress_bar
    from pyref.parity.study_baselines import baseline_path, record_study
    from pyref.parity.study_files import read_study

    path = out or baseline_path(study)
    if study.suffix == ".py":
        from pyref.migrate.checking.baselines import record_script

        if engine not in (None, "python"):
            raise InputError("For the original's numbers, use `pyref migrate --verify`.")
        results = record_script(study, path, timeout)
    else:
        source = read_study(study)
        with progress_bar() as bar:
            progress = partial(bar, study.name)
            results = record_study(source, path, engine=engine, n_jobs=jobs, progress=progress)
    print(f"Recorded {len(results.records)} results from {results.engine} in {path}")


@app.command()
def check(
    study: StudyPath,
    baseline: Annotated[Path | None, typer.Option(help=_BESIDE, dir_okay=False)] = None,
    json: Annotated[Path | None, typer.Option(help="Write JSON here.", dir_okay=False)] = None,
    junit: Annotated[Path | None, typer.Option(help="Write JUnit XML.", dir_okay=False)] = None,
    jobs: Jobs = -1,
    timeout: Timeout = 3600,
) -> None:
    """Run a study or a script in Python, and compare it with its baseline.

    This needs no R or Octave. A script runs with your rights, in a scratch folder.
    """
    from pyref.cli.progress import progress_bar
    from pyref.core.paths import require_apart, require_writable, write_atomically
    from pyref.parity.baseline_reports import check_as_json, check_as_junit
    from pyref.parity.study_baselines import baseline_path, check_study
    from pyref.parity.study_files import read_study

    source = None if study.suffix == ".py" else read_study(study)
    path = baseline or baseline_path(study)
    asked = [(json, check_as_json), (junit, check_as_junit)]
    reports = [(report, text_of) for report, text_of in asked if report]
    if len({path.resolve(), *(report.resolve() for report, _ in reports)}) <= len(reports):
        raise InputError("The baseline, --json and --junit each need a file of their own.")
    for report, _ in reports:
        require_apart([*(source.inputs if source else [study]), path], [report])
        require_writable(report.parent)
    if source:
        with progress_bar() as bar:
            outcome = check_study(source, path, n_jobs=jobs, progress=partial(bar, study.name))
    else:
        from pyref.migrate.checking.baselines import check_script

        outcome = check_script(study, path, timeout)
    for report, text_of in reports:
        write_atomically(report, text_of(outcome))
    print(outcome, "PASSED" if outcome.passed else "FAILED", sep="\n")
    if not outcome.passed:
        raise typer.Exit(1)
